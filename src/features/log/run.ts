import { type NamedEvent, namedEvent } from "../../client/events.ts";
import { type FullProblem, STATED_PROBLEMS } from "../../client/protocol/problems.ts";
import type { Outcome } from "../../client/protocol/result.ts";

/** What one record of the client holds of one invocation of a hook. */
export interface Run {
  /** When it ended, in milliseconds since 1970. */
  time: number;
  event: NamedEvent;
  /** What the matcher was tested against: the tool, or the start source. */
  subject?: string;
  /**
   * As the client spells it. A transcript puts the hook's `statusMessage` here, if it has one.
   * Absent when the record does not say which hook it was.
   */
  command?: string;
  /**
   * The plugin's id; "" when the record says that it is no plugin's; undefined when it is silent.
   */
  plugin?: string;
  /** What the record calls it, where it says more than an exit code. */
  stated?: Outcome;
  /** A cause that the record gives in place of the output. */
  problem?: FullProblem;
  exitCode?: number;
  durationMs?: number;
  timeoutMs?: number;
  stdout?: string;
  stderr?: string;
  /** The reason of a block that came as JSON, where the record has no output. */
  reason?: string;
  isHeldOpen?: boolean;
  blocksOnFailure?: boolean;
  /** In a transcript, names the firing of the event that it was part of. */
  occurrenceId?: string;
  /** The client's name for a run in the background, whose result is recorded later. */
  processId?: string;
  /** It adds to what an earlier line of the same record has said of this run. */
  isSequel?: boolean;
}

/** What reading one session's files has come across besides runs. */
export interface Tally {
  /** Lines that were cut off or not understood. */
  skipped: number;
  onProgress?: (bytes: number) => void;
}

/** A block counts: a deliberate one and an interpreter that cannot find its script look alike. */
export function isFailure({ outcome, cause }: { outcome: Outcome; cause?: string }): boolean {
  return outcome === "failed" || outcome === "timeout" || outcome === "blocked" || !!cause;
}

/** Whether the client gave up before the hook's process began. */
export function isUnstarted({ problem }: Pick<Run, "problem">): boolean {
  const { unstarted, pluginGone } = STATED_PROBLEMS;
  return problem?.code === unstarted.code || problem?.code === pluginGone.code;
}

/** Splits a name such as `PreToolUse:Bash`. */
export function splitHookName(name: string): Pick<Run, "event" | "subject"> {
  const colon = name.indexOf(":");
  return colon < 0
    ? { event: namedEvent(name) }
    : { event: namedEvent(name.slice(0, colon)), subject: name.slice(colon + 1) };
}

/** Copies text that is kept for long, since a cut of a long line keeps all of that line alive. */
export function detached(text: string): string {
  return JSON.parse(JSON.stringify(text));
}

/** How the client names an `mcp_tool` hook. Of one whose server is absent, it gives only the server. */
export function toolOn(server: unknown, tool: unknown = ""): string {
  return `${server}/${tool}`;
}
