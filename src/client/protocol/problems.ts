import type { JsonObject } from "../../text/json.ts";
import { defaultTimeout, type NamedEvent } from "../events.ts";
import { breakageIn } from "./breakages.ts";
import { resultRule } from "./event_rules.ts";
import { outputProblems } from "./output_problems.ts";
import { type Finished, isDistrusted, readResult, type Result, type Speaker } from "./result.ts";
import { END_WAIT_VARIABLE, timeoutOf } from "./start.ts";

/** Something that kept one run of a hook from doing what its author meant. */
export interface Problem {
  /** A stable name for its kind. */
  code: string;
  /** What happened, in hookwarden's own words. */
  message: string;
  /** What to do about it. */
  remedy: string;
}

/** A problem with what only some reports may show. */
export interface FullProblem extends Problem {
  /** The hook neither failed nor lost anything that was surely meant for the client. */
  isMinor?: true;
  /** A name from the hook's own output, such as that of a missing program. */
  name?: string;
  /** The program, file or module that it could not find or start, as its stderr spells it. */
  lacking?: string;
  /** The output as it was probably meant. */
  corrected?: JsonObject;
}

/** The causes that need no output to be told: the client's records state them outright. */
export const STATED_PROBLEMS = {
  unstarted: {
    code: "unstarted",
    message: "The client could not start it",
    remedy: "Check that its program exists, is executable and has a #! line.",
  },
  refused: {
    code: "unstarted",
    message: "The client would not start it, because of a placeholder that it cannot fill",
    remedy: "`hookwarden doctor` names the placeholder.",
  },
  pluginGone: {
    code: "plugin-replaced",
    message: "Its plugin was updated or removed in mid-session, and the session still looks in " +
      "the old folder",
    remedy: "Restart each session that was open then.",
  },
  rejected: {
    code: "invalid-output",
    message: "The client rejected its output",
    remedy: "`hookwarden try` shows what is wrong with it.",
  },
  heldOpen: {
    code: "output-held-open",
    message: "A background child kept stdout open, so the client distrusts the output",
    remedy: "Start the child with >/dev/null 2>&1.",
  },
  onFailure: {
    code: "failed",
    message: 'It failed, and "onFailure" made that a block',
    remedy: "`hookwarden try` shows why it fails.",
  },
  timeout: {
    code: "timeout",
    message: "Cancelled at its timeout, and its output was discarded",
    remedy: 'Make it quicker, or raise its "timeout".',
  },
  sessionEnded: {
    code: "timeout",
    message: "Cancelled when the client stopped waiting, which at the end of a session is after " +
      `${defaultTimeout("SessionEnd")} s by default`,
    remedy: `Make it quicker, or set ${END_WAIT_VARIABLE}. A hook's own timeout lengthens that ` +
      "wait only in settings, not in a plugin.",
  },
  serverAbsent: {
    code: "server-not-connected",
    message: "Its MCP server was not connected",
    remedy: "Check the server's name, and see `claude mcp list`.",
  },
  badAnswer: {
    code: "invalid-answer",
    message: "The model's answer to its prompt was not the JSON that the client asks for",
    remedy: "Let the prompt state a condition, and ask for no format of its own.",
  },
  cancelled: {
    code: "cancelled",
    message: "It was cut off, by its timeout or by the end of the turn",
    remedy: "Make it quicker, if it must finish.",
  },
  failed: {
    code: "failed",
    message: "The client counted it as failed",
    remedy: "`hookwarden log --verbose` shows the error, if one was recorded.",
  },
} as const satisfies Record<string, Problem>;

