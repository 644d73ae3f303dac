import { isFolder } from "../../host/files.ts";
import { isToolEvent } from "../../client/events.ts";
import type { Outcome } from "../../client/protocol/result.ts";
import { takeInventory } from "../../inventory/inventory.ts";
import type { Machine } from "../../inventory/machine.ts";
import { summaryOf } from "../../inventory/report.ts";
import { describer, type RanHook } from "./ran_hooks.ts";
import { detached, isFailure } from "./run.ts";
import { type LoggedSession, runsOf } from "./session_runs.ts";
import { type Recording, type Selection, selectRecordings } from "./sessions.ts";

export interface LoggedRun {
  time: number;
  tool?: string;
  hook: RanHook;
  outcome: Outcome;
  exitCode?: number;
  durationMs?: number;
}

/** One run of a hook. It holds no prompt, input or output. */
export interface RunReport extends RanHook {
  /** When it ended, in ISO 8601. */
  time: string;
  /** The session's id. */
  session: string;
  /** On a tool event, the tool. */
  tool?: string;
  /** How it ended. */
  outcome: Outcome;
  /** Where the client recorded one. */
  exitCode?: number;
  /** Where the client recorded one. */
  durationMs?: number;
}

export function runReport({ time, hook, ...rest }: LoggedRun, session: string): RunReport {
  return { time: new Date(time).toISOString(), session, ...hook, ...rest };
}

export interface History {
  sessions: LoggedSession[];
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
export async function readHistory(machine: Machine, options: HistoryOptions): Promise<History> {
  const { session } = machine;
  const { since = -Infinity, failed, onProgress, onRuns } = options;
  const here = await takeInventory(session);
  const known = new Map<string, RanHook>();
  const ran = new Set<RanHook>();
  const sessions: LoggedSession[] = [];
  const describers = new Map([[session.cwd, describer(known, here.hooks)]]);
  for (const recording of selectRecordings(here.session, options)) {
    const { id, folder: recorded } = recording;
    const folder = recorded && isFolder(session.host, recorded) ? recorded : session.cwd;
    const describe = describers.get(folder) ??
      describer(known, (await takeInventory(machine.sessionIn(folder))).hooks);
    describers.set(folder, describe);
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
    for (const { run, hook } of runsOf(here.session, recording, report, tally, describe)) {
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
