import { asObject, asText, type JsonObject } from "../../text/json.ts";
import { parseJson } from "../../text/json_text.ts";
import { valueOf } from "../json_file.ts";
import { isStopEvent } from "./event_rules.ts";
import { type Output, readOutput, specificFields } from "./output.ts";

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
  event: string;
  handler: JsonObject;
  isPlugin?: boolean;
}

/** What a hook's process left behind. */
export interface Finished {
  /** Absent when it exited by itself, or a signal ended it. */
  cutShort?: "unstarted" | "timeout" | "cancelled";
  /** Absent after a signal. */
  exitCode?: number;
  stdout: string;
  stderr: string;
  /** A background child still held its stdout after it had exited. */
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
  /** A block is `deny`. */
  decision?: Decision;
  reason?: string;
  /** The JSON fields that apply. */
  fields: JsonObject;
  /** Those of them inside `hookSpecificOutput`. */
  specific: JsonObject;
  /** Plain output that counts as a success. */
  plain?: string;
}

const MISSING_FILE = /no such file|can't open/i;

/** Whether the client goes on without waiting for the hook, which can then block nothing. */
export function isBackground({ handler }: Speaker, stdout = ""): boolean {
  if (handler.asyncRewake) return false;
  const first = stdout.startsWith("{") && stdout.includes('"async"') &&
    stdout.split("\n", 1).join();
  return !!handler.async || (!!first && asObject(valueOf(parseJson(first))).async === true);
}

function decisionIn(event: string, fields: JsonObject): Pick<Result, "decision" | "reason"> {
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
  return { decision, reason: decision && (own ?? reason) };
}

/** An interpreter that cannot find its script exits 2 too, which must not hold a session for ever. */
function isMissingScript({ event, isPlugin }: Speaker, { stdout, stderr }: Finished): boolean {
  return (isStopEvent(event) || (event === "UserPromptSubmit" && !!isPlugin)) &&
    stdout.trim() === "" && MISSING_FILE.test(stderr);
}

type Reading = Pick<Result, "isFailure" | "decision" | "reason" | "fields">;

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
      return { ...failure, ...block.decision && { ...block, reason: asText(reason) } };
    }
    return exitCode === 2 && event === "PreToolUse" ? { ...failure, decision: "deny" } : failure;
  }
  if (output.kind === "valid") {
    const reading = {
      isFailure: false,
      fields: output.fields,
      ...decisionIn(event, output.fields),
    };
    if (exitCode === 2) return reading.decision === "deny" ? reading : { ...reading, ...block };
    return exitCode !== 0 && blocksOnFailure && reading.decision !== "deny" ? failure : reading;
  }
  if (exitCode === 2 && !isMissingScript(speaker, finished)) {
    return { isFailure: false, fields: {}, ...block };
  }
  return exitCode === 0 && output.kind === "plain" ? { isFailure: false, fields: {} } : failure;
}

/** The client cannot be sure that output which is still open is whole, so it trusts none that permits. */
function whileHeldOpen(event: string, reading: Reading): Reading {
  const { additionalContext, ...rest } = asObject(reading.fields.hookSpecificOutput);
  if (event === "PostToolUse") {
    return { ...reading, fields: { ...reading.fields, hookSpecificOutput: rest } };
  }
  const permits = reading.decision === "allow" || rest.updatedInput || additionalContext;
  return event === "PreToolUse" && permits && reading.decision !== "deny"
    ? { isFailure: true, fields: {}, decision: "deny" }
    : reading;
}

export function readResult(speaker: Speaker, finished: Finished): Result {
  const { event, handler } = speaker;
  const { cutShort, exitCode, stdout, stderr, isHeldOpen } = finished;
  const output = readOutput(event, cutShort ? "" : stdout);
  if (isBackground(speaker, stdout) && cutShort !== "unstarted") {
    const isFailure = !!cutShort || (exitCode !== 0 && exitCode !== 2);
    return { outcome: "background", output, isFailure, fields: {}, specific: {} };
  }
  const blocksOnFailure = handler.onFailure === "block" && !isStopEvent(event);
  let reading = readExit(speaker, finished, output, blocksOnFailure);
  if (isHeldOpen) reading = whileHeldOpen(event, reading);
  if (reading.isFailure && blocksOnFailure && !reading.decision && cutShort !== "cancelled") {
    const isRejected = output.kind === "invalid" || output.kind === "misnamed";
    reading = {
      ...reading,
      decision: "deny",
      reason: cutShort ? undefined : isRejected ? output.text : stderr.trim(),
    };
  }
  const hasFailed = reading.isFailure || (exitCode !== 0 && exitCode !== 2);
  return {
    ...reading,
    outcome: cutShort === "timeout" || cutShort === "cancelled"
      ? cutShort
      : reading.decision === "deny"
      ? "blocked"
      : hasFailed
      ? "failed"
      : "ok",
    output,
    specific: asObject(reading.fields.hookSpecificOutput),
    plain: output.kind === "plain" && exitCode === 0 && output.text || undefined,
  };
}
