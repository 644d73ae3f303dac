import {
  asList,
  asText,
  isObject,
  type JsonObject,
  type JsonPath,
  membersOf,
} from "../text/json.ts";
import { plainName } from "../text/words.ts";
import { EVENTS } from "./events.ts";
import { HANDLER_TYPES, handlerFault } from "./handlers.ts";
import { findStray, isGroup, SEARCH_DEPTH } from "./strays.ts";

export type DefectCode =
  | "unreadable"
  | "invalid-json"
  | "invalid-yaml"
  | "invalid-setting"
  | "invalid-manifest"
  | "malformed"
  | "unknown-event"
  | "parked"
  | "repeated-key";

/** Something in a file that the client rejects or skips. */
export interface Defect {
  code: DefectCode;
  /** In our own words, with nothing quoted from the file. */
  cause: string;
  path: JsonPath;
  /** It costs every hook of the file or plugin, not only the entry at fault. */
  fatal: boolean;
  /** For an unknown event, the map of events that has it. */
  events?: JsonObject;
}

/** One handler as a file declares it. */
export interface Entry {
  /** As written, so possibly unknown, or "" when the handler is under no event at all. */
  event: string;
  matcher?: string;
  handler: JsonObject;
  group?: JsonObject;
  path: JsonPath;
  defect?: Defect;
}

export interface HookMap {
  entries: Entry[];
  defects: Defect[];
}

function looksLikeHandler(value: JsonObject, path: JsonPath): boolean {
  if (!["command", "url", "prompt"].some((key) => typeof value[key] === "string")) return false;
  return path.some((key) => key === "hooks" || EVENTS.has(String(key))) ||
    (typeof path.at(-1) === "number" && HANDLER_TYPES.includes(asText(value.type) ?? ""));
}

/** Finds the handlers in a value of any shape, so that those the client skips can be shown. */
export function looseEntries(value: unknown, defect: Defect, event?: string): Entry[] {
  const entries: Entry[] = [];
  const visit = (inner: unknown, path: JsonPath, outerMatcher?: string) => {
    const matcher = (isObject(inner) ? asText(inner.matcher) : undefined) ?? outerMatcher;
    if (isObject(inner) && looksLikeHandler(inner, path)) {
      const known = asText(path.findLast((key) => EVENTS.has(String(key))));
      entries.push({ event: known ?? event ?? "", matcher, handler: inner, path, defect });
      return;
    }
    for (const [key, member] of membersOf(inner)) {
      if (typeof member === "object") visit(member, [...path, key], matcher);
    }
  };
  visit(value, defect.path);
  return entries;
}

/** Other tools take a bare command under such a name as `pre` or `on_stop`. Any other key may be a remark. */
function holdsBareCommands(name: string, value: unknown): boolean {
  const isMoment = /^([Pp]re|[Pp]ost|[Bb]efore|[Aa]fter|[Oo]n)($|[A-Z_-])/.test(name) ||
    [...EVENTS.keys()].some((event) => plainName(event) === plainName(name));
  return isMoment && !name.startsWith("_") && [value].flat().some((one) => asText(one)?.trim());
}

function groupFault(group: JsonObject): string | undefined {
  if (!Array.isArray(group.hooks)) {
    return "command" in group || "type" in group
      ? 'a handler stands directly under its event, outside a {"hooks": [...]} group'
      : 'a group has no "hooks" list';
  }
  return "matcher" in group && typeof group.matcher !== "string"
    ? 'a group\'s "matcher" is not a string'
    : undefined;
}

function reject(map: HookMap, value: unknown, defect: Defect, event?: string): HookMap {
  map.defects.push(defect);
  for (const entry of looseEntries(value, defect, event)) map.entries.push(entry);
  return map;
}

function readEvent(map: HookMap, event: string, groups: unknown, path: JsonPath): void {
  const malformed = (cause: string, at: JsonPath): Defect => ({
    code: "malformed",
    cause: `under ${event}, ${cause}`,
    path: at,
    fatal: EVENTS.get(event)?.guard ?? false,
  });
  if (groups === null) return;
  if (!Array.isArray(groups)) {
    reject(map, groups, malformed("the value is not a list of groups", path));
    return;
  }
  groups.forEach((group: unknown, groupIndex) => {
    const groupPath = [...path, groupIndex];
    const fault = isObject(group) ? groupFault(group) : "a group is not an object";
    if (fault || !isObject(group)) return reject(map, group, malformed(fault ?? "", groupPath));
    for (const [index, handler] of membersOf(group.hooks)) {
      const at = [...groupPath, "hooks", index];
      const cause = isObject(handler) ? handlerFault(handler) : "a handler is not an object";
      const defect = cause === undefined ? undefined : malformed(cause, at);
      if (defect) map.defects.push(defect);
      if (!isObject(handler)) continue;
      map.entries.push({ event, matcher: asText(group.matcher), handler, group, path: at, defect });
    }
  });
}

/** Reads a map from events to groups, found at `path`, and says what each defect in it costs. */
export function readHookMap(value: unknown, path: JsonPath): HookMap {
  const map: HookMap = { entries: [], defects: [] };
  const misshapen = (cause: string, fatal: boolean) =>
    reject(map, value, { code: "malformed", cause, path, fatal });
  if (value === undefined || value === null) return map;
  if (!isObject(value)) {
    if (Array.isArray(value) && value.length === 0) return map;
    const holdsGroups = Array.isArray(value) &&
      (value.some(isObject) || !!findStray(value, path, false, Infinity));
    return misshapen('"hooks" is not an object with events as its keys', holdsGroups);
  }
  if (isGroup(value)) {
    return misshapen('"hooks" holds a group in place of events', true);
  }
  for (const [event, groups] of Object.entries(value)) {
    const at = [...path, event];
    const isKnown = EVENTS.has(event);
    const depth = SEARCH_DEPTH + Number(isKnown && Array.isArray(groups));
    const stray = findStray(groups, at, isKnown || Array.isArray(groups), depth);
    if (stray) map.defects.push(stray);
    if (isKnown) {
      readEvent(map, event, groups, at);
      continue;
    }
    const cause = "the client knows no event of this name";
    const defect: Defect = { code: "unknown-event", cause, path: at, fatal: false, events: value };
    const holdsGroups = asList(groups).some((group) => isObject(group) && isGroup(group));
    if (
      holdsGroups || holdsBareCommands(event, groups) || looseEntries(groups, defect).length > 0
    ) {
      reject(map, groups, defect, event);
    }
  }
  return map;
}
