import { causeOf, Failure } from "../../host/errors.ts";
import type { Session } from "../../client/session.ts";
import { debugRuns, type Span } from "./debug_log.ts";
import { type Describer, MAX_DISTINCT, type RanHook } from "./ran_hooks.ts";
import type { Run, Tally } from "./run.ts";
import { type Recording, transcriptDuring, transcriptFiles } from "./sessions.ts";
import { transcriptRuns } from "./transcript.ts";

/** One session of the client that was read. */
export interface LoggedSession {
  /** The client's id for it. */
  id: string;
  /** The folder that it started in, if recorded. */
  folder?: string;
  /** Whether a debug log covers it. A transcript alone misses hooks that succeed in silence. */
  complete: boolean;
  /** How many runs of hooks it recorded. */
  runs: number;
  /** How many lines of its files could not be read. */
  skippedLines: number;
  /** The logs and transcripts that were read. */
  files: string[];
}

/** The transcript may be written a moment after the debug log's last line. */
const CLOCK_SLACK_MS = 2000;

/**
 * The runs of one session, with those that both of its records hold counted once. Fills `report`.
 */
export function* runsOf(
  session: Session,
  recording: Recording,
  report: LoggedSession,
  tally: Tally,
  describe: Describer,
) {
  const { host } = session;
  const span: Span = { start: Infinity, end: -Infinity };
  const inDebugLog = new Map<RanHook, number>();
  const durations = new Set<string>();
  const timing = ({ event, durationMs }: Run) => `${event} ${durationMs}`;
  const guarded = function* (file: string, runs: Generator<Run>) {
    report.files.push(file);
    try {
      yield* runs;
    } catch (error) {
      throw new Failure(`Cannot read ${file}: ${causeOf(error)}`);
    }
  };
  const { debugLog } = recording;
  for (const run of debugLog ? guarded(debugLog, debugRuns(host, debugLog, tally, span)) : []) {
    const hook = describe(run);
    inDebugLog.set(hook, (inDebugLog.get(hook) ?? 0) + 1);
    if (!hook.id && durations.size < MAX_DISTINCT) durations.add(timing(run));
    yield { run, hook };
  }
  report.complete = span.start <= span.end;
  const transcript = recording.transcript ??
    (report.complete ? transcriptDuring(session, span.start, span.end) : undefined);
  for (const file of transcript ? transcriptFiles(host, transcript) : []) {
    for (const run of guarded(file, transcriptRuns(host, file, tally))) {
      const isCovered = run.time >= span.start && run.time <= span.end + CLOCK_SLACK_MS;
      const hook = describe(run);
      const left = isCovered ? inDebugLog.get(hook) ?? 0 : 0;
      if (left > 0) inDebugLog.set(hook, left - 1);
      // A hook that is gone from the inventory may go by its status message here, not its command.
      else if (!isCovered || hook.id || !durations.has(timing(run))) yield { run, hook };
      // A session that was resumed without --debug, or whose log was filtered, has gaps.
      if (!isCovered || inDebugLog.size === 0) report.complete = false;
    }
  }
}
