/** Puts each source that a look has read beside what the record has for it. */

import { own } from "../../text/json.ts";
import type { ViewKeys, WatchedSource } from "../../state/watch.ts";
import type { WatchRecord } from "./record.ts";
import type { Sight, SightedSource } from "./sources.ts";

/** One source as it is now, beside what this folder last had for it. */
export interface Meeting {
  identity: string;
  now: SightedSource;
  old?: WatchedSource;
  /** The view that the source belongs in. */
  view: string;
  /** When that view was last brought up to date. Undefined at the first sight of it. */
  since?: number;
}

export function meetings(sight: Sight, { sources, views }: WatchRecord, keys: ViewKeys): Meeting[] {
  const [shared, mine] = [views.get(keys.shared), views.get(keys.own)];
  const known = { ...shared?.sources, ...mine?.sources };
  return [...new Set([...sight.sources.keys(), ...Object.keys(known)])].flatMap((identity) => {
    const present = sight.sources.get(identity);
    const key = own(known, identity);
    // Another folder may have recorded a source that this one has not met, such as its git root's.
    const old = sources.get(key ?? present?.key ?? "");
    const isShared = !own(mine?.sources ?? {}, identity);
    const now = present ??
      (key && old ? { key, isShared, scope: old.scope, name: old.name, hooks: [] } : undefined);
    if (!now || sight.isUnknown(identity) || (!old && now.hooks.length === 0)) return [];
    const view = now.isShared ? keys.shared : keys.own;
    // A source that was pushed out of the record is met as if for the first time.
    const isKnown = views.has(view) && (!key || !!old);
    const isNewHere = !views.has(view) && key !== undefined && key !== now.key;
    const since = isNewHere
      ? undefined
      : old?.time ?? (isKnown ? views.get(view)?.time : undefined);
    return { identity, now, old, view, since };
  });
}

export function idsOf(hooks: readonly { id: string }[]): string {
  return hooks.map(({ id }) => id).sort().join();
}

export function hasOtherHooks({ now, old }: Meeting): boolean {
  return idsOf(now.hooks) !== idsOf(old?.hooks.map(({ traits }) => traits) ?? []);
}

export function isOutdated(meeting: Meeting, { sources }: WatchRecord): boolean {
  const { now, old } = meeting;
  return hasOtherHooks(meeting) || sources.get(now.key) !== old || old?.version !== now.version;
}
