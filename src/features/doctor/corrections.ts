import type { Hook } from "../../inventory/model.ts";

/** One line of JSON, to paste over the faulty one. */
export function fieldText(field: string, value: unknown): string {
  return `"${field}": ${JSON.stringify(value)}`;
}

/** Replaces `old` only where it is a whole word, so that a longer, correct one stays as it is. */
function replaceWord(command: string, old: string, corrected: string): string {
  return command.split(old).reduce((before, after) => {
    const isWhole = /^$|[\s;&|(`]/.test(before.slice(-1)) && /^($|[\s;&|)`<>])/.test(after);
    return before + (isWhole ? corrected : old) + after;
  });
}

/** The hook's `command` line with each of `words` replaced. */
export function commandWith({ handler }: Hook, words: ReadonlyMap<string, string>): string {
  let command = String(handler.command);
  for (const [old, corrected] of words) command = replaceWord(command, old, corrected);
  if (!Array.isArray(handler.args)) return fieldText("command", command);
  const args = handler.args.map((arg) => words.get(arg) ?? arg);
  return `${fieldText("command", command)}, ${fieldText("args", args)}`;
}
