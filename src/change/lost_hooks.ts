/** The settings hooks that the watch has seen and that are gone, by no change of hookwarden's. */

import { statOf } from "../host/files.ts";
import type { JsonObject } from "../text/json.ts";
import { actionKey, copyKey } from "../client/handlers.ts";
import { branchAt } from "../client/repository.ts";
import type { Session } from "../client/session.ts";
import { shortHash } from "../text/hash.ts";
import { isUnread } from "../inventory/model.ts";
import { resolveHooks } from "../inventory/resolve.ts";
import { readSettings } from "../inventory/settings.ts";
import { predecessors, traitsOf } from "../inventory/succession.ts";
import { readStore } from "../state/store.ts";
import {
  byTraits,
  KEPT_MS,
  type VanishedHook,
  viewKeys,
  VIEWS,
  WATCHED,
  type WatchedHook,
  type WatchedSource,
} from "../state/watch.ts";
import type { Change, HandlerRef } from "./change.ts";
import { isReadable, type JournalRecord, readJournal } from "./journal.ts";

export interface LostHook extends VanishedHook {
  scope: string;
  /** A session has recorded that it went. Otherwise `time` is when its file last changed. */
  isReported: boolean;
  /** It belongs to another branch, so it is not offered here. */
  isOfOtherBranch: boolean;
}

/** The newest first. A change that cannot be read is taken for somebody else's. */
export async function readableJournal(session: Session): Promise<JournalRecord[]> {
  return (await readJournal(session).catch(() => undefined))?.filter(isReadable) ?? [];
}

function isHandlerOf(
  { traits, whole, file }: WatchedHook,
  at: HandlerRef,
  inFile: string,
): boolean {
  const { matcher } = at.group;
  // A plugin's files move with each version.
  return (!whole || (file === inFile && whole.group.matcher === matcher)) &&
    at.event === traits.event && shortHash(actionKey(at.handler)) === traits.action;
}

/** hookwarden's changes to a hook since a time, the newest first. */
function changesTo(journal: readonly JournalRecord[], hook: WatchedHook, since: number): Change[] {
  return journal.flatMap(({ time, changes }) => time >= since ? changes.toReversed() : [])
    .filter((one) => "at" in one && "handler" in one.at && isHandlerOf(hook, one.at, one.file));
}

/** The `if` that hookwarden last gave a hook, if it has done so since a time. */
export function lastSwitch(
  journal: readonly JournalRecord[],
  hook: WatchedHook,
  since: number,
): JsonObject | undefined {
  const last = changesTo(journal, hook, since)
    .find((change) => change.kind === "set" && "if" in { ...change.from, ...change.to });
  return last?.kind === "set" ? { if: last.to.if } : undefined;
}

/** Those of `gone` that can be restored, as they last were, among `all` that were seen `since`. */
export function vanishing(
  gone: readonly WatchedHook[],
  all: readonly WatchedHook[],
  journal: readonly JournalRecord[],
  since: number,
): Omit<VanishedHook, "time">[] {
  const isGone = new Set(gone);
  const handlerOf = (hook: WatchedHook) => ({
    ...hook.whole?.handler,
    ...lastSwitch(journal, hook, since),
  });
  const keyOf = (hook?: WatchedHook) => hook ? copyKey(handlerOf(hook)) : null;
  const groupOf = ({ traits, whole }: WatchedHook) => `${traits.event} ${whole?.index[0]}`;
  const groups = Map.groupBy(all, groupOf);
  return gone.flatMap((hook) => {
    if (!hook.whole) return [];
    const group = groups.get(groupOf(hook)) ?? [];
    const place = group.indexOf(hook);
    // Hooks go back in their order, so of the later ones only a survivor is sure to be there.
    const next = group.find((one, index) => index > place && !isGone.has(one)) ?? group[place + 1];
    const whole = { ...hook.whole, handler: JSON.parse(JSON.stringify(handlerOf(hook))) };
    return { ...hook, whole, neighbours: [keyOf(group[place - 1]), keyOf(next)] as const };
  });
}

/** Release 0.2.0 noted no neighbours. */
function withNeighbours({ hooks, vanished }: WatchedSource): VanishedHook[] {
  const place = ({ whole }: WatchedHook) => whole?.index[1] ?? 0;
  return vanished.map((hook) => {
    if (hook.neighbours) return hook;
    const together = vanished.filter(({ time }) => time === hook.time);
    const all = [...together, ...hooks].sort((a, b) => place(a) - place(b));
    return { ...hook, neighbours: vanishing([hook], all, [], 0)[0]?.neighbours };
  });
}

/** Every source that the watch remembers for this folder, with the branch that it was last on. */
export function rememberedSources(session: Session) {
  const [sources, views] = [readStore(session, WATCHED), readStore(session, VIEWS)];
  return Object.values(viewKeys(session)).flatMap((key) => views.get(key) ?? [])
    .flatMap(({ sources: keys, branch }) =>
      Object.values(keys).flatMap((key) => {
        const source = sources.get(key);
        return source ? { ...source, branch: source.scope === "project" ? branch : undefined } : [];
      })
    );
}

/** The latest first. A file that does not parse has lost nothing yet. */
export async function lostHooks(session: Session): Promise<LostHook[]> {
  const { host, cwd } = session;
  const sources = rememberedSources(session);
  if (sources.length === 0) return [];
  const settings = readSettings(session);
  const inFile = Map.groupBy(
    resolveHooks(settings, settings.files),
    (one) => one.set.document.file,
  );
  const broken = new Set(settings.files.filter(isUnread).map(({ document }) => document.file));
  const [journal, branch] = [await readableJournal(session), branchAt(host, cwd)];
  const lost = sources.flatMap((source) => {
    const { scope, hooks, vanished, time } = source;
    const file = [...hooks, ...vanished].find(({ whole }) => whole)?.file;
    if (!file || broken.has(file)) return [];
    const present = inFile.get(file) ?? [];
    const traits = new Map(present.map((hook) => [hook, traitsOf(hook)]));
    const followed = new Set(predecessors(byTraits(hooks), traits).values());
    const gone = hooks.filter((hook) =>
      !followed.has(hook) && changesTo(journal, hook, time)[0]?.kind !== "remove"
    );
    const changedAt = statOf(host, file)?.mtime?.getTime() ?? host.now();
    const unreported = vanishing(gone, hooks, journal, time)
      .map((hook) => ({ ...hook, time: Math.max(changedAt, time), branch: source.branch }));
    const ids = new Set(present.map(({ id }) => id));
    const reported = withNeighbours(source)
      .filter((hook) => !ids.has(hook.traits.id) && host.now() - hook.time < KEPT_MS);
    return [...unreported, ...reported].map((hook, index) => ({
      ...hook,
      scope,
      isReported: index >= unreported.length,
      isOfOtherBranch: (hook.branch ?? branch) !== branch,
    }));
  });
  return lost.sort((a, b) => b.time - a.time);
}

/** What has gone with no session to tell of it, as after a wipe that took the session hook too. */
export async function unreportedLosses(session: Session): Promise<LostHook[]> {
  return (await lostHooks(session)).filter((one) => !one.isReported && !one.isOfOtherBranch);
}
