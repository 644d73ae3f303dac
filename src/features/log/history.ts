import { isFolder } from "../../host/files.ts";
import { isToolEvent } from "../../client/events.ts";
import type { Session } from "../../client/session.ts";
import { takeInventory } from "../../inventory/inventory.ts";
import { summaryOf } from "../../inventory/report.ts";
import { describer, type RanHook } from "./ran_hooks.ts";
import { detached, isFailure, type Outcome } from "./run.ts";
import { runsOf, type SessionReport } from "./session_runs.ts";
import { type Recording, type Selection, selectRecordings } from "./sessions.ts";

export interface LoggedRun {
  time: number;
  tool?: string;
  hook: RanHook;
  outcome: Outcome;
  exitCode?: number;
  durationMs?: number;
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
