import { actionKey } from "../client/handlers.ts";
import type { Entry } from "../client/hook_map.ts";
import {
  asList,
  asObject,
  canonical,
  type JsonObject,
  type JsonPath,
  valueAt,
} from "../text/json.ts";
import { type Operation, splice } from "../text/splice.ts";
import type { Current } from "./editor.ts";
import { addGroups, groupedEntries, type NewGroup, removeHandlers } from "./hook_edits.ts";

/** A path to a handler's field ends in: event, group index, "hooks", handler index, field. */
const FIELD_DEPTH = 5;

function isFieldPath(path: JsonPath): boolean {
  return path.length > FIELD_DEPTH && path.at(-3) === "hooks" && typeof path.at(-1) === "string";
}

/** Recognises a hook after outside edits have moved it or changed its other fields. */
function traitsOf({ event, matcher, handler }: Pick<Entry, "event" | "matcher" | "handler">) {
  return canonical([event, matcher, actionKey(handler), handler.if]);
}

/** The handlers that `operations` took out of `before`. */
export function removedEntries(before: unknown, operations: readonly Operation[]): Entry[] {
  const removed = new Set(
    operations.filter(({ op }) => op === "remove").map(({ path }) => JSON.stringify(path)),
  );
  return groupedEntries(before).filter(({ path }) =>
    path.some((_, index) => removed.has(JSON.stringify(path.slice(0, index + 1))))
  );
}

/**
 * Puts handlers back, into their old group where that still stands, unless they are back already.
 */
function putBack(removed: readonly Entry[], current: unknown): Operation[] {
  const present = groupedEntries(current);
  const homes = new Map(present.map((entry) => [traitsOf(entry), entry]));
  // A copy that has come back and been switched off since is still that copy.
  const anyRule = (entry: Entry) => traitsOf({ ...entry, handler: { ...entry.handler, if: null } });
  const back = new Set(present.map(anyRule));
  const missing = removed.filter((entry) => !back.has(anyRule(entry)));
  const gone = new Set<unknown>(removed.map(({ handler }) => handler));
  const operations: Operation[] = [];
  const groups: NewGroup[] = [];
  const groupsPutBack = new Map<string, number>();
  for (const [group = {}, members] of Map.groupBy(missing, ({ group }) => group)) {
    const { event = "", matcher, path = [] } = members[0] ?? {};
    const home = asList(group.hooks).filter((handler) => !gone.has(handler))
      .map((handler) => homes.get(traitsOf({ event, matcher, handler: asObject(handler) })))
      .find(Boolean);
    if (home) {
      members.forEach(({ handler: value, path: old }, earlier) => {
        const index = Number(old.at(-1)) - earlier;
        operations.push({ op: "insert", path: [...home.path.slice(0, -1), index], value });
      });
      continue;
    }
    const earlier = groupsPutBack.get(event) ?? 0;
    groupsPutBack.set(event, earlier + 1);
    const hooks = members.map(({ handler }) => handler);
    groups.push({ event, index: Number(path[2]) - earlier, group: { ...group, hooks } });
  }
  return groups.length > 0 ? [...operations, ...addGroups(current, groups)] : operations;
}

function takeOut(before: Current, operations: readonly Operation[], current: Current): Operation[] {
  const had = new Set(groupedEntries(before.json.value).map(traitsOf));
  const after = groupedEntries(JSON.parse(splice(before.json.text, operations)));
  const added = new Set(after.map(traitsOf).filter((traits) => !had.has(traits)));
  const paths = groupedEntries(current.json.value)
    .filter((entry) => added.has(traitsOf(entry))).map(({ path }) => path);
  return removeHandlers(current, paths, (path) => wasAdded(before.json.value, path));
}

/** Whether a container is one that was not in `before`. A group always counts as new. */
export function wasAdded(before: unknown, path: JsonPath): boolean {
  return path.length > 2 || valueAt(before, path) === undefined;
}

/** Gives a handler's field its old value, wherever the handler has moved to in its event. */
function resetFields(before: unknown, operations: readonly Operation[], current: unknown) {
  const byBase = Map.groupBy(operations, ({ path }) => JSON.stringify(path.slice(0, -FIELD_DEPTH)));
  return [...byBase].flatMap(([base, changes]) => {
    const unclaimed = Map.groupBy(groupedEntries(current, JSON.parse(base)), traitsOf);
    return changes.flatMap((change): Operation[] => {
      const field = String(change.path.at(-1));
      const old = asObject(valueAt(before, change.path.slice(0, -1)));
      const handler: JsonObject = { ...old, [field]: "value" in change ? change.value : undefined };
      const matcher = valueAt(before, [...change.path.slice(0, -3), "matcher"]) as
        | string
        | undefined;
      const event = String(change.path.at(-FIELD_DEPTH));
      const found = unclaimed.get(traitsOf({ event, matcher, handler }))?.shift();
      if (!found) return [];
      const path = [...found.path, field];
      if (old[field] === undefined) return [{ op: "remove", path }];
      return [{ op: field in found.handler ? "replace" : "insert", path, value: old[field] }];
    });
  });
}

/**
 * Works out how to reverse `operations`, once made on `before`, in a file that may have been edited
 * since. One command's operations are all of one kind: fields, removals or additions.
 */
export function reverseOperations(
  before: Current,
  operations: readonly Operation[],
  current: Current,
): Operation[] {
  if (operations.every(({ path }) => isFieldPath(path))) {
    return resetFields(before.json.value, operations, current.json.value);
  }
  return operations.every(({ op }) => op === "remove")
    ? putBack(removedEntries(before.json.value, operations), current.json.value)
    : takeOut(before, operations, current);
}
