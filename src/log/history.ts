import { causeOf, Failure } from "../host/errors.ts";
import { isFolder } from "../host/files.ts";
import { isToolEvent } from "../client/events.ts";
import { actionText } from "../client/handlers.ts";
import { asObject } from "../client/json.ts";
import type { Session } from "../client/session.ts";
import { maskText, maskValue } from "../text/mask.ts";
import { takeInventory } from "../inventory/inventory.ts";
import type { Hook } from "../inventory/model.ts";
import { type HookReport, sourceOf, summaryOf } from "../inventory/report.ts";
import { debugRuns, type Span } from "./debug_log.ts";
import { hookFinder } from "./join.ts";
import { isFailure, type Outcome, type Run, type Tally } from "./run.ts";
import {
  type Recording,
  type Selection,
  selectRecordings,
  transcriptDuring,
  transcriptFiles,
} from "./sessions.ts";
import { transcriptRuns } from "./transcript.ts";

/** What all the runs of one hook have in common. */
export interface RanHook {
  /** Absent when the hook is not in the inventory. */
  id?: string;
  event: string;
  command: string;
  source?: HookReport["source"];
  /** The plugin that the log names, for a hook that is not in the inventory. */
  plugin?: string;
}

export interface LoggedRun {
  time: number;
  tool?: string;
  hook: RanHook;
  outcome: Outcome;
  exitCode?: number;
  durationMs?: number;
}

export interface SessionReport {
  id: string;
  folder?: string;
  /** Whether a debug log covers it. A transcript alone misses hooks that succeed in silence. */
  complete: boolean;
  runs: number;
  skippedLines: number;
  files: string[];
}

export interface History {
  sessions: SessionReport[];
  /** The distinct hooks that ran, whether or not `failed` hid their runs. */
  ran: RanHook[];
  declaredByProject: number;
}

export interface HistoryOptions extends Selection {
  failed?: boolean;
  onProgress?: (bytes: number) => void;
  /** Hears the runs in batches, each in order of time, so that no history is ever held whole. */
  onRuns(runs: LoggedRun[], recording: Recording): void;
}

const BATCH_SIZE = 10_000;

/** Past this many distinct hooks, the rest that are not in the inventory count as one. */
const MAX_DISTINCT = 10_000;

/** The transcript may be written a moment after the debug log's last line. */
const CLOCK_SLACK_MS = 2000;

/** A cut of a long string keeps all of it alive. */
const detached = (text: string): string => JSON.parse(JSON.stringify(text));

/** Returns a function that gives the one `RanHook` for all runs of a hook. */
function describer(ran: Map<string, RanHook>, hooks: readonly Hook[]) {
  const find = hookFinder(hooks);
  return (run: Run): RanHook => {
    const hook = find(run);
    const isOverflow = !hook && ran.size >= MAX_DISTINCT;
    const command = isOverflow ? "(other commands)" : run.command;
    const key = hook ? hook.id : `${run.event} ${command}`;
    let described = ran.get(key);
    if (!described) {
      described = hook
        ? {
          id: hook.id,
          event: hook.event,
          command: actionText(asObject(maskValue(hook.handler))),
          source: sourceOf(hook),
        }
        : {
          event: detached(run.event),
          command: maskText(detached(command)),
          plugin: run.plugin ? detached(run.plugin) : undefined,
        };
      ran.set(key, described);
    }
    return described;
  };
}

/** The runs of one session, with those that both of its records hold counted once. */
function* runsOf(
  session: Session,
  recording: Recording,
  report: SessionReport,
  tally: Tally,
  describe: (run: Run) => RanHook,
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

/** Reads what the client has recorded of its hooks, and joins each run to the inventory. */
export async function readHistory(session: Session, options: HistoryOptions): Promise<History> {
  const { since = -Infinity, failed, onProgress, onRuns } = options;
  const here = await takeInventory(session);
  const known = new Map<string, RanHook>();
  const ran = new Set<RanHook>();
  const sessions: SessionReport[] = [];
  let joined = { folder: session.cwd, describe: describer(known, here.hooks) };
  for (const recording of selectRecordings(here.session, options)) {
    const { id, folder: recorded } = recording;
    const folder = recorded && isFolder(session.host, recorded) ? recorded : session.cwd;
    if (folder !== joined.folder) {
      const { hooks } = await takeInventory({ ...session, cwd: folder });
      joined = { folder, describe: describer(known, hooks) };
    }
    const report: SessionReport = {
      id,
      folder: recorded,
      complete: false,
      runs: 0,
      skippedLines: 0,
      files: [],
    };
    const tally = { skipped: 0, onProgress };
    let batch: LoggedRun[] = [];
    const flush = () => {
      onRuns(batch.sort((a, b) => a.time - b.time), recording);
      batch = [];
    };
    for (const { run, hook } of runsOf(here.session, recording, report, tally, joined.describe)) {
      const { time, subject, outcome, exitCode, durationMs } = run;
      if (time < since) continue;
      ran.add(hook);
      report.runs++;
      if (failed && !isFailure(outcome)) continue;
      batch.push({
        time,
        tool: subject && isToolEvent(run.event) ? detached(subject) : undefined,
        hook,
        outcome,
        exitCode,
        durationMs,
      });
      if (batch.length === BATCH_SIZE) flush();
    }
    flush();
    sessions.push({ ...report, skippedLines: tally.skipped });
  }
  return { sessions, ran: [...ran], declaredByProject: summaryOf(here.hooks).declaredByProject };
}
