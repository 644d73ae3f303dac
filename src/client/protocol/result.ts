import { asObject, asText, type JsonObject } from "../../text/json.ts";
import { parseJson } from "../../text/json_text.ts";
import type { NamedEvent } from "../events.ts";
import { valueOf } from "../json_file.ts";
import { heedsDenial, isStopEvent, resultRule } from "./event_rules.ts";
import { type Output, readOutput, specificFields, withKnownKeys } from "./output.ts";

/** How a run of a hook ended. */
export type Outcome =
  | "ok"
  | "blocked"
  | "failed"
  | "timeout"
  | "cancelled"
  | "background"
  | "unknown";

/** A hook, as far as the reading of its result depends on it. */
export interface Speaker {
  event: NamedEvent;
  handler: JsonObject;
  isPlugin?: boolean;
  isManaged?: boolean;
  /** How long the end of a session waits, where the environment says. */
  endWaitSeconds?: number;
}

/** What a hook's process left behind. */
export interface Finished {
  /** Absent when it exited by itself, or a signal ended it. */
  cutShort?: "unstarted" | "timeout" | "cancelled";
  /** Absent after a signal. */
  exitCode?: number;
  stdout: string;
  stderr: string;
  /** A background child still held its output after it had exited. */
  isHeldOpen?: boolean;
}

/** An answer to "may this go ahead?". */
export type Decision = "allow" | "ask" | "defer" | "deny";

/** What one hook asks of the client. */
export interface Result {
  outcome: Outcome;
  output: Output;
  /** The client counts the run as failed, even where `onFailure` turns that into a block. */
  isFailure: boolean;
  /** The client went on without waiting for it. */
  isBackground: boolean;
  /** It asked for a block that its event does not take, which makes it a failed run. */
  isBlockIgnored: boolean;
  /** It counts as a block, whether or not its event takes one. */
  objects: boolean;
  /** The hook is in managed settings, which gives it a stage of its own. */
  isManaged: boolean;
  /** A block is `deny`. */
  decision?: Decision;
  reason?: string;
  /** The JSON fields that apply. */
  fields: JsonObject;
  /** Those of them inside `hookSpecificOutput`. */
  specific: JsonObject;
  /** Plain output that counts as a success. Before a compaction, valid JSON is that too. */
  plain?: string;
}

const MISSING_FILE = /no such file|can't open/i;

/** Whether the client goes on without waiting for the hook, which can then block nothing. */
export function isBackground({ handler }: Speaker, stdout = ""): boolean {
  if (handler.asyncRewake && !handler.async) return false;
  const first = stdout.startsWith("{") && stdout.includes('"async"') &&
    stdout.split("\n", 1).join();
  return !!handler.async || (!!first && asObject(valueOf(parseJson(first))).async === true);
}

function decisionIn(event: NamedEvent, fields: JsonObject): Pick<Result, "decision" | "reason"> {
  const specific = asObject(fields.hookSpecificOutput);
  if (event === "PermissionRequest") {
    const { behavior, message } = asObject(specific.decision);
    return { decision: behavior as Decision | undefined, reason: asText(message) };
  }
  const isAsked = specificFields(event)?.has("permissionDecision");
  const given = isAsked ? specific.permissionDecision as Decision | undefined : undefined;
  const own = asText(specific.permissionDecisionReason);
  const reason = asText(fields.reason);
  if (given === "deny") return { decision: given, reason: own || reason };
  if (fields.decision === "block") return { decision: "deny", reason };
  const decision = given ?? (isAsked && fields.decision === "approve" ? "allow" : undefined);
  return { decision, reason: decision && (given ? own : reason) };
}

/** An interpreter that cannot find its script exits 2 too, which must not hold a session for ever. */
function isMissingScript({ event, isPlugin }: Speaker, { stdout, stderr }: Finished): boolean {
  return (isStopEvent(event) || (event === "UserPromptSubmit" && !!isPlugin)) &&
    stdout.trim() === "" && MISSING_FILE.test(stderr);
}

type Reading = Pick<Result, "isFailure" | "decision" | "reason" | "fields">;

/** A failure that still blocks keeps its wish to end the turn. */
function failureWith({ continue: goesOn, stopReason }: JsonObject): Reading {
  return { isFailure: true, fields: goesOn === false ? { continue: goesOn, stopReason } : {} };
}

function readExit(
  speaker: Speaker,
  finished: Finished,
  output: Output,
  blocksOnFailure: boolean,
): Reading {
  const { event } = speaker;
  const { exitCode, stderr } = finished;
  const failure = { isFailure: true, fields: {} };
  const block = event === "PermissionRequest"
    ? {}
    : { decision: "deny", reason: stderr.trim() } as const;
  if (finished.cutShort) return failure;
  if (output.kind === "misnamed") {
    const { decision, reason } = output.fields;
    if (decision === "block") {
      return {
        ...failureWith(output.fields),
        ...block.decision && { ...block, reason: asText(reason) },
      };
    }
    if (exitCode === 2) return event === "PreToolUse" ? { ...failure, decision: "deny" } : failure;
    return exitCode !== 0 && blocksOnFailure ? failureWith(output.fields) : failure;
  }
  if (output.kind === "valid") {
    const reading = {
      isFailure: false,
      fields: output.fields,
      ...decisionIn(event, output.fields),
    };
    if (exitCode === 2) return reading.decision === "deny" ? reading : { ...reading, ...block };
    if (exitCode === 0 || !blocksOnFailure || reading.decision === "deny") return reading;
    return failureWith(output.fields);
  }
  if (exitCode === 2 && !isMissingScript(speaker, finished)) {
    return { isFailure: false, fields: {}, ...block };
  }
  return exitCode === 0 && output.kind === "plain" ? { isFailure: false, fields: {} } : failure;
}

