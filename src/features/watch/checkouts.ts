/** What the watch makes of branches and worktrees. */

import { below, child } from "../../host/paths.ts";
import { fingerprint } from "../../text/hash.ts";
import { viewKeys, type WatchedHook } from "../../state/watch.ts";
import type { Meeting } from "./meetings.ts";
import type { WatchRecord } from "./record.ts";
import type { Sight } from "./sources.ts";

export const MOST_STATES = 200;

/** Stands for a source's hooks and which of them run. It is the same in each worktree. */
export function stateOf(
  { now: { scope, name } }: Meeting,
  hooks: readonly WatchedHook[],
  isStopped: (hook: WatchedHook) => boolean,
): string {
  const states = hooks.map((hook) => `${hook.traits.id} ${isStopped(hook)}`).sort();
  return fingerprint(JSON.stringify([scope, name, states]));
}

/** Starts a new worktree's record as a copy of that of the same folder in the main checkout. */
export function adoptMainCheckout({ inventory, sources: sighted }: Sight, record: WatchRecord) {
  const { session, repository } = inventory;
  const key = viewKeys(session).own;
  if (!repository || record.views.has(key)) return;
  const { top, main } = repository;
  const inside = below(session.host.platform, top, session.cwd);
  const view = record.views.get(
    viewKeys({ ...session, cwd: inside ? child(main, inside) : main }).own,
  );
  if (!view) return;
  const moved = (text: string) =>
    text.replaceAll(`${main}/`, () => `${top}/`).replaceAll(`"${main}"`, () => `"${top}"`);
  const sources: Record<string, string> = {};
  for (const [identity, oldKey] of Object.entries(view.sources)) {
    const source = record.sources.get(oldKey);
    // A worktree reads the main checkout's local settings, and may borrow its skills.
    if (sighted.get(identity)?.key === oldKey || source?.scope === "local") {
      sources[identity] = oldKey;
    } else if (source) {
      sources[moved(identity)] = moved(oldKey);
      if (record.sources.has(moved(oldKey))) continue;
      const hooks = source.hooks.map((hook) => ({ ...hook, file: moved(hook.file) }));
      record.sources.set(moved(oldKey), { ...source, hooks, told: undefined, vanished: [] });
    }
  }
  record.views.set(key, { ...view, sources, latest: undefined });
}
