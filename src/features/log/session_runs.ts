import { attempt, causeOf, Failure } from "../../host/errors.ts";
import type { Session } from "../../client/session.ts";
import { sessionStart } from "../../client/transcripts.ts";
import { debugRuns, type Span } from "./debug_log.ts";
import type { Describer } from "./ran_hooks.ts";
import { RecentRuns, type Sighting, sightingOf } from "./recent_runs.ts";
import { transcriptFiles } from "./record_files.ts";
import type { Run, Tally } from "./run.ts";
import { type Recording, transcriptDuring } from "./sessions.ts";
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

/** One record of a session. */
interface SessionRecord {
  start: number;
  runs: Iterator<Sighting, void>;
}

/** Interleaves records by time. Each is opened only when its turn comes, since there can be many. */
function* inOrderOfTime(records: SessionRecord[]): Generator<Sighting> {
  const unopened = records.toSorted((a, b) => b.start - a.start);
  const heads: { next: Sighting; record: SessionRecord }[] = [];
  const advance = (record: SessionRecord) => {
    const next = record.runs.next().value;
    if (!next) return;
    const later = heads.findLastIndex((head) =>
      head.next.time > next.time || (head.next.time === next.time && !!head.next.transcript)
    );
    heads.splice(later + 1, 0, { next, record });
  };
  while (true) {
    const due = heads.at(-1)?.next.time ?? Infinity;
    const record = (unopened.at(-1)?.start ?? NaN) <= due ? unopened.pop() : undefined;
    const head = record ? undefined : heads.pop();
    if (head) yield head.next;
    const moved = record ?? head?.record;
    if (!moved) return;
    advance(moved);
  }
}

/** How a session's runs are to be read. */
export interface Reader {
  tally: Tally;
  describe: Describer;
  keepsStderr: boolean;
}

/**
 * The runs of one session, with those that both of its records hold counted once. Fills `report`.
 */
export function* runsOf(
  session: Session,
  recording: Recording,
  report: LoggedSession,
  { tally, describe, keepsStderr }: Reader,
): Generator<Sighting> {
  const { host } = session;
  const sightings = function* (file: string, runs: Generator<Run>, transcript?: string) {
    try {
      for (const run of runs) yield sightingOf(run, describe(run), keepsStderr, transcript);
    } catch (error) {
      throw new Failure(`Cannot read ${file}: ${causeOf(error)}`);
    }
  };
  const inTranscript = (file: string) => sightings(file, transcriptRuns(host, file, tally), file);
  const { debugLog } = recording;
  const transcript = recording.transcript ?? (debugLog && transcriptDuring(session, debugLog));
  const transcripts = transcript ? transcriptFiles(host, transcript) : [];
  report.files = debugLog ? [debugLog, ...transcripts] : transcripts;
  if (!debugLog) {
    for (const file of transcripts) yield* inTranscript(file);
    return;
  }
  const span: Span = { start: Infinity, end: -Infinity };
  const records = transcripts.map((file) => ({
    start: file === transcript ? -Infinity : attempt(() => sessionStart(host, file))?.time || 0,
    runs: inTranscript(file),
  }));
  const logged = sightings(debugLog, debugRuns(host, debugLog, tally, span));
  const all = records.length === 0
    ? logged
    : inOrderOfTime([...records, { start: -Infinity, runs: logged }]);
  const recent = new RecentRuns();
  const seen: Span = { start: Infinity, end: -Infinity };
  let hasLoggedRuns = false;
  for (const run of all) {
    if (run.transcript) {
      seen.start = Math.min(seen.start, run.time);
      seen.end = Math.max(seen.end, run.time);
    } else hasLoggedRuns = true;
    // The log's end is known only once it has been read to there.
    const isPast = span.end > -Infinity && run.time > span.end + CLOCK_SLACK_MS;
    recent.add(run, isPast);
    if (recent.isFull) yield* recent.takeOlder();
  }
  yield* recent.takeAll();
  // A session that was resumed without --debug, or whose log was filtered, has gaps.
  report.complete = span.start <= span.end && seen.start >= span.start &&
    seen.end <= span.end + CLOCK_SLACK_MS && (hasLoggedRuns || seen.start === Infinity);
}