function exitProblem(
  { event, handler }: Speaker,
  finished: Finished,
  result: Result,
): FullProblem | undefined {
  const { exitCode, stderr } = finished;
  const { action, reasonTo } = resultRule(event);
  const breakage = breakageIn(finished);
  if (breakage) {
    const isAccident = exitCode === 2 && result.decision === "deny" && action;
    return isAccident
      ? { ...breakage, message: `${breakage.message}, and the exit 2 that follows is a block` }
      : breakage;
  }
  if (exitCode === 0) return undefined;
  if (exitCode === undefined) {
    return {
      code: "killed",
      message: "A signal ended it",
      remedy: "See what kills it, such as a lack of memory.",
    };
  }
  if (exitCode === 126 || exitCode === 127) {
    const [code, message] = exitCode === 126
      ? ["not-executable", "Its program could not be executed"]
      : ["program-not-found", "Its program was not found"];
    return { code, message, remedy: "Check its path, its execute bit and its #! line." };
  }
  if (exitCode === 2) {
    if (!result.isFailure || result.output.kind !== "plain") return undefined;
    return {
      code: "missing-file",
      message: "Exit 2 does not block here when stderr speaks of a missing file",
      remedy: "Restore the file, or reword the reason.",
    };
  }
  if (result.decision === "deny") {
    const isAsked = result.output.kind !== "plain" && !result.isFailure;
    if (isAsked || handler.onFailure !== "block") return undefined;
    if (result.outcome === "blocked") return STATED_PROBLEMS.onFailure;
  }
  if (event === "WorktreeCreate") {
    return {
      code: "failed",
      message: `It exited with ${exitCode}, so no worktree is made`,
      remedy: "Print the worktree's absolute path, and exit 0.",
    };
  }
  const remedy = "Exit 2, with the reason on stderr.";
  const isAwaited = !result.isBackground;
  if (isAwaited && reasonTo && action) {
    return {
      code: "exit-does-not-block",
      message: `Exit ${exitCode} does not block; exit 2 does`,
      remedy,
    };
  }
  return isAwaited && reasonTo === "model" && (stderr || finished.stdout)
    ? {
      code: "exit-does-not-block",
      message: `Exit ${exitCode} tells the model nothing; exit 2 does`,
      remedy,
    }
    : { code: "failed", message: `It exited with ${exitCode}`, remedy: "Exit 0 when all is well." };
}

export function ignoredBlock(event: NamedEvent): Problem {
  return event === "PermissionRequest"
    ? {
      code: "cannot-block",
      message: "PermissionRequest ignores exit 2 and a top-level decision",
      remedy: 'Print "decision": {"behavior": "deny"} inside hookSpecificOutput.',
    }
    : {
      code: "cannot-block",
      message: `Nothing can be blocked on ${event}`,
      remedy: "Exit 0, or move the hook to an event that can block.",
    };
}

function blockProblem(
  speaker: Speaker,
  finished: Finished,
  result: Result,
): FullProblem | undefined {
  const { event } = speaker;
  if (result.isBackground) {
    const isDenial = readResult({ event, handler: {} }, {
      ...finished,
      stdout: finished.stdout.replace(/^.*"async".*/, ""),
    }).decision === "deny";
    return !isDenial || !resultRule(event).action ? undefined : {
      code: "async-cannot-block",
      message: "An async hook cannot block",
      remedy: 'Remove "async", so that the client waits for it.',
    };
  }
  if (isDistrusted(speaker, finished, result.output)) return STATED_PROBLEMS.heldOpen;
  return result.isBlockIgnored ? ignoredBlock(event) : undefined;
}

/** What can be said of a timeout without the number of seconds. */
export function statedTimeout(event: NamedEvent): Problem {
  return event === "SessionEnd" ? STATED_PROBLEMS.sessionEnded : STATED_PROBLEMS.timeout;
}

function timeoutProblem(speaker: Speaker): Problem {
  const message = `Cancelled after ${timeoutOf(speaker)} s, and its output was discarded`;
  return { ...statedTimeout(speaker.event), message };
}

/** What went wrong in one run, the cause first. A run that was cut short has no output to judge. */
export function problemsOf(
  speaker: Speaker,
  finished: Finished,
  result: Result = readResult(speaker, finished),
): FullProblem[] {
  if (finished.cutShort === "timeout") return [timeoutProblem(speaker)];
  if (finished.cutShort) return [];
  const exit = exitProblem(speaker, finished, result);
  const isBroken = exit && exit.code !== "exit-does-not-block";
  const block = isBroken ? undefined : blockProblem(speaker, finished, result);
  const isMoot = result.isBackground || (isBroken && result.output.kind === "plain");
  return [exit, block, ...isMoot ? [] : outputProblems(speaker.event, finished, result)]
    .filter((problem) => problem !== undefined);
}
