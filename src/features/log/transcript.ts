import { attempt } from "../../host/errors.ts";
import type { Host } from "../../host/host.ts";
import { readLines } from "../../host/lines.ts";
import { asList, asObject, asText, isObject, type JsonObject } from "../../text/json.ts";
import { type NamedEvent, namedEvent } from "../../client/events.ts";
import type { Outcome } from "../../client/protocol/result.ts";
import { readStderr } from "./client_words.ts";
import { type Run, splitHookName, type Tally, toolOn } from "./run.ts";

/** Attachments that carry what a hook said, beside the one that records its run. */
const NOT_RUNS = [
  "hook_additional_context",
  "hook_system_message",
  "hook_stopped_continuation",
  "hook_permission_decision",
  "hook_deferred_tool",
];

const OUTCOMES: ReadonlyMap<unknown, Outcome> = new Map([
  ["hook_success", "ok"],
  ["hook_non_blocking_error", "failed"],
  ["hook_error_during_execution", "failed"],
  ["hook_blocking_error", "blocked"],
  ["hook_cancelled", "cancelled"],
  ["async_hook_response", "background"],
]);

/** More runs than any one firing has, for a transcript in which their other lines are missing. */
const MAX_PENDING = 1000;

const asNumber = (value: unknown) => typeof value === "number" ? value : undefined;

/** A transcript shows a newline in a command as a symbol. */
const commandOf = (value: unknown) => (asText(value) ?? "").replaceAll("\u2424", "\n");

/** The reason for an exit 2 is the command in brackets, and then stderr. Any other came as JSON. */
function blockIn(reason: string, command?: string): Partial<Run> {
  const lead = command === undefined ? /^\[(.*?)\]: /s.exec(reason) : undefined;
  const written = command ?? lead?.[1];
  const opening = `[${written}]: `;
  return {
    stated: "blocked",
    command: written === undefined ? undefined : commandOf(written),
    ...written !== undefined && reason.startsWith(opening)
      ? { exitCode: 2, ...readStderr(reason.slice(opening.length)) }
      : { reason },
  };
}

function attachmentRun(attachment: JsonObject, time: number): Run | undefined {
  const stated = attachment.timedOut ? "timeout" : OUTCOMES.get(attachment.type);
  const name = asText(attachment.hookName) ?? asText(attachment.hookEvent);
  if (!stated || !name) return undefined;
  const { event, subject } = splitHookName(name);
  const isUnnamed = (stated === "background" || stated === "cancelled") && !attachment.command;
  const run: Run = {
    time,
    event,
    subject,
    command: isUnnamed ? undefined : commandOf(attachment.command),
    stated,
    exitCode: asNumber(attachment.exitCode),
    durationMs: asNumber(attachment.durationMs),
    timeoutMs: asNumber(attachment.timeoutMs),
    // At the start of a session, each line has an id of its own.
    occurrenceId: event === "SessionStart" ? undefined : asText(attachment.toolUseID),
    processId: asText(attachment.processId),
    stdout: asText(attachment.stdout),
    stderr: asText(attachment.stderr),
  };
  if (stated === "blocked") {
    const { blockingError: reason, command } = asObject(attachment.blockingError);
    return { ...run, ...blockIn(asText(reason) ?? "", asText(command) ?? "") };
  }
  if (stated !== "failed") return run;
  const stderr = run.stderr ?? asText(attachment.content) ?? "";
  return { ...run, ...readStderr(stderr.replace(`[${run.command}]: `, "")) };
}

/** A block of PostToolBatch ends the turn, and is recorded only as the cause of that. */
function batchBlocks({ hookEvent, message, toolUseID }: JsonObject, time: number): Run[] {
  const event = namedEvent(asText(hookEvent) ?? "");
  const block = blockIn(asText(message) ?? "");
  return event === "PostToolBatch" && block.command !== undefined
    ? [{ time, event, occurrenceId: asText(toolUseID), ...block }]
    : [];
}

/** The `Stop` hooks in a summary, less those that have had a line of their own. */
function summaryRuns(record: JsonObject, time: number, reported: (string | undefined)[]): Run[] {
  const errors = asList(record.hookErrors).map(asText);
  return asList(record.hookInfos).flatMap((info): Run[] => {
    const { command: written, durationMs: duration } = asObject(info);
    const command = commandOf(written);
    const index = reported.findIndex((one) =>
      one === command || one === toolOn(command.split("/", 1).join())
    );
    if (index >= 0) return reported.splice(index, 1), [];
    const durationMs = asNumber(duration);
    const reason = errors.find((error) => error?.startsWith(`[${asText(written)}]: `));
    const stated = durationMs === undefined ? "unknown" : "ok";
    const run: Run = { time, event: "Stop", command, stated, durationMs };
    return [reason ? { ...run, ...blockIn(reason, asText(written)) } : run];
  });
}

