import { attempt } from "../../../host/errors.ts";
import { kept } from "../../../host/kept.ts";
import { samePath } from "../../../host/paths.ts";
import { isAmong } from "../../../client/events.ts";
import { STATED_PROBLEMS } from "../../../client/protocol/problems.ts";
import { sessionStart } from "../../../client/transcripts.ts";
import type { Inventory } from "../../../inventory/inventory.ts";
import { type Hook, isLive } from "../../../inventory/model.ts";
import { candidateFinder } from "../join.ts";
import type { Run } from "../run.ts";
import {
  type Attempt,
  attemptsOf,
  conversationOf,
  type Failure,
  failureOf,
  makersOf,
  passagesOf,
} from "./attempts.ts";
import { codeChangedAt, editTimes, installedAt, isCured } from "./changes.ts";
import type { SessionExcerpts } from "./excerpts.ts";
import { type Conversation, COUNTED_EVENTS } from "./firings.ts";

/** Fewer could be chance. */
const LEAST_FAILURES = 3;

/** A hook's failures since it last changed, with no success among or after them. */
export interface Streak {
  hook: Hook;
  count: number;
  latest: Failure;
  /** The id of the session that has the latest. */
  session: string;
}

interface ReadSession {
  id: string;
  started: number;
  runs: Map<Hook, Run[]>;
  /** Parsing it is most of the work, and only a hook that has failed needs it. */
  conversation(): Conversation;
}

function readSessions(
  { session, hooks }: Inventory,
  all: readonly SessionExcerpts[],
): ReadSession[] {
  const { host, cwd } = session;
  const candidatesFor = candidateFinder(hooks);
  return all.flatMap(({ id, transcript, excerpts }) => {
    const start = attempt(() => sessionStart(host, transcript));
    if (!start || !samePath(host.platform, start.cwd, cwd)) return [];
    const passages = excerpts.flatMap(passagesOf);
    const runs = new Map<Hook, Run[]>();
    for (const run of passages.flatMap((one) => one.runs)) {
      for (const hook of makersOf(run, candidatesFor(run))) kept(runs, hook, () => []).push(run);
    }
    let read: Conversation | undefined;
    return { id, started: start.time, runs, conversation: () => read ??= conversationOf(passages) };
  });
}

function isPluginGone({ failure }: Attempt): boolean {
  return failure?.problem.code === STATED_PROBLEMS.pluginGone.code;
}

/** The attempts that were made with the hook's code as it is now, in order of time. */
function currentAttempts(inventory: Inventory, hook: Hook, sessions: readonly ReadSession[]) {
  const installed = installedAt(inventory, hook);
  const changed = Math.max(installed, codeChangedAt(inventory, hook));
  return sessions.flatMap(({ id, started, runs, conversation }) => {
    // A session goes on with the version of a plugin that it loaded.
    const loads = [started, ...conversation().reloads];
    const hasNewVersion = ({ time }: Attempt) =>
      installed === 0 || loads.some((at) => at >= installed && at <= time);
    return attemptsOf(inventory.session, hook, runs.get(hook) ?? [], conversation())
      .filter((one) => one.time >= changed && (isPluginGone(one) || hasNewVersion(one)))
      .map((one) => ({ ...one, session: id }));
  }).sort((a, b) => a.time - b.time);
}

function streakOf(inventory: Inventory, hook: Hook, sessions: readonly ReadSession[]): Streak[] {
  const attempts = currentAttempts(inventory, hook, sessions);
  const lastSuccess = attempts.findLast(({ failure }) => !failure)?.time;
  // A plugin's files may keep their dates through an update, which then shows only as this failure.
  const changes = [...editTimes(inventory, hook), attempts.find(isPluginGone)?.time ?? Infinity];
  const since = lastSuccess === undefined
    ? -Infinity
    : Math.min(...changes.filter((time) => time > lastSuccess));
  const failures = attempts.filter(({ time }) => time >= since);
  const { failure: latest, session = "" } = failures.at(-1) ?? {};
  return latest && failures.length >= LEAST_FAILURES && !isCured(inventory, hook, latest)
    ? [{ hook, count: failures.length, latest, session }]
    : [];
}

/** Those of `hooks` that keep failing in these sessions. */
export function streaksIn(
  inventory: Inventory,
  hooks: readonly Hook[],
  excerpts: readonly SessionExcerpts[],
): Streak[] {
  const sessions = readSessions(inventory, excerpts);
  return hooks.filter((hook) =>
    isLive(hook) && isAmong(COUNTED_EVENTS, hook.event) &&
    sessions.some(({ runs }) => runs.get(hook)?.some(failureOf))
  ).flatMap((hook) => streakOf(inventory, hook, sessions));
}
