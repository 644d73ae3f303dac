import { type EventName, EVENTS, isAmong, type NamedEvent } from "./events.ts";
import { covers, type Matcher, parseMatcher } from "./matchers.ts";

/** Events on which a `prompt` or `agent` handler gets to ask the model. */
const WITH_CONVERSATION: readonly EventName[] = [
  "UserPromptSubmit",
  "UserPromptExpansion",
  "PreToolUse",
  "PermissionRequest",
  "PostToolUse",
  "PostToolUseFailure",
  "PostToolBatch",
  "SubagentStop",
  "TaskCreated",
  "TaskCompleted",
  "Stop",
];

/** Events that no recording has brought about. */
const UNRECORDED: readonly EventName[] = [
  "PermissionDenied",
  "Elicitation",
  "ElicitationResult",
  "TeammateIdle",
  "Notification",
  "DirectoryAdded",
  "WorktreeRemove",
  "Interrupt",
];

function asksModel(type: unknown): boolean {
  return type === "prompt" || type === "agent";
}

function isRefused(event: NamedEvent, type: unknown, matcher: Matcher, value?: string): boolean {
  if (type === "http") return event === "Setup" || event === "SessionStart";
  if (type === "mcp_tool") {
    // No server is connected yet at launch. One is when a session starts again after `/clear`.
    const isAtLaunch = value === "startup" ||
      covers(event, parseMatcher(event, "startup"), matcher);
    return event === "Setup" || (event === "SessionStart" && isAtLaunch);
  }
  if (type === "agent" && event === "PermissionRequest") return true;
  return asksModel(type) && !isAmong(WITH_CONVERSATION, event) && !isAmong(UNRECORDED, event);
}

/** Why the client refuses this type of handler on the event, if it does. `value` narrows it to one occurrence. */
export function refusedType(
  event: NamedEvent,
  type: unknown,
  matcher: Matcher,
  value?: string,
): string | undefined {
  if (!EVENTS.has(event) || !isRefused(event, type, matcher, value)) return undefined;
  return `the client does not run ${type} hooks on ${event}${
    type === "mcp_tool" ? " at launch" : ""
  }`;
}

/** Why it is not known whether the client runs this type of handler on the event, if so. */
export function doubtfulType(event: NamedEvent, type: unknown): string | undefined {
  return asksModel(type) && isAmong(UNRECORDED, event)
    ? `the client refuses ${type} hooks on many events, and ${event} has not been recorded`
    : undefined;
}
