import type { SyntaxNode } from "unbash";
import type { Position, Trace } from "./state.ts";

/** Takes a word that stands where the hook's input would, and notes if it is an argument that the script lacks. */
export function noteMissingArgument(
  { shell, conduct }: Trace,
  word: SyntaxNode | undefined,
  { code, locals }: Position,
): void {
  const isArgument = word?.type === "Word" && /^"?\$\{?[1*@](:?-)?\}?"?$/.test(word.text);
  if (isArgument && shell.variables.get("1") === "" && code.file && !locals) {
    conduct.flaws.push({ kind: "no-arguments", code, offset: word.pos });
  }
}

/** Whether a pattern looks inside a text, as against naming an option or a subcommand. */
export function isSearch(pattern: string): boolean {
  return /\*/.test(pattern) && /^[^-]*[\w.]/.test(pattern);
}
