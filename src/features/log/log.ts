import { UsageError } from "../../host/errors.ts";
import { fromCwd } from "../../client/session.ts";
import { occurrenceOf } from "../../inventory/occurrence.ts";
import { answer, type Operation } from "../../change/operation.ts";
import { readHistory } from "./history.ts";
import type { StopLoop } from "./loops.ts";
import type { RanHook } from "./ran_hooks.ts";
import { type RunReport, runReports } from "./run_report.ts";
import type { LoggedSession } from "./session_runs.ts";
import { type HookStats, StatsCollector } from "./stats.ts";

/** Options of `log`. */
export interface LogRequest {
  /** A session's id, or the start of one. By default the latest session in this folder. */
  session?: string;
  /** An age such as `2h` or `7d`, or a date such as `2027-01-31`. */
  since?: string;
  /** Every session in every folder. */
  allFolders?: boolean;
  /** A debug log or transcript to read in place of those that the client keeps. */
  file?: string;
  /** Only the runs that failed, blocked or timed out, or whose output was lost. */
  failed?: boolean;
  /** Only this event. */
  event?: string;
  /** Only the runs for this tool or start source. */
  match?: string;
  /** Adds each run's `stderr`. */
  verbose?: boolean;
  /** Gives `stats` in place of `runs`. */
  stats?: boolean;
  /** Hears the runs in batches, in place of `runs`, so that no history is ever held whole. */
  onRuns?(runs: RunReport[], session: { id: string; folder?: string }): void;
  /** Hears the size of each piece of a file as it is read. */
  onProgress?(bytes: number): void;
}

/** Which hooks really ran. */
export interface LogReport {
  /** The version of this shape. */
  schema: 1;
  /** In order of time, unless `stats` or `onRuns` was given. */
  runs?: RunReport[];
  /** One row for each hook, by total time. */
  stats?: HookStats[];
  /** With `stats`: the hooks that have no row, since a partial record omits their silent runs. */
  unseen?: RanHook[];
  /** The sessions that were read. */
  sessions: LoggedSession[];
  /** The distinct hooks that ran, whether or not `failed` hid their runs. */
  summary: { hooksRan: number; declaredByProject: number; notInInventory: RanHook[] };
  /** The hooks that kept a turn from ending, time after time. */
  loops: StopLoop[];
  /** How to get a complete log, when this one is not. */
  hint?: string;
}

const DEBUG_HINT = "For a complete log, start the next session with: claude --debug";

const UNIT_SECONDS: Readonly<Record<string, number>> = {
  s: 1,
  m: 60,
  h: 3600,
  d: 86_400,
  w: 604_800,
};

function parseSince(text: string, now: number): number {
  const [, amount, unit = ""] = /^(\d+) ?([smhdw])$/.exec(text) ?? [];
  if (amount) return now - Number(amount) * (UNIT_SECONDS[unit] ?? 0) * 1000;
  // A date alone would be read as UTC, but the log is shown in local time.
  const time = /^\d{4}-\d\d-\d\d/.test(text)
    ? Date.parse(text.length === 10 ? `${text}T00:00` : text)
    : NaN;
  if (!Number.isNaN(time)) return time;
  throw new UsageError(
    `--since takes an age such as 30m, 2h or 7d, or a date such as 2027-01-31, not "${text}"`,
  );
}

export const log: Operation<LogRequest, LogReport> = async (machine, request) => {
  const { session } = machine;
  const { since, file, onRuns } = request;
  const occurrence = await occurrenceOf(request);
  const stats = request.stats ? new StatsCollector() : undefined;
  const runs: RunReport[] = [];
  const { sessions, ran, unseen, declaredByProject, loops } = await readHistory(machine, {
    ...request,
    occurrence,
    since: since === undefined ? undefined : parseSince(since, session.host.now()),
    file: file === undefined ? undefined : fromCwd(session, file),
    onRuns(batch, { id, folder }) {
      if (stats) return stats.add(batch);
      const reports = runReports(batch, id);
      if (onRuns) onRuns(reports, { id, folder });
      else for (const report of reports) runs.push(report);
    },
  });
  const isPartial = (occurrence ? sessions : ran).length === 0 ||
    sessions.some(({ complete }) => !complete);
  return answer({
    schema: 1,
    runs: stats || onRuns ? undefined : runs,
    stats: stats?.rows(),
    unseen: stats && unseen(),
    sessions,
    summary: {
      hooksRan: ran.length,
      declaredByProject,
      notInInventory: ran.filter(({ id, command }) => !id && command),
    },
    loops,
    hint: isPartial ? DEBUG_HINT : undefined,
  });
};
