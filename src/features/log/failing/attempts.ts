/** Every time that a hook was run in a session, whether or not that left a record. */

import { withSlashes } from "../../../host/paths.ts";
import { asText } from "../../../text/json.ts";
import { isAmong } from "../../../client/events.ts";
import { actionText } from "../../../client/handlers.ts";
import { matches, parseMatcher } from "../../../client/matchers.ts";
import type { FullProblem } from "../../../client/protocol/problems.ts";
import type { Session } from "../../../client/session.ts";
import { ruleHolds } from "../../../shell/permission_rules.ts";
import type { Hook } from "../../../inventory/model.ts";
import { isUnstarted, type Run } from "../run.ts";
import { runsOnLines } from "../transcript.ts";
import { upshotOf } from "../upshot.ts";
import type { Excerpt } from "./excerpts.ts";
import { type Conversation, conversationIn, type Firing, OPENING_EVENTS } from "./firings.ts";

export interface Failure {
  problem: FullProblem;
  run: Run;
}

export interface Attempt {
  time: number;
  /** Absent when the hook did its job, or may have. */
  failure?: Failure;
}

/** Consecutive lines of a transcript. */
export interface Passage {
  lines: string[];
  runs: Run[];
  isFromStart: boolean;
  /** Whether a firing here is followed by all its runs, so that one with none was a success. */
  covers(firing: Pick<Firing, "event">): boolean;
}

export function passagesOf({ head, tail }: Excerpt): Passage[] {
  const passage = (text: string, isFromStart: boolean, covers: Passage["covers"]) => {
    const lines = text.split("\n");
    const runs = [...runsOnLines(lines, { skipped: 0 })].filter(covers);
    return { lines, runs, isFromStart, covers };
  };
  const end = passage(tail, head === undefined, () => true);
  return head === undefined
    ? [end]
    : [passage(head, true, ({ event }) => isAmong(OPENING_EVENTS, event)), end];
}

export function conversationOf(passages: readonly Passage[]): Conversation {
  const parts = passages.map(({ lines, runs, isFromStart, covers }) => {
    const { firings, reloads } = conversationIn(lines, runs, isFromStart);
    return { firings: firings.filter(covers), reloads };
  });
  return {
    firings: parts.flatMap(({ firings }) => firings).sort((a, b) => a.time - b.time),
    reloads: parts.flatMap(({ reloads }) => reloads),
  };
}

/** The causes of a block that nobody meant, such as the exit 2 of an interpreter with no script. */
const ACCIDENT =
  /^(missing-file|program-not-found|not-executable|syntax-error|crlf|invalid-output|output-held-open)$/;

export function failureOf(run: Run): Failure | undefined {
  const { outcome, problem } = upshotOf(run, false);
  if (!problem) return undefined;
  const hasFailed = outcome === "blocked"
    ? run.blocksOnFailure || ACCIDENT.test(problem.code)
    : outcome === "failed" || outcome === "timeout";
  return hasFailed ? { problem, run } : undefined;
}

/**
 * The hooks that made a run, among those that its record fits. Two plugins can spell their commands
 * alike, and then only a path in the error tells them apart.
 */
export function makersOf({ stderr }: Run, candidates: readonly Hook[]): readonly Hook[] {
  const programs = new Set(candidates.map(({ set, handler }) => set.root + actionText(handler)));
  return programs.size === 1
    ? candidates
    : candidates.filter(({ set: { root } }) => root && stderr?.includes(`${root}/`));
}

/** Returns a test of whether the hook, as it is today, fires there. When in doubt, it does. */
function firesOn({ host, cwd, home }: Session, { event, matcher, handler }: Hook) {
  const parsed = parseMatcher(event, matcher);
  const rule = asText(handler.if);
  return ({ event: fired, subject, call }: Firing): boolean => {
    if (fired !== event || subject === undefined) return fired === event;
    if (matches(event, parsed, subject) === false) return false;
    if (!rule || !call) return true;
    const folder = withSlashes(host.platform, call.cwd ?? cwd);
    return ruleHolds(rule, { tool: subject, input: call.input, cwd: folder, home }) !== false;
  };
}

/** The firing that a run was part of. Only a tool's call has an id that both records hold. */
function firingOf(run: Run, unanswered: readonly Firing[]): Firing | undefined {
  return unanswered.findLast(({ time, subject, call }) =>
    call && run.occurrenceId
      ? call.id === run.occurrenceId
      : time <= run.time && (!subject || !run.subject || subject === run.subject)
  );
}

/** `runs` are the hook's own in one session. */
export function attemptsOf(
  session: Session,
  hook: Hook,
  runs: readonly Run[],
  { firings, reloads }: Conversation,
): Attempt[] {
  const fires = firesOn(session, hook);
  const unanswered = firings.filter(({ event }) => event === hook.event);
  // The end of a session cuts an async hook off, so its last result may be missing.
  const end = hook.handler.async ? firings.at(-1)?.time ?? Infinity : Infinity;
  const recorded: Attempt[] = [];
  const silent: number[] = [];
  for (const run of runs.toSorted((a, b) => a.time - b.time)) {
    const firing = firingOf(run, unanswered);
    if (firing) unanswered.splice(unanswered.indexOf(firing), 1);
    if (!fires(firing ?? run) || run.stated === "cancelled") continue;
    if (run.stated === "unknown") silent.push(run.time);
    else recorded.push({ time: run.time, failure: failureOf(run) });
  }
  silent.push(
    ...unanswered.filter((one) => one.time < end && fires(one)).map(({ time }) => time),
  );
  const unrecorded = silent.map((time) => {
    const { failure, time: then = time } = recorded.findLast((one) => one.time < time) ?? {};
    // The client records once that it cannot start a hook, and is silent when it tries again.
    const isRepeat = failure && isUnstarted(failure) &&
      !reloads.some((reload) => reload > then && reload <= time);
    return { time, failure: isRepeat ? failure : undefined };
  });
  return [...recorded, ...unrecorded];
}