/** The fields of `hookSpecificOutput` that are harmless unless they allow. */
const HARMLESS = [
  "hookEventName",
  "permissionDecision",
  "permissionDecisionReason",
  "decision",
  "suppressOriginalPrompt",
];

/** Whether output grants, rewrites or injects something, or is an unreadable object that might. */
function isSuspect(event: NamedEvent, output: Output, exitCode?: number): boolean {
  if (output.kind === "plain" || output.kind === "invalid") return output.text.startsWith("{");
  const { reasonTo, takesPlain, takesContext } = resultRule(event);
  const { decision, hookSpecificOutput } = withKnownKeys(output.fields);
  // Where plain text would reach the model all the same, context that came with exit 0 is let by.
  const isContextHarmless = exitCode === 0 && takesPlain && takesContext;
  const harmless = [...HARMLESS, isContextHarmless && "additionalContext"];
  const isRisky = ([name, value]: [string, unknown]) =>
    !harmless.includes(name) || (name === "permissionDecision" && value === "allow") ||
    asObject(value).behavior === "allow";
  const injectsReason = decision === "block" && event !== "PreToolUse" && reasonTo === "model";
  return injectsReason || decision === "approve" ||
    Object.entries(asObject(hookSpecificOutput)).some(isRisky);
}

/** The client cannot be sure that output which is still open is whole, so it drops what is suspect. */
export function isDistrusted(
  { event }: Speaker,
  { isHeldOpen, exitCode }: Finished,
  output: Output,
): boolean {
  return !!isHeldOpen && isSuspect(event, output, exitCode);
}

function readHeldOpen({ event }: Speaker, { exitCode, stderr }: Finished): Reading {
  const failsClosed = event === "PreToolUse" || resultRule(event).reasonTo === "user";
  return exitCode === 2 && event !== "PermissionRequest"
    ? { isFailure: false, fields: {}, decision: "deny", reason: stderr.trim() }
    : { isFailure: true, fields: {}, decision: failsClosed ? "deny" : undefined };
}

/** What the model is told of a failure that `onFailure` turns into a block. */
function failureReason(
  { cutShort, exitCode, stderr }: Finished,
  output: Output,
): string | undefined {
  if (cutShort) return undefined;
  if (output.kind === "misnamed" && (exitCode === 0 || exitCode === 2)) {
    return JSON.stringify(withKnownKeys(output.fields), null, 2);
  }
  const rejected = output.kind === "invalid" && output.fields && output.text;
  return [rejected, exitCode !== 0 && stderr.trim()].filter(Boolean).join("\n");
}

function asksForBlock({ exitCode }: Finished, output: Output): boolean {
  return exitCode === 2 || (output.kind === "valid" && output.fields.decision === "block");
}

/** What a denial comes to. Where nothing can be blocked, the hook has not done its job. */
export function outcomeOfDenial(event: NamedEvent): Outcome {
  return heedsDenial(event) ? "blocked" : "failed";
}

export function readResult(speaker: Speaker, finished: Finished): Result {
  const { event, handler, isManaged = false } = speaker;
  const { cutShort, exitCode, stdout } = finished;
  const output = readOutput(event, cutShort ? "" : stdout);
  const stopped = cutShort === "unstarted" ? undefined : cutShort;
  const hasOddExit = exitCode !== 0 && exitCode !== 2;
  if (isBackground(speaker, stdout) && cutShort !== "unstarted") {
    const isFailure = !!cutShort || hasOddExit;
    return {
      outcome: stopped ?? (isFailure ? "failed" : "background"),
      output,
      isFailure,
      isBackground: true,
      isBlockIgnored: false,
      objects: false,
      isManaged,
      fields: {},
      specific: {},
    };
  }
  const blocksOnFailure = handler.onFailure === "block" && !isStopEvent(event);
  const isDropped = isDistrusted(speaker, finished, output);
  let reading = isDropped
    ? readHeldOpen(speaker, finished)
    : readExit(speaker, finished, output, blocksOnFailure);
  if (reading.isFailure && blocksOnFailure && !reading.decision && cutShort !== "cancelled") {
    reading = { ...reading, decision: "deny", reason: failureReason(finished, output) };
  }
  const { decision, reason, isFailure, fields } = reading;
  const isAsking = asksForBlock(finished, output);
  const isBlockIgnored = isAsking &&
    (event === "PermissionRequest" ? !decision : !heedsDenial(event));
  const usual = isFailure || hasOddExit || isBlockIgnored ? "failed" : "ok";
  const isText = output.kind === "plain" || (output.kind === "valid" && event === "PreCompact");
  return {
    outcome: stopped ?? (decision === "deny" ? outcomeOfDenial(event) : usual),
    output,
    isFailure,
    isBackground: false,
    isBlockIgnored,
    objects: decision === "deny" || (event === "PermissionRequest" && (isAsking || isDropped)),
    isManaged,
    decision,
    reason,
    fields,
    specific: asObject(fields.hookSpecificOutput),
    plain: isText && exitCode === 0 && output.text || undefined,
  };
}
