/** When events fired, going by a transcript's conversation, which is all that a silent hook leaves. */

import { asList, asObject, asText, type JsonObject } from "../../../text/json.ts";
import type { EventName, NamedEvent } from "../../../client/events.ts";
import type { Run } from "../run.ts";
import { BLOCKED_CALL, recordsIn } from "../transcript.ts";

/** One firing of an event. */
export interface Firing {
  time: number;
  event: NamedEvent;
  /** What matchers were tested against, if that is known. */
  subject?: string;
  call?: { id: string; input: JsonObject; cwd?: string };
}

export interface Conversation {
  firings: Firing[];
  /** When the client went on with its hooks and plugins loaded afresh. */
  reloads: number[];
}

/** The events of which every success can be told. A stop's summary lists even the silent hooks. */
export const COUNTED_EVENTS: readonly EventName[] = [
  "SessionStart",
  "UserPromptSubmit",
  "PreToolUse",
  "PostToolUse",
  "PostToolUseFailure",
  "SubagentStart",
  "SubagentStop",
  "Stop",
];

/** These fire as a transcript opens, so only its head can show them. */
export const OPENING_EVENTS: readonly EventName[] = ["SessionStart", "SubagentStart"];

const CONVERSATION = /"(?:user|assistant|compact_boundary|cost-state)"/;

/** What the client itself puts in the user's mouth. */
const NOT_A_PROMPT = /^(?:<(?:command-|local-command-|bash-|task-)|\[Request interrupted)/;

const RELOAD = /^<command-name>\/(?:reload-plugins|plugins?)</;

/** The events of a call with this result. Any other error may have come before the hooks. */
function eventsOfCall(result: JsonObject, record: JsonObject): EventName[] {
  if (!result.is_error) return ["PreToolUse", "PostToolUse"];
  const text = asText(result.content) ?? "";
  if (asObject(record.permissionDecision).decision === "accept" || text.startsWith("Exit code ")) {
    return ["PreToolUse", "PostToolUseFailure"];
  }
  return BLOCKED_CALL.test(text) ? ["PreToolUse"] : [];
}

function isPrompt(record: JsonObject, text: string): boolean {
  return !record.isSidechain && !record.isMeta && !record.isCompactSummary &&
    (!!record.promptSource || !NOT_A_PROMPT.test(text));
}

/** Nothing but a hook's own record says how a session began. */
function opening(first: JsonObject, time: number, runs: readonly Run[]): Firing {
  if (first.isSidechain) return { time, event: "SubagentStart" };
  const run = runs.find((one) => one.event === "SessionStart" && one.time <= time);
  return { time: run?.time ?? time, event: "SessionStart", subject: run?.subject ?? "startup" };
}

/** `runs` are those on the same lines. `isFromStart` says that these are the file's first. */
export function conversationIn(
  lines: readonly string[],
  runs: readonly Run[],
  isFromStart: boolean,
): Conversation {
  const firings: Firing[] = [];
  const reloads: number[] = [];
  const calls = new Map<unknown, Omit<Firing, "event">>();
  let lastWord: Firing | undefined;
  let [isOpening, isReloaded] = [isFromStart, false];
  for (const record of recordsIn(lines, CONVERSATION, { skipped: 0 })) {
    // The client writes its costs as it exits, so whatever follows is from another process.
    isReloaded ||= record.type === "cost-state";
    const time = Date.parse(asText(record.timestamp) ?? "");
    if (Number.isNaN(time)) continue;
    const { content } = asObject(record.message);
    const blocks = asList(content).map(asObject);
    const text = asText(content) ?? asText(blocks.find(({ type }) => type === "text")?.text) ?? "";
    if (isReloaded || RELOAD.test(text)) reloads.push(time);
    isReloaded = false;
    if (record.subtype === "compact_boundary" && !record.isSidechain) {
      firings.push({ time, event: "SessionStart", subject: "compact" });
    } else if (record.type === "assistant") {
      const uses = blocks.filter(({ type }) => type === "tool_use");
      for (const { id, name, input } of uses) {
        const call = { id: asText(id) ?? "", input: asObject(input), cwd: asText(record.cwd) };
        calls.set(id, { time, subject: asText(name), call });
      }
      lastWord = record.isSidechain && uses.length === 0
        ? { time, event: "SubagentStop", subject: asText(record.attributionAgent) }
        : undefined;
    } else if (record.type === "user") {
      if (isOpening) firings.push(opening(record, time, runs));
      isOpening = false;
      const results = blocks.filter(({ type }) => type === "tool_result");
      for (const result of results) {
        const call = calls.get(result.tool_use_id);
        if (call) {
          firings.push(...eventsOfCall(result, record).map((event) => ({ ...call, event })));
        }
      }
      if (results.length === 0 && isPrompt(record, text)) {
        firings.push({ time, event: "UserPromptSubmit" });
      }
    }
  }
  return { firings: lastWord ? [...firings, lastWord] : firings, reloads };
}
