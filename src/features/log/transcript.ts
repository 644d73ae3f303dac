import { attempt } from "../../host/errors.ts";
import type { Host } from "../../host/host.ts";
import { readLines } from "../../host/lines.ts";
import { asList, asObject, asText, isObject, type JsonObject } from "../../text/json.ts";
import type { Outcome } from "../../client/protocol/result.ts";
import { type Run, splitHookName, type Tally } from "./run.ts";

/** Attachments that carry what a hook said, beside the one that records its run. */
const NOT_RUNS = [
  "hook_additional_context",
  "hook_system_message",
  "hook_stopped_continuation",
  "hook_permission_decision",
];

const OUTCOMES: ReadonlyMap<unknown, Outcome> = new Map([
  ["hook_success", "ok"],
  ["hook_non_blocking_error", "failed"],
  ["hook_error_during_execution", "failed"],
  ["hook_blocking_error", "blocked"],
  ["hook_cancelled", "cancelled"],
]);

/** More than any one `Stop` has, for a transcript whose summaries are missing. */
const MAX_PENDING_STOPS = 1000;

const asNumber = (value: unknown) => typeof value === "number" ? value : undefined;

/** A transcript shows a newline in a command as a symbol. */
const commandOf = (value: unknown) => (asText(value) ?? "").replaceAll("\u2424", "\n");

function attachmentRun(attachment: JsonObject, time: number): Run | undefined {
  const outcome = attachment.timedOut ? "timeout" : OUTCOMES.get(attachment.type);
  const name = asText(attachment.hookName) ?? asText(attachment.hookEvent);
  if (!outcome || !name) return undefined;
  return {
    time,
    ...splitHookName(name),
    command: commandOf(attachment.command ?? asObject(attachment.blockingError).command),
    outcome,
    exitCode: outcome === "blocked" ? 2 : asNumber(attachment.exitCode),
    durationMs: asNumber(attachment.durationMs),
  };
}

/** The `Stop` hooks in a summary, less those that have had a line of their own. */
function summaryRuns(record: JsonObject, time: number, reported: string[]): Run[] {
  const errors = asList(record.hookErrors).map(asText);
  return asList(record.hookInfos).flatMap((info): Run[] => {
    const { command: written, durationMs: duration } = asObject(info);
    const command = commandOf(written);
    const index = reported.indexOf(command);
    if (index >= 0) return reported.splice(index, 1), [];
    const durationMs = asNumber(duration);
    const isBlocked = errors.some((error) => error?.startsWith(`[${asText(written)}]: `));
    const outcome = isBlocked ? "blocked" : durationMs === undefined ? "unknown" : "ok";
    return [{ time, event: "Stop", command, outcome, durationMs }];
  });
}

/**
 * A `PreToolUse` hook that blocks leaves only the tool's error. What follows the command is
 * output.
 */
function blockedRuns({ message }: JsonObject, time: number): Run[] {
  return asList(asObject(message).content).flatMap((block): Run[] => {
    const { type, is_error: isError, content } = asObject(block);
    const text = type === "tool_result" && isError ? asText(content) : undefined;
    const [, name, command] = /^(PreToolUse:\S+) hook error: \[(.*?)\]: /s.exec(text ?? "") ?? [];
    return name
      ? [{
        time,
        ...splitHookName(name),
        command: commandOf(command),
        outcome: "blocked",
        exitCode: 2,
      }]
      : [];
  });
}

/** Streams the hook runs in a transcript. Only lines that mention a hook are parsed. */
export function* transcriptRuns(host: Host, file: string, tally: Tally): Generator<Run> {
  let reportedStops: string[] = [];
  for (const raw of readLines(host, file, tally.onProgress)) {
    const line = raw.trim();
    if (line === "") continue;
    const isWhole = line.startsWith("{") && line.endsWith("}");
    if (isWhole && !line.includes("hook_") && !line.includes(" hook error: [")) continue;
    const record: unknown = isWhole && attempt(() => JSON.parse(line));
    if (!isObject(record)) {
      tally.skipped++;
      continue;
    }
    const time = Date.parse(asText(record.timestamp) ?? "");
    const attachment = asObject(record.attachment);
    const kind = asText(attachment.type) ?? "";
    let runs: Run[] | undefined = [];
    if (kind.startsWith("hook_") && !NOT_RUNS.includes(kind)) {
      const run = attachmentRun(attachment, time);
      if (run?.event === "Stop" && reportedStops.length < MAX_PENDING_STOPS) {
        reportedStops.push(run.command);
      }
      runs = run && [run];
    } else if (record.subtype === "stop_hook_summary") {
      runs = summaryRuns(record, time, reportedStops);
      reportedStops = [];
    } else if (record.type === "user") runs = blockedRuns(record, time);
    if (!runs || (runs.length > 0 && Number.isNaN(time))) tally.skipped++;
    else yield* runs;
  }
}