/** Some blocks leave only the text that the model or the user was given. */
export const BLOCKED_CALL = /^(PreToolUse:\S+) hook error: (.*)/s;
const BLOCKED_PROMPT =
  /^(UserPrompt\w+) operation blocked by hook:\n(.*?)(?:\n\nOriginal prompt: |$)/s;
const BLOCKED_STOP = /^(Stop) hook feedback:\n(\[.*\]: .*)/s;

/** Spares the lines that hold none of the above, and no attachment or summary, from parsing. */
const MENTIONS_RUN = /hook(?:_| error: |:\\n| feedback:\\n\[)/;

function blockedRuns(record: JsonObject, time: number): Run[] {
  const runsIn = (text: unknown, form: RegExp, event?: NamedEvent): Run[] => {
    const [, name, reason = ""] = form.exec(asText(text) ?? "") ?? [];
    return name ? [{ time, ...splitHookName(event ?? name), ...blockIn(reason) }] : [];
  };
  if (record.type === "system") return runsIn(record.content, BLOCKED_PROMPT);
  if (record.type !== "user") return [];
  const { content } = asObject(record.message);
  // A subagent's transcript has no summary of its stops.
  if (record.isSidechain && record.isMeta) return runsIn(content, BLOCKED_STOP, "SubagentStop");
  return asList(content).map(asObject).flatMap((block) =>
    block.type === "tool_result" && block.is_error
      ? runsIn(block.content, BLOCKED_CALL).map((run) => ({
        ...run,
        occurrenceId: asText(block.tool_use_id),
      }))
      : []
  );
}

/** Exit 2 with valid JSON is recorded twice, as a block and as a success. Tells the second. */
function repeatFinder(): (run: Run) => boolean {
  const halves = new Map<string, Run["stated"]>();
  return ({ event, command, occurrenceId, stated, exitCode }) => {
    if (stated !== "blocked" && exitCode !== 2) return false;
    const key = JSON.stringify([event, occurrenceId, command]);
    if (halves.has(key) && halves.get(key) !== stated) return halves.delete(key);
    if (halves.size === MAX_PENDING) halves.clear();
    halves.set(key, stated);
    return false;
  };
}

/** The records on those lines of a transcript that are `wanted`. No other line is parsed. */
export function* recordsIn(
  lines: Iterable<string>,
  wanted: RegExp,
  tally: Tally,
): Generator<JsonObject> {
  for (const raw of lines) {
    const line = raw.trim();
    if (line === "") continue;
    const isWhole = line.startsWith("{") && line.endsWith("}");
    if (isWhole && !wanted.test(line)) continue;
    const record: unknown = isWhole && attempt(() => JSON.parse(line));
    if (isObject(record)) yield record;
    else tally.skipped++;
  }
}

export function* runsOnLines(lines: Iterable<string>, tally: Tally): Generator<Run> {
  const isRepeat = repeatFinder();
  let reportedStops: (string | undefined)[] = [];
  for (const record of recordsIn(lines, MENTIONS_RUN, tally)) {
    const time = Date.parse(asText(record.timestamp) ?? "");
    const attachment = asObject(record.attachment);
    const kind = asText(attachment.type) ?? "";
    let runs: Run[] | undefined = [];
    if (OUTCOMES.has(kind) || (kind.startsWith("hook_") && !NOT_RUNS.includes(kind))) {
      const run = attachmentRun(attachment, time);
      if (run?.event === "Stop" && reportedStops.length < MAX_PENDING) {
        reportedStops.push(run.command);
      }
      runs = run && [run];
    } else if (kind === "hook_stopped_continuation") runs = batchBlocks(attachment, time);
    else if (record.subtype === "stop_hook_summary") {
      runs = summaryRuns(record, time, reportedStops);
      reportedStops = [];
    } else runs = blockedRuns(record, time);
    if (!runs || (runs.length > 0 && Number.isNaN(time))) tally.skipped++;
    else for (const run of runs) if (!isRepeat(run)) yield run;
  }
}

/** Streams the hook runs in a whole transcript. */
export function transcriptRuns(host: Host, file: string, tally: Tally): Generator<Run> {
  return runsOnLines(readLines(host, file, tally.onProgress), tally);
}
