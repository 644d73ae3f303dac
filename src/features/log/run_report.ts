import type { Outcome } from "../../client/protocol/result.ts";
import type { RanHook } from "./ran_hooks.ts";

/** What is known of one run, beside its hook and its time. */
export interface RunDetails {
  /** On a tool event, the tool. */
  tool?: string;
  /** How it ended. */
  outcome: Outcome;
  /** Where the client recorded one. */
  exitCode?: number;
  /** Where the client recorded one. */
  durationMs?: number;
  /** Why it did not do its job, in words that quote nothing from the hook. */
  cause?: string;
  /** A stable name for the kind of cause. */
  causeCode?: string;
  /** What to do about the cause. */
  remedy?: string;
  /** With `verbose`, the start of its stderr, masked. */
  stderr?: string;
}

export interface LoggedRun extends RunDetails {
  time: number;
  hook: RanHook;
  sentChars?: number;
}

/** One run of a hook. It holds no prompt or input, and no output unless `verbose` asks. */
export interface RunReport extends RanHook, RunDetails {
  /** When it ended, in ISO 8601. */
  time: string;
  /** The session's id. */
  session: string;
}

const MINUTE_MS = 60_000;

/** Returns a function that spells times in ISO 8601. Spelling each whole would be most of its cost. */
function timeSpeller(): (time: number) => string {
  let [minute, lead] = [NaN, ""];
  return (time) => {
    if (!(time >= minute && time < minute + MINUTE_MS)) {
      minute = Math.floor(time / MINUTE_MS) * MINUTE_MS;
      lead = new Date(minute).toISOString().slice(0, -"00.000Z".length);
    }
    const digits = String(time - minute).padStart(5, "0");
    return `${lead}${digits.slice(0, 2)}.${digits.slice(2)}Z`;
  };
}

/** Each field is named, since spreading them takes several times as long. */
export function runReports(runs: readonly LoggedRun[], session: string): RunReport[] {
  const spell = timeSpeller();
  return runs.map((run) => ({
    time: spell(run.time),
    session,
    id: run.hook.id,
    name: run.hook.name,
    event: run.hook.event,
    command: run.hook.command,
    source: run.hook.source,
    plugin: run.hook.plugin,
    tool: run.tool,
    outcome: run.outcome,
    exitCode: run.exitCode,
    durationMs: run.durationMs,
    cause: run.cause,
    causeCode: run.causeCode,
    remedy: run.remedy,
    stderr: run.stderr,
  }));
}
