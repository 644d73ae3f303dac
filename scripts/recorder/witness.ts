/** The hooks that the recorder adds to a case, and the logs that a run leaves in its root. */

import { existsSync } from "node:fs";
import { rooted } from "../lib/tree.ts";
import { type Case, PROMPT, scriptOf } from "./case.ts";

export const REQUESTS = "requests.jsonl";
export const PAYLOADS = "payloads.jsonl";
export const BEFORE_TOOL = ["PreToolUse", "PermissionRequest"];
export const AFTER_TOOL = ["PostToolUse", "PostToolUseFailure"];

interface Block {
  type: string;
  id?: string;
  tool_use_id?: string;
  is_error?: boolean;
}

interface Turn {
  message?: { content: Block[] | string };
  tool_result_meta?: { id: string; input_changed?: boolean }[];
}

export function linesOf(root: string, name: string): string[] {
  const path = `${root}/${name}`;
  return existsSync(path) ? Deno.readTextFileSync(path).split("\n").filter(Boolean) : [];
}

export function recordsOf<T>(root: string, name: string): T[] {
  return linesOf(root, name).filter((line) => line.startsWith("{")).map((line) => JSON.parse(line));
}

/** The hooks come by flag, because a managed one is shown the input from before any rewrite. */
export function witnessFlags(recorded: Case, root: string): string[] {
  const { try: occurrence, rules, list, witness } = recorded;
  const logTo = (name: string) => ({ type: "command", command: `cat >> '${root}/${name}'` });
  const flags = (settings: object) => ["--settings", rooted(JSON.stringify(settings), root)];
  const logging = (events: readonly string[], name: string) =>
    Object.fromEntries(events.map((event) => [event, [{ hooks: [logTo(name)] }]]));
  if (witness) return flags({ hooks: logging(witness, PAYLOADS) });
  if (rules && !list) {
    const probes = rules.map((rule, index) => ({ ...logTo(`rule-${index}.jsonl`), if: rule }));
    const barrier = { type: "command", command: `${logTo("asked.jsonl").command}; exit 2` };
    return flags({ hooks: { PreToolUse: [{ hooks: [...probes, barrier] }] } });
  }
  if (!list && !BEFORE_TOOL.includes(occurrence?.event ?? "")) return [];
  return flags({
    hooks: logging(AFTER_TOOL, "ran.jsonl"),
    ...list && { permissions: { [list]: rules } },
  });
}

function inputsIn(root: string, name: string): Map<string | undefined, unknown> {
  const payloads = recordsOf<{ tool_use_id: string; tool_input: unknown }>(root, name);
  return new Map(payloads.map((payload) => [payload.tool_use_id, payload.tool_input]));
}

/** Each call of the script, with the input that it ran with, if it ran. */
export function callsMade(recorded: Case, root: string) {
  const turns = recordsOf<Turn>(root, "client.out");
  const blocks = turns.flatMap(({ message }) =>
    Array.isArray(message?.content) ? message.content : []
  );
  const calls = blocks.filter(({ type }) => type === "tool_use");
  if (calls.length !== scriptOf(recorded)[PROMPT]?.length) {
    throw new Error(`The client made ${calls.length} calls, which is not what the script has`);
  }
  const ran = inputsIn(root, "ran.jsonl");
  const changes = turns.flatMap((turn) => turn.tool_result_meta ?? []);
  return calls.map(({ id }) => {
    if (!ran.has(id) && blocks.some((block) => block.tool_use_id === id && !block.is_error)) {
      throw new Error("A call succeeded that the recorder's own hook did not see");
    }
    const isRewritten = changes.some((change) => change.id === id && change.input_changed);
    return { id, ranWith: ran.get(id), isRewritten };
  });
}

export function rulesHeld(recorded: Case, root: string): (string[] | boolean)[] {
  const { rules = [], list } = recorded;
  const calls = callsMade(recorded, root);
  if (list) return calls.map(({ ranWith }) => !ranWith);
  const asked = inputsIn(root, "asked.jsonl");
  const seen = rules.map((_, index) => inputsIn(root, `rule-${index}.jsonl`));
  return calls.map(({ id }, position) => {
    if (!asked.has(id)) throw new Error(`Call ${position + 1} was refused before any hook saw it`);
    return rules.filter((_, index) => seen[index]?.has(id));
  });
}
