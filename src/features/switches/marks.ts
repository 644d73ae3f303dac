import { earlierRule, OFF_RULE } from "../../client/conditions.ts";
import type { Entry } from "../../client/hook_map.ts";
import { memberAt, valueNode } from "../../text/json_tree.ts";
import type { Operation } from "../../text/splice.ts";
import type { Current } from "../../change/editor.ts";

const OPENING = `"${OFF_RULE}(`;
const CLOSING = ')"';

/**
 * The `if` as the file spells it. Wrapping that, not its value, lets `enable` restore the bytes.
 */
function spelledRule({ json, document }: Current, { path }: Entry): string {
  const root = document.tree();
  const node = root && valueNode(memberAt(root, [...path, "if"]));
  return node ? json.text.slice(node.offset, node.offset + node.length) : "";
}

export function markOff(current: Current, entry: Entry): Operation {
  const path = [...entry.path, "if"];
  const rule = entry.handler.if;
  if (typeof rule !== "string") return { op: "insert", path, value: OFF_RULE };
  const json = OPENING + spelledRule(current, entry).slice(1, -1) + CLOSING;
  return { op: "replace", path, value: `${OFF_RULE}(${rule})`, json };
}

export function markOn(current: Current, entry: Entry): Operation {
  const path = [...entry.path, "if"];
  const value = earlierRule(entry.handler.if);
  if (value === undefined) return { op: "remove", path };
  const spelled = spelledRule(current, entry);
  const json = spelled.startsWith(OPENING) && spelled.endsWith(CLOSING)
    ? `"${spelled.slice(OPENING.length, -CLOSING.length)}"`
    : undefined;
  return { op: "replace", path, value, json };
}
