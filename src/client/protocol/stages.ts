/** Managed hooks and the others run in two stages, the second on what the first has left. */

import type { JsonObject } from "../../text/json.ts";
import type { NamedEvent } from "../events.ts";
import type { Result } from "./result.ts";
import { replacementIn, textOfResponse } from "./tool_calls.ts";

/** Managed hooks come first, except after a tool, where they have the last word on its output. */
export function isSecondStage(event: NamedEvent, isManaged: boolean): boolean {
  return isManaged === (event === "PostToolUse");
}

/** The last rewrite counts, even one that is then rejected. */
export function lastRewrite(results: readonly Result[]): unknown {
  return results.findLast(({ specific }) => specific.updatedInput)?.specific.updatedInput;
}

/** So does the last replacement of a tool's response. `text` is what the model reads of it. */
export function replacedResponse(tool: string, results: readonly Result[]) {
  const last = results.findLast(({ specific }) => replacementIn(tool, specific) !== undefined);
  const text = last && textOfResponse(tool, last.specific);
  return last && text !== undefined
    ? { text, value: replacementIn(tool, last.specific) }
    : undefined;
}

/** Even a block or a `"continue": false` that the event ignores keeps the second stage from starting. */
function halts(event: NamedEvent, { objects, fields }: Result): boolean {
  return objects ||
    (fields.continue === false && event !== "PreToolUse" && event !== "PreCompact");
}

/** What the second stage's hooks get on stdin, or undefined when they never start. */
export function secondPayload(
  event: NamedEvent,
  payload: JsonObject,
  first: readonly Result[],
  isRewriteRejected: boolean,
): JsonObject | undefined {
  if (event === "PostToolUse") {
    const replaced = replacedResponse(String(payload.tool_name), first);
    return replaced ? { ...payload, tool_response: replaced.value } : payload;
  }
  if (first.some((result) => halts(event, result))) return undefined;
  if (event !== "PreToolUse") return payload;
  return isRewriteRejected
    ? undefined
    : { ...payload, tool_input: lastRewrite(first) ?? payload.tool_input };
}
