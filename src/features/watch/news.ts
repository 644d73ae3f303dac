/** Enters the sources that have changed in the record, and says what there is to tell of them. */

import { fingerprint } from "../../text/hash.ts";
import type { Machine } from "../../inventory/machine.ts";
import { type Differences, differs } from "../../state/differences.ts";
import { compareSource, watched, withOwnChanges } from "./compare.ts";
import { hasOtherHooks, idsOf, type Meeting } from "./meetings.ts";
import { noticeOf } from "./notice.ts";
import { type OwnChange, ownChanges } from "./own_changes.ts";
import type { WatchRecord } from "./record.ts";
import type { See } from "./sources.ts";

export interface News {
  /** The views in which something has changed. */
  views: string[];
  differences: Differences;
  lines: string[];
}

function enter(
  meeting: Meeting,
  { sources }: WatchRecord,
  ours: readonly OwnChange[],
  time: number,
): Differences | undefined {
  const { identity, now: { key, scope, name, version }, old, since } = meeting;
  const hooks = meeting.now.hooks.map(watched);
  const earlier = since === undefined ? hooks : withOwnChanges(
    old?.hooks ?? [],
    ours.filter((change) => change.identity === identity && change.time >= since),
  );
  const now = { scope, name, version, hooks };
  const { gone, ...differences } = compareSource({ ...old, hooks: earlier }, now);
  const ids = [differences.added, differences.removed, differences.changed].map(idsOf);
  const told = differs(differences)
    ? fingerprint(JSON.stringify([identity, old?.version, version, ...ids]))
    : undefined;
  // A plugin that two files enable is remembered twice, and its update is still one change.
  const isTold = !!old && !!told &&
    [...sources].some(([other, source]) => other !== key && source.told === told);
  const present = new Set([...hooks, ...gone].map(({ traits }) => traits.id));
  const vanished = (old?.vanished ?? []).filter(({ traits }) => !present.has(traits.id))
    .concat(gone.filter(({ whole }) => whole).map((hook) => ({ ...hook, time })));
  sources.set(key, { ...now, time, told, vanished });
  return told && !isTold ? differences : undefined;
}

export async function enterAll(
  machine: Machine,
  outdated: readonly Meeting[],
  record: WatchRecord,
  see: See,
  time: number,
): Promise<News> {
  const times = outdated.filter(hasOtherHooks).flatMap(({ since }) => since ?? []);
  const ours = times.length > 0
    ? await ownChanges(machine, times.reduce((a, b) => Math.min(a, b)), see)
    : [];
  const news = outdated.flatMap((meeting) => {
    const differences = enter(meeting, record, ours, time);
    return differences ? { view: meeting.view, differences } : [];
  });
  const all = news.map(({ differences }) => differences);
  return {
    views: news.map(({ view }) => view),
    differences: {
      added: all.flatMap(({ added }) => added),
      removed: all.flatMap(({ removed }) => removed),
      changed: all.flatMap(({ changed }) => changed),
      plugins: all.flatMap(({ plugins }) => plugins),
    },
    lines: noticeOf(all),
  };
}
