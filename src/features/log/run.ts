import type { Outcome } from "../../client/protocol/result.ts";

/** One invocation of a hook as the client recorded it. It holds no prompt, input or output. */
export interface Run {
  /** When it ended, in milliseconds since 1970. */
  time: number;
  event: string;
  /** What the matcher was tested against: the tool, or the start source. */
  subject?: string;
  /** As the client spells it. A transcript puts the hook's `statusMessage` here, if it has one. */
  command: string;
  /**
   * The plugin's id; "" when the record says that it is no plugin's; undefined when it is silent.
   */
  plugin?: string;
  outcome: Outcome;
  exitCode?: number;
  durationMs?: number;
}

/** What reading one session's files has come across besides runs. */
export interface Tally {
  /** Lines that were cut off or not understood. */
  skipped: number;
  onProgress?: (bytes: number) => void;
}

export function outcomeOf(exitCode: number): Outcome {
  return exitCode === 0 ? "ok" : exitCode === 2 ? "blocked" : "failed";
}

/** Exit 2 counts: a deliberate block and an interpreter that cannot find its script look alike. */
export function isFailure(outcome: Outcome): boolean {
  return outcome === "failed" || outcome === "timeout" || outcome === "blocked";
}

/** Splits a name such as `PreToolUse:Bash`. */
export function splitHookName(name: string): Pick<Run, "event" | "subject"> {
  const colon = name.indexOf(":");
  return colon < 0
    ? { event: name }
    : { event: name.slice(0, colon), subject: name.slice(colon + 1) };
}

/** Copies text that is kept for long, since a cut of a long line keeps all of that line alive. */
export function detached(text: string): string {
  return JSON.parse(JSON.stringify(text));
}
