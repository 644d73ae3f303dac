import { realOrGiven } from "../../host/files.ts";
import type { Host } from "../../host/host.ts";
import { canonical, type JsonObject, type JsonPath } from "../../text/json.ts";
import type { Entry } from "../../client/hook_map.ts";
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

const groups = new WeakMap<HookSet, Map<JsonObject | undefined, Entry[]>>();

/** Every handler of the hook's group, its own included. */
export function groupOf({ set, entry }: Hook): Pick<Hook, "set" | "entry">[] {
  if (!groups.has(set)) groups.set(set, Map.groupBy(set.entries, ({ group }) => group));
  return groups.get(set)?.get(entry.group)?.map((entry) => ({ set, entry })) ?? [];
}

/** The parts of its file that a change depends on. */
export function claimsOf(change: FileChange): JsonPath[] {
  if (change.kind === "text") return [[]];
  if (change.kind === "mode") return [["mode"]];
  if (change.kind === "rename") return [change.from, change.to].map((key) => [...change.path, key]);
  const { at } = change;
  if ("path" in at) {
    const names = Object.keys(change.kind === "set" ? { ...change.from, ...change.to } : {});
    return names.map((name) => [...at.path, name]);
  }
  const { map, event, index: [group, handler] } = at;
  return [[...map, event, group, ..."onGroup" in at ? [] : ["hooks", handler]]];
}

/** Equal for findings that one fix mends together, as with a group's matcher or a shared script. */
export function fixKey(host: Host, { check, fix }: { check: string; fix?: Fix }): string {
  const [first] = fix?.changes ?? [];
  const to = first && "to" in first ? first.to : undefined;
  return first ? canonical([check, realOrGiven(host, first.file), claimsOf(first), to]) : "";
}

export function removal({ set, entry }: Hook): Fix | undefined {
  return entry.group && unsafe(...removeHandlers(set.document.file, [entry]));
}

const QUOTED = /\\.|'[^']*'|"(?:[^"\\]|\\.)*"/gs;

/**
 * Replaces `old` only where it is a whole word, so that a longer, correct one stays as it is, and
 * not inside a quoted text such as a message, unless it stands nowhere else.
 */
function replaceWord(command: string, old: string, corrected: string): string {
  const replaced = (isFit: (before: string) => boolean) =>
    command.split(old).reduce((before, after) => {
      const isWhole = /^$|[\s;&|(`]/.test(before.slice(-1)) && /^($|[\s;&|)`<>])/.test(after);
      return before + (isWhole && isFit(before) ? corrected : old) + after;
    });
  const openQuote = (before: string) => /["'][^]*/.exec(before.replace(QUOTED, ""))?.[0] ?? "";
  const bare = replaced((before) => !openQuote(before));
  // New double quotes would end those of `sh -c "…"`, though not those around a substitution.
  const wouldEnd = (before: string) =>
    corrected.includes('"') && /^"(?![^]*\$\([^)]*$)/.test(openQuote(before));
  return bare === command ? replaced((before) => !wouldEnd(before)) : bare;
}

/** Replaces each of `words` in the hook's command line. */
export function commandWith(hook: Hook, words: ReadonlyMap<string, string>): SetFields {
  const { handler } = hook;
  let command = String(handler.command);
  for (const [old, corrected] of words) command = replaceWord(command, old, corrected);
  if (!Array.isArray(handler.args)) return onHandler(hook, { command });
  return onHandler(hook, { command, args: handler.args.map((arg) => words.get(arg) ?? arg) });
}
