import { isFolder } from "../../host/files.ts";
import { isToolEvent, namedEvent } from "../../client/events.ts";
import { namesOfTool } from "../../client/tools.ts";
import { hooksByFolder } from "../../inventory/folder_sources.ts";
import { takeInventory } from "../../inventory/inventory.ts";
import type { Machine } from "../../inventory/machine.ts";
import type { Hook, Occurrence } from "../../inventory/model.ts";
import { summaryOf } from "../../inventory/report.ts";
import { shellContextOf } from "../../inventory/shell_context.ts";
import { ExitCauses } from "./exit_causes.ts";
import { LoopWatch, type StopLoop } from "./loops.ts";
import { causeSeenFrom } from "./path_gap.ts";
import { describer, type RanHook } from "./ran_hooks.ts";
import type { Sighting } from "./recent_runs.ts";
import { isFailure } from "./run.ts";
import type { LoggedRun } from "./run_report.ts";
import { type LoggedSession, runsOf } from "./session_runs.ts";
import { type Recording, type Selection, selectRecordings } from "./sessions.ts";
import { unseenAmong } from "./unseen.ts";

export interface History {
  sessions: LoggedSession[];
  /** The distinct hooks that ran, whether or not `failed` hid their runs. */
  ran: RanHook[];
  /** The hooks that may have run in a session whose record is partial, and left no trace. */
  unseen(): RanHook[];
  declaredByProject: number;
  loops: StopLoop[];
}

export interface HistoryOptions extends Selection {
  failed?: boolean;
  verbose?: boolean;
  occurrence?: Occurrence;
  onProgress?: (bytes: number) => void;
  /** Hears the runs in batches, each in order of time, so that no history is ever held whole. */
  onRuns(runs: LoggedRun[], recording: Recording): void;
}

const BATCH_SIZE = 10_000;

/** As in `list`, a value with no event names a tool, and an event with no matcher ignores it. */
function isPartOf({ event, value }: Occurrence, { hook, subject }: Sighting): boolean {
  if (event ? event !== hook.event : !isToolEvent(namedEvent(hook.event))) return false;
  if (value === undefined || subject === undefined) return true;
  return subject === value ||
    (isToolEvent(namedEvent(hook.event)) && namesOfTool(subject).includes(value));
}

/** Reads what the client has recorded of its hooks, and joins each run to the inventory. */
export async function readHistory(machine: Machine, options: HistoryOptions): Promise<History> {
  const { session } = machine;
  const { since = -Infinity, failed, verbose = false, occurrence, onProgress, onRuns } = options;
  const here = await takeInventory(session);
  const shell = shellContextOf(here);
  const known = new Map<string, RanHook>();
  const ran = new Set<RanHook>();
  const sessions: LoggedSession[] = [];
  const loops: StopLoop[] = [];
  const hooksIn = hooksByFolder(machine);
  const folderWith = (hooks: readonly Hook[]) => ({
    hooks,
    describe: describer(known, hooks),
    causes: new ExitCauses(here, hooks),
  });
  const folders = new Map([[session.cwd, folderWith(here.hooks)]]);
  const inPartialSessions = new Set<readonly Hook[]>();
  for (const recording of selectRecordings(here.session, options)) {
    const { id, folder: recorded } = recording;
    const folder = recorded && isFolder(session.host, recorded) ? recorded : session.cwd;
    const found = folders.get(folder) ?? folderWith(await hooksIn(folder));
    folders.set(folder, found);
    const { hooks, describe, causes } = found;
    const report: LoggedSession = {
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
    const watch = new LoopWatch(id);
    const reader = { tally, describe, keepsStderr: verbose };
    for (const run of runsOf(here.session, recording, report, reader)) {
      const { time, hook, subject, exitCode, durationMs } = run;
      if (time < since || (occurrence && !isPartOf(occurrence, run))) continue;
      ran.add(hook);
      report.runs++;
      const { outcome, stderr, sentChars } = run.upshot;
      if (causes.needsCodeOf(run)) await causes.readCodeOf(run);
      const problem = causes.problemOf(run);
      const looping = watch.add(run);
      const cause = problem ? causeSeenFrom(shell, problem) : looping;
      const logged = {
        time,
        tool: isToolEvent(namedEvent(hook.event)) ? subject : undefined,
        hook,
        outcome,
        exitCode,
        durationMs,
        cause: cause?.message,
        causeCode: cause?.code,
        remedy: cause?.remedy,
        stderr,
        sentChars,
      };
      if (failed && !isFailure(logged)) continue;
      batch.push(logged);
      if (batch.length === BATCH_SIZE) flush();
    }
    flush();
    if (!report.complete) inPartialSessions.add(hooks);
    loops.push(...watch.loops());
    sessions.push({ ...report, skippedLines: tally.skipped });
  }
  const { declaredByProject } = summaryOf(here.hooks);
  const unseen = () => unseenAmong([...inPartialSessions].flat(), ran, occurrence);
  return { sessions, ran: [...ran], unseen, declaredByProject, loops };
}
