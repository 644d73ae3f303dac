import type { JsonObject, JsonPath } from "../text/json.ts";
import type { Entry } from "../client/hook_map.ts";
import type { Store } from "../state/store.ts";

/** Names a handler by what it is, so that it is found again after other edits have moved it. */
export interface HandlerRef {
  /** The path of the map of events that holds it. */
  map: JsonPath;
  event: string;
  /** Its group, with no handlers in it. */
  group: JsonObject;
  handler: JsonObject;
  /** Where it stood: the group's place in the event, and its own in the group. */
  index: readonly [number, number];
}

/** Sets fields of a handler, of its group, or of the object at a path. */
export interface SetFields {
  kind: "set";
  file: string;
  at: { path: JsonPath } | (HandlerRef & { onGroup?: boolean });
  /** The fields as they are. One that `to` lacks is removed. */
  from: JsonObject;
  to: JsonObject;
  /** Noted when it is made: no other handler of the event had the same action. */
  wasAlone?: boolean;
}

export interface RenameKey {
  kind: "rename";
  file: string;
  /** The object that has the key. */
  path: JsonPath;
  from: string;
  to: string;
  /** Noted when it is made: a fingerprint of the value, so that no later addition moves with it. */
  holds?: string;
}

export interface MoveHandler {
  kind: "add" | "remove";
  file: string;
  at: HandlerRef;
  /** How many of its group, event and map may go if a removal empties them. By default two. */
  containers?: number;
  /** Noted when it is made: the `copyKey` of the handlers before and after it in its group. */
  neighbours?: readonly [string | null, string | null];
  /** Noted when it is made: how many copies stand beside it. With more, it is there already. */
  copies?: number;
}

/** Replaces a span of text, in a file that need not parse. */
export interface ReplaceText {
  kind: "text";
  file: string;
  offset: number;
  from: string;
  to: string;
  /** Noted when it is made: the text on either side, by which the span is found again. */
  context?: readonly [string, string];
}

export interface SetMode {
  kind: "mode";
  file: string;
  from: number;
  to: number;
}

/** Sets an entry in one of hookwarden's own stores. Null is no entry. */
export interface Remember {
  kind: "remember";
  store: string;
  key: string;
  value: unknown;
  /** What undoing it leaves. By default, what was there. */
  undone?: unknown;
}

export type ValueChange = SetFields | RenameKey | MoveHandler;

export type FileChange = ValueChange | ReplaceText | SetMode;

/** One step of what an operation does. A list of them is made in order, and undone in reverse. */
export type Change = FileChange | Remember;

export function remember<T>(
  { name }: Store<T>,
  key: string,
  value: T | null,
  undone?: T | null,
): Remember {
  return { kind: "remember", store: name, key, value, undone };
}

/** A handler's path ends in: event, group index, "hooks", handler index. */
const HANDLER_DEPTH = 4;

/** Refers to a handler that stands in a group. */
export function refTo({ path, event, group, handler }: Entry): HandlerRef {
  return {
    map: path.slice(0, -HANDLER_DEPTH),
    event,
    group: { ...group, hooks: [] },
    handler,
    index: [Number(path.at(-3)), Number(path.at(-1))],
  };
}

/** Sets a handler's fields; undefined removes one. */
export function setFields(file: string, entry: Entry, fields: JsonObject): SetFields {
  const from = Object.fromEntries(Object.keys(fields).map((name) => [name, entry.handler[name]]));
  return { kind: "set", file, at: refTo(entry), from, to: fields };
}

/** Removes handlers, the last first, so that each one's place is still true when its turn comes. */
export function removeHandlers(
  file: string,
  entries: readonly Entry[],
  containers?: number,
): MoveHandler[] {
  return entries.toReversed().map((entry) => ({
    kind: "remove",
    file,
    at: refTo(entry),
    containers,
  }));
}

/** `object` with the fields of `from` exchanged for those of `to`. */
function exchanged(object: JsonObject, { from, to }: SetFields): JsonObject {
  const kept = Object.entries(object).filter(([name]) => !Object.hasOwn(from, name));
  return { ...Object.fromEntries(kept), ...to };
}

/** The change that takes this one back. */
export function inverse(change: Change): Change {
  switch (change.kind) {
    case "add":
    case "remove":
      return { ...change, kind: change.kind === "add" ? "remove" : "add" };
    case "remember":
      return { ...change, value: change.undone ?? null, undone: change.value };
    case "mode":
      return { ...change, from: change.to, to: change.from };
    case "rename":
    case "text":
      return { ...change, from: change.to, to: change.from };
    case "set": {
      const { at, from: to, to: from } = change;
      if ("path" in at) return { ...change, from, to };
      const holder = at.onGroup ? "group" : "handler";
      return { ...change, at: { ...at, [holder]: exchanged(at[holder], change) }, from, to };
    }
  }
}
