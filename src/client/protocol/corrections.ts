/** What a hook probably meant to print. */

import { asObject, asText, type JsonObject } from "../../text/json.ts";
import type { NamedEvent } from "../events.ts";
import { readOutput, specificFields, TOP_LEVEL_FIELDS } from "./output.ts";

/** What people write for a decision, by what they mean. */
export const DENIALS: readonly unknown[] = ["deny", "denied", "block", "blocked", "reject"];
const APPROVALS: readonly unknown[] = ["allow", "approve", "approved"];

/** Keys that people expect to carry text to the model. */
export const MEANT_AS_CONTEXT: readonly string[] = [
  "additional_context",
  "context",
  "feedback",
  "message",
  "userMessage",
  "warning",
  "warnings",
  "suggestion",
  "suggestions",
  "reminder",
  "hint",
  "note",
  "instructions",
  "output",
  "prompt",
  "systemPrompt",
  "appendToPrompt",
];

/** Keys that people expect to rewrite a call. */
export const MEANT_AS_REWRITE: readonly string[] = [
  "modifiedInput",
  "modified_input",
  "updated_input",
  "toolInput",
];

function without(object: JsonObject, names: readonly string[]): JsonObject {
  return Object.fromEntries(
    Object.entries(object).filter(([name, value]) => !names.includes(name) && value !== null),
  );
}

/** Spells a decision as this event takes it. */
function decisionFields(
  event: NamedEvent,
  word: unknown,
  reason: unknown,
): { top?: JsonObject; specific?: JsonObject } {
  const decision = DENIALS.includes(word) ? "deny" : APPROVALS.includes(word) ? "allow" : word;
  if (event === "PermissionRequest") {
    return { specific: { decision: { behavior: decision, message: reason } } };
  }
  if (specificFields(event)?.has("permissionDecision")) {
    return { specific: { permissionDecision: decision, permissionDecisionReason: reason } };
  }
  return decision === "deny" ? { top: { decision: "block", reason } } : {};
}

/** The output with each field where this event takes it, if that makes it valid. */
export function corrected(event: NamedEvent, output: JsonObject): JsonObject | undefined {
  const all = without({ ...output, ...asObject(output.hookSpecificOutput) }, [
    "hookSpecificOutput",
    "hookEventName",
  ]);
  const word = all.permissionDecision ?? asText(all.decision) ?? all.behavior;
  const reason = all.permissionDecisionReason ?? all.reason ?? (word ? all.message : undefined);
  const spelled = word === undefined ? {} : decisionFields(event, word, reason);
  const rest = word === undefined
    ? all
    : without(all, ["decision", "reason", "permissionDecision", "permissionDecisionReason"]);
  const additionalContext = rest.additionalContext ??
    (word ? undefined : MEANT_AS_CONTEXT.map((name) => rest[name]).find(asText));
  const table = specificFields(event);
  const inside = Object.entries({ ...rest, additionalContext, ...spelled.specific })
    .filter(([name, value]) => table?.has(name) && value !== undefined);
  const outside = Object.entries(rest).filter(([name]) =>
    TOP_LEVEL_FIELDS.has(name) && !table?.has(name)
  );
  const result = {
    ...Object.fromEntries(outside),
    ...spelled.top,
    ...inside.length > 0 &&
      { hookSpecificOutput: { hookEventName: event, ...Object.fromEntries(inside) } },
  };
  const json = JSON.stringify(result);
  return json !== "{}" && readOutput(event, json).kind === "valid" ? JSON.parse(json) : undefined;
}
