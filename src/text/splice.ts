import { attempt, Failure } from "../host/errors.ts";
import { asObject, type JsonPath, valueAt } from "./json.ts";
import { memberAt, type Node, treeOf, valueNode } from "./json_tree.ts";

/**
 * One change to a JSON document. Every path in a batch refers to the document before the batch,
 * and one container takes either removals or insertions, not both.
 */
export type Operation =
  | { op: "remove"; path: JsonPath }
  /** The path ends in a new key, or in the index of the item to insert before. */
  | { op: "insert"; path: JsonPath; value: unknown }
  /** `json` spells the value, for a caller that must keep a string's escapes as they are. */
  | { op: "replace"; path: JsonPath; value: unknown; json?: string };

interface Cut {
  start: number;
  end: number;
  text: string;
}

interface Source {
  text: string;
  newline: string;
  /** One level of indentation; "" in a file that is all on one line. */
  unit: string;
}

const endOf = (node: Node) => node.offset + node.length;

/** Cuts each run of removed members with the separator that inserting them would have added. */
function removalCuts(container: Node, removed: ReadonlySet<Node>): Cut[] {
  const cuts: Cut[] = [];
  let kept: Node | undefined;
  let runStart: number | undefined;
  const members = container.children ?? [];
  for (const member of members) {
    if (removed.has(member)) {
      runStart ??= member.offset;
      continue;
    }
    if (runStart !== undefined) cuts.push({ start: runStart, end: member.offset, text: "" });
    [kept, runStart] = [member, undefined];
  }
  const last = members.at(-1);
  if (runStart === undefined || !last) return cuts;
  const tail = kept
    ? { start: endOf(kept), end: endOf(last) }
    : { start: container.offset + 1, end: endOf(container) - 1 };
  return [...cuts, { ...tail, text: "" }];
}

function spaceBefore(text: string, offset: number): string {
  let start = offset;
  while (start > 0 && " \t\r\n".includes(text.charAt(start - 1))) start--;
  return text.slice(start, offset);
}

/** Spells a member in the style of its neighbours, who are each preceded by `gap`. */
function spell(source: Source, key: string | number | undefined, value: unknown, gap: string) {
  const indent = /\n([ \t]*)$/.exec(gap)?.[1];
  const json = indent === undefined
    ? JSON.stringify(value)
    : JSON.stringify(value, null, source.unit).replaceAll("\n", source.newline + indent);
  return typeof key === "string" ? `${JSON.stringify(key)}:${gap ? " " : ""}${json}` : json;
}

type Insertion = Extract<Operation, { op: "insert" }>;

function insertionCuts(source: Source, container: Node, insertions: Insertion[]): Cut[] {
  const members = container.children ?? [];
  const last = members.at(-1);
  if (!last) {
    const lineStart = source.text.lastIndexOf("\n", container.offset) + 1;
    const margin = /^[ \t]*/.exec(source.text.slice(lineStart, container.offset))?.[0] ?? "";
    const closing = source.unit && source.newline + margin;
    const gap = closing + source.unit;
    const inner = insertions.map(({ path, value }) => gap + spell(source, path.at(-1), value, gap));
    return [{ start: container.offset + 1, end: endOf(container) - 1, text: inner + closing }];
  }
  return insertions.map(({ path, value }) => {
    const key = path.at(-1);
    const next = typeof key === "number" ? members[key] : undefined;
    const gap = spaceBefore(source.text, (next ?? last).offset);
    const member = spell(source, key, value, gap);
    const at = next ? next.offset : endOf(last);
    return { start: at, end: at, text: next ? `${member},${gap}` : `,${gap}${member}` };
  });
}

function cutsFor(text: string, root: Node, operations: readonly Operation[]): Cut[] {
  const unit = /^[ \t]+(?=\S)/m.exec(text)?.[0] ?? (root.children?.length ? "" : "  ");
  const source = { text, unit, newline: text.includes("\r\n") ? "\r\n" : "\n" };
  const replacements: Cut[] = [];
  const containers = new Map<Node, { removed: Set<Node>; insertions: Insertion[] }>();
  for (const operation of operations) {
    const member = memberAt(root, operation.path);
    if (operation.op === "replace") {
      const node = valueNode(member);
      const gap = spaceBefore(text, member.offset);
      const json = operation.json ?? spell(source, undefined, operation.value, gap);
      replacements.push({ start: node.offset, end: endOf(node), text: json });
      continue;
    }
    const container = valueNode(memberAt(root, operation.path.slice(0, -1)));
    const changes = containers.get(container) ?? { removed: new Set(), insertions: [] };
    containers.set(container, changes);
    if (operation.op === "remove") changes.removed.add(member);
    else changes.insertions.push(operation);
  }
  return replacements.concat(
    [...containers].flatMap(([container, { removed, insertions }]) =>
      removed.size > 0
        ? removalCuts(container, removed)
        : insertionCuts(source, container, insertions)
    ),
  );
}

/**
 * Makes the same changes to the parsed value, in place, as a check that owes nothing to offsets.
 */
function applyToValue(root: unknown, operations: readonly Operation[]): unknown {
  const targets = operations.map((operation) => ({
    operation,
    container: valueAt(root, operation.path.slice(0, -1)),
    key: operation.path.at(-1) ?? "",
  }));
  // Each item of a list becomes a slot that holds any number of values, so indexes stay true.
  const lists = new Map<unknown[], unknown[][]>();
  for (const { operation, container, key } of targets) {
    if (!Array.isArray(container)) {
      if (operation.op === "remove") delete asObject(container)[key];
      else asObject(container)[key] = operation.value;
      continue;
    }
    const slots = lists.get(container) ?? [...container.map((item) => [item]), []];
    lists.set(container, slots);
    const index = Math.min(Number(key), container.length);
    const slot = slots[index] ?? [];
    if (operation.op === "remove") slot.pop();
    else if (operation.op === "replace") slot.splice(-1, 1, operation.value);
    else slot.splice(index < container.length ? -1 : slot.length, 0, operation.value);
  }
  for (const [list, slots] of lists) {
    list.length = 0;
    for (const slot of slots) for (const item of slot) list.push(item);
  }
  return root;
}

/** Changes valid JSON text and leaves all other characters as they are. The result is verified. */
export function splice(
  text: string,
  operations: readonly Operation[],
  root = treeOf(text),
): string {
  let result = "";
  let position = 0;
  const cuts = root ? cutsFor(text, root, operations) : [];
  for (const cut of cuts.sort((a, b) => a.start - b.start)) {
    result += text.slice(position, cut.start) + cut.text;
    position = cut.end;
  }
  result += text.slice(position);
  const expected = JSON.stringify(applyToValue(JSON.parse(text), operations));
  if (attempt(() => JSON.stringify(JSON.parse(result))) !== expected) {
    throw new Failure("the edited text did not parse to the intended settings");
  }
  return result;
}
