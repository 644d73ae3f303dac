import type { JsonObject } from "../../text/json.ts";
import type { Effect } from "../../client/protocol/effect.ts";
import type { Problem } from "../../client/protocol/problems.ts";
import type { Outcome } from "../../client/protocol/result.ts";
import type { ListRequest } from "../../inventory/occurrence.ts";
import type { HookReport } from "../../inventory/report.ts";

/** The action is refused, the user would be asked, or the action goes ahead. */
export type Verdict = "block" | "ask" | "pass";

/** Why an answer is not known, or an expectation is not met. */
export interface Cause {
  /** A stable name for its kind. */
  code: string;
  /** The sentence for the user. */
  message: string;
  /** The id of the hook that it is about, if it is about one. */
  hook?: string;
}

/** Options of `try`. */
export interface TryRequest extends ListRequest {
  /** The hooks to run, each by its id or name. By default, all that would fire for `event`. */
  ids?: readonly string[];
  /** Fields that replace those of the sample payload. */
  input?: JsonObject;
  /** Makes `passed` say whether hooks that work surely bring about this verdict. */
  expect?: Verdict;
  /** Runs the folder's own hooks and files although the client does not trust it. */
  trust?: boolean;
  /** Shows how each hook would be started, and runs nothing. */
  dryRun?: boolean;
  /** Ends the hooks, and all that they have started, when it is aborted. */
  signal?: AbortSignal;
}

/** A hook that `try` has looked at. */
export interface TriedHook {
  /** Its id. */
  hook: string;
  /** As `list` names it. */
  name: string;
  /** What it does, masked. */
  action: string;
  /** Where it is declared. */
  source: HookReport["source"];
}

/** One run of a hook. */
export interface TriedRun extends TriedHook {
  /** How it ended, in the words of `log`. */
  outcome: Outcome;
  /** Absent when it did not start, or did not exit by itself. */
  exitCode?: number;
  /** From its start to its exit. */
  durationMs: number;
  /** The start of what it printed, masked. */
  stdout: string;
  /** The same. */
  stderr: string;
  /** It failed, timed out or lost output, even if that ends in a block. */
  broke: boolean;
  /** What kept it from doing what it seems meant to. */
  problems: Problem[];
}

/** A hook that was not run. */
export interface UntriedHook extends TriedHook {
  /** `refused` fails the command. `not-triggered` is by its matcher, its `if` or a deny rule. */
  code: "refused" | "not-a-command" | "not-triggered" | "not-invoked";
  /** Why, and what to do about it. */
  message: string;
}

/** How a hook would be started. */
export interface PlannedRun extends TriedHook {
  /** The program and its arguments, masked. Empty when the client would refuse to start it. */
  command: string[];
  /** Why the client would refuse to start it. */
  refusal?: string;
  /** Its working folder. */
  folder: string;
  /** What is added to the environment, masked. */
  variables: Record<string, string>;
  /** When it would be cancelled. */
  timeoutSeconds: number;
}

/** What the client would do on one occurrence. */
export interface TryReport {
  /** The version of this shape. */
  schema: 1;
  /** Nothing was run. */
  dryRun: boolean;
  /** The event that was tried. */
  event: string;
  /** The tool, source or agent type that matchers saw. */
  match?: string;
  /** The effect in one sentence. */
  verdict: string;
  /** The verdict in one word. Absent in a dry run. */
  answer?: Verdict | "unknown";
  /** Why the client may do something else than `effect` says. */
  unknown: Cause[];
  /** What a headless session would make of the results, masked. Absent in a dry run. */
  effect?: Effect;
  /** In the order in which the hooks are declared. */
  runs: TriedRun[];
  /** In a dry run, what would be run. */
  planned?: PlannedRun[];
  /** The hooks that were left out, and why. */
  notTried: UntriedHook[];
  /** What each hook got on stdin, masked. */
  payload: JsonObject;
  /** What bears on the whole answer. */
  notes: string[];
  /** The expectation is met; or, with no `expect`, no hook was refused or broke. */
  passed: boolean;
}
