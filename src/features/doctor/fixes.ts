import type { JsonObject, JsonPath } from "../../text/json.ts";
import type { Hook, HookSet } from "../../inventory/model.ts";
import {
  type FileChange,
  refTo,
  removeHandlers,
  type SetFields,
  setFields,
} from "../../change/change.ts";
import type { Fix } from "../check.ts";

export function safe(...changes: FileChange[]): Fix {
  return { safety: "safe", changes };
}

export function unsafe(...changes: FileChange[]): Fix {
  return { safety: "unsafe", changes };
}

function fieldsIn(object: JsonObject, names: JsonObject): JsonObject {
  return Object.fromEntries(Object.keys(names).map((name) => [name, object[name]]));
}

/** Sets fields of `object`, which stands at `path`; undefined removes one. */
export function onObject(
  set: HookSet,
  path: JsonPath,
  object: JsonObject,
  to: JsonObject,
): SetFields {
  return { kind: "set", file: set.document.file, at: { path }, from: fieldsIn(object, to), to };
}

/** Sets a handler's fields. One that the client rejects can only be found by its path. */
export function onHandler(
  { set, entry }: Pick<Hook, "set" | "entry">,
  fields: JsonObject,
): SetFields {
  return entry.group && !entry.defect
    ? setFields(set.document.file, entry, fields)
    : onObject(set, entry.path, entry.handler, fields);
}

export function onGroup({ set, entry }: Hook, to: JsonObject): SetFields {
  const at = { ...refTo(entry), onGroup: true };
  return { kind: "set", file: set.document.file, at, from: fieldsIn(entry.group ?? {}, to), to };
}

/** Every handler of the hook's group, its own included. */
export function groupOf({ set, entry }: Hook): Pick<Hook, "set" | "entry">[] {
  return set.entries.filter(({ group }) => group === entry.group).map((entry) => ({ set, entry }));
}

export function removal({ set, entry }: Hook): Fix | undefined {
  return entry.group && unsafe(...removeHandlers(set.document.file, [entry]));
}

/** Replaces `old` only where it is a whole word, so that a longer, correct one stays as it is. */
function replaceWord(command: string, old: string, corrected: string): string {
  return command.split(old).reduce((before, after) => {
    const isWhole = /^$|[\s;&|(`]/.test(before.slice(-1)) && /^($|[\s;&|)`<>])/.test(after);
    return before + (isWhole ? corrected : old) + after;
  });
}

/** Replaces each of `words` in the hook's command line. */
export function commandWith(hook: Hook, words: ReadonlyMap<string, string>): SetFields {
  const { handler } = hook;
  let command = String(handler.command);
  for (const [old, corrected] of words) command = replaceWord(command, old, corrected);
  if (!Array.isArray(handler.args)) return onHandler(hook, { command });
  return onHandler(hook, { command, args: handler.args.map((arg) => words.get(arg) ?? arg) });
}
