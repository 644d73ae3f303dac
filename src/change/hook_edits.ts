import { actionKey } from "../client/handlers.ts";
import { type Entry, readHookMap } from "../client/hook_map.ts";
import { isObject, type JsonPath, membersOf, valueAt } from "../text/json.ts";
import { Failure } from "../host/errors.ts";
import { fingerprint } from "../text/hash.ts";
import { memberAt, propertiesOf, valueNode } from "../text/json_tree.ts";
import type { Operation } from "../text/splice.ts";
import type { Current } from "./editor.ts";

/** Names a hook across rewrites of its file, whatever its timeout or matcher. */
export function hookKey({ event, handler }: Pick<Entry, "event" | "handler">): string {
  return fingerprint(event + actionKey(handler));
}

/** The handlers that stand in a group of a known event, under `base`. */
export function groupedEntries(value: unknown, base: JsonPath = ["hooks"]): Entry[] {
  return readHookMap(valueAt(value, base), base).entries.filter(({ group }) => group);
}

/** Removing the last of a repeated key would bring the hidden one to life. */
function isRepeatedKey({ document }: Current, path: JsonPath): boolean {
  const [root, key] = [document.tree(), path.at(-1)];
  if (!root || typeof key !== "string") return false;
  return (propertiesOf(valueNode(memberAt(root, path.slice(0, -1)))).get(key)?.length ?? 0) > 1;
}

/**
 * Removes the handlers at `paths`, and each container that this empties, for as long as `mayPrune`
 * allows. By default that is groups and events, but not the `hooks` object itself.
 */
export function removeHandlers(
  current: Current,
  paths: readonly JsonPath[],
  mayPrune = (path: JsonPath) => path.length > 1,
): Operation[] {
  const operations: Operation[] = [];
  const handlerDepth = paths[0]?.length;
  for (let level = paths; level.length > 0;) {
    const emptied: JsonPath[] = [];
    for (
      const members of Map.groupBy(level, (path) => JSON.stringify(path.slice(0, -1))).values()
    ) {
      const container = members[0]?.slice(0, -1) ?? [];
      // A group goes with its list of handlers, whatever else it holds.
      const owner = members[0]?.length === handlerDepth ? container.slice(0, -1) : container;
      const isEmptied = members.length === membersOf(valueAt(current.json.value, container)).length;
      if (isEmptied && owner.length > 0 && mayPrune(owner) && !isRepeatedKey(current, owner)) {
        emptied.push(owner);
      } else for (const path of members) operations.push({ op: "remove", path });
    }
    level = emptied;
  }
  return operations;
}

export interface NewGroup {
  event: string;
  /** Where in the event's list it goes; past the end means last. */
  index: number;
  group: unknown;
}

/** Adds groups, and the events and `hooks` object that they need. */
export function addGroups(value: unknown, groups: readonly NewGroup[]): Operation[] {
  if (!isObject(value)) throw new Failure("it is not a JSON object");
  const byEvent = [...Map.groupBy(groups, ({ event }) => event)];
  const listOf = (members: readonly NewGroup[]) => members.map(({ group }) => group);
  const create = (path: JsonPath, content: unknown): Operation => {
    const old = valueAt(value, path);
    if (old === undefined) return { op: "insert", path, value: content };
    if (old === null || (Array.isArray(old) && old.length === 0)) {
      return { op: "replace", path, value: content };
    }
    throw new Failure(`its "${path.join(".")}" does not have the shape that the client expects`);
  };
  if (groups.length > 0 && !isObject(value.hooks)) {
    const events = byEvent.map(([event, members]) => [event, listOf(members)]);
    return [create(["hooks"], Object.fromEntries(events))];
  }
  return byEvent.flatMap(([event, members]): Operation[] => {
    const path = ["hooks", event];
    if (!Array.isArray(valueAt(value, path))) return [create(path, listOf(members))];
    return members.map(({ index, group }) => ({
      op: "insert",
      path: [...path, index],
      value: group,
    }));
  });
}
