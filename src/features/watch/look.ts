/** The watch's slow path: reads every source, compares it with the record, and brings that up to date. */

import { cached, uncached } from "../../host/cached.ts";
import { gatheringEvidence } from "../../host/evidence.ts";
import { fingerprint } from "../../text/hash.ts";
import { own } from "../../text/json.ts";
import type { Machine } from "../../inventory/machine.ts";
import { type Differences, differs } from "../../state/differences.ts";
import { evidenceFile, viewKeys, VIEWS, WATCHED, type WatchedSource } from "../../state/watch.ts";
import type { Plan } from "../../change/operation.ts";
import { announce, announceFailure, type Announcement } from "../step.ts";
import { compareSource, watched, withOwnChanges } from "./compare.ts";
import { noticeOf } from "./notice.ts";
import { type OwnChange, ownChanges } from "./own_changes.ts";
import { changesTo, droppedEvidence, expire, readRecord, type WatchRecord } from "./record.ts";
import { type IsExempt, type Sight, sightOf, type Source } from "./sources.ts";
import type { StoredEvidence } from "./step.ts";

/** One source as it is now, beside what this folder last had for it. */
interface Meeting {
  identity: string;
  now: Source;
  old?: WatchedSource;
  /** The view that the source belongs in. */
  view: string;
  /** When that view was last brought up to date. Undefined at the first sight of it. */
  since?: number;
}

function meetings(
  sight: Sight,
  { sources, views }: WatchRecord,
  keys: { shared: string; own: string },
) {
  const [shared, mine] = [views.get(keys.shared), views.get(keys.own)];
  const known = { ...shared?.sources, ...mine?.sources };
  return [...new Set([...sight.sources.keys(), ...Object.keys(known)])].flatMap(
    (identity): Meeting[] => {
      const present = sight.sources.get(identity);
      const key = own(known, identity);
      // Another folder may have recorded a source that this one has not met, such as its git root's.
      const old = sources.get(key ?? present?.key ?? "");
      const isShared = !own(mine?.sources ?? {}, identity);
      const now = present ??
        (key && old ? { key, isShared, scope: old.scope, name: old.name, hooks: [] } : undefined);
      if (!now || sight.isInFlux(identity)) return [];
      const view = now.isShared ? keys.shared : keys.own;
      // A source that was pushed out of the record is met as if for the first time.
      const isKnown = views.has(view) && (!key || !!old);
      const isNewHere = !views.has(view) && key !== undefined && key !== now.key;
      return [{
        identity,
        now,
        old,
        view,
        since: isNewHere ? undefined : old?.time ?? (isKnown ? views.get(view)?.time : undefined),
      }];
    },
  );
}

function idsOf(hooks: readonly { id: string }[]): string {
  return hooks.map(({ id }) => id).sort().join();
}

function hasOtherHooks({ now, old }: Meeting): boolean {
  return idsOf(now.hooks) !== idsOf(old?.hooks.map(({ traits }) => traits) ?? []);
}

/** Enters one source in the record, and gives what there is to tell of it. */
function enter(
  meeting: Meeting,
  { sources }: WatchRecord,
  ours: readonly OwnChange[],
  time: number,
): Differences[] {
  const { identity, now: { key, scope, name, version }, old, since } = meeting;
  const hooks = meeting.now.hooks.map(watched);
  const earlier = since === undefined ? hooks : withOwnChanges(
    old?.hooks ?? [],
    ours.filter((change) => change.identity === identity && change.time >= since),
  );
  const { gone, ...differences } = compareSource({ ...old, hooks: earlier }, {
    scope,
    name,
    version,
    hooks,
  });
  const told = differs(differences)
    ? fingerprint(
      JSON.stringify([
        identity,
        old?.version,
        version,
        idsOf(differences.added),
        idsOf(differences.removed),
        idsOf(differences.changed),
      ]),
    )
    : undefined;
  // A plugin that two files enable is remembered twice, and its update is still one change.
  const isTold = !!old &&
    [...sources].some(([other, source]) => other !== key && source.told === told);
  const present = new Set([...hooks, ...gone].map(({ traits }) => traits.id));
  const vanished = (old?.vanished ?? []).filter(({ traits }) => !present.has(traits.id))
    .concat(gone.filter(({ whole }) => whole).map((hook) => ({ ...hook, time })));
  sources.set(key, { scope, name, version, hooks, time, told, vanished });
  return told && !isTold ? [differences] : [];
}

function joined(all: readonly Differences[]): Differences {
  return {
    added: all.flatMap(({ added }) => added),
    removed: all.flatMap(({ removed }) => removed),
    changed: all.flatMap(({ changed }) => changed),
    plugins: all.flatMap(({ plugins }) => plugins),
  };
}

export async function look(machine: Machine, isExempt: IsExempt): Promise<Plan<Announcement>> {
  const { session } = machine;
  const time = session.host.now();
  const record = readRecord(session);
  const isFirst = record.views.size === 0;
  const keys = viewKeys(session);
  const gathering = gatheringEvidence(uncached(session.host));
  const sight = await sightOf({ ...session, host: cached(gathering.host) }, isExempt);
  const met = meetings(sight, record, keys).filter(({ now, old }) => old || now.hooks.length > 0);

  const times = met.filter(hasOtherHooks).flatMap(({ since }) => since ?? []);
  const ours = times.length > 0
    ? await ownChanges(machine, times.reduce((a, b) => Math.min(a, b)), isExempt)
    : [];
  const isStale = ({ now, old }: Meeting) =>
    record.sources.get(now.key) !== old || old?.version !== now.version;
  const news = met.filter((one) => hasOtherHooks(one) || isStale(one))
    .flatMap((one) =>
      enter(one, record, ours, time).map((differences) => ({ ...one, differences }))
    );

  const report = {
    ...joined(news.map(({ differences }) => differences)),
    time,
    folder: session.cwd,
  };
  for (const key of [keys.shared, keys.own]) {
    const view = record.views.get(key);
    const sources = Object.fromEntries(
      Object.entries(view?.sources ?? {}).filter(([, key]) => record.sources.has(key)),
    );
    for (const { identity, now, view: home } of met) {
      if (home === key) sources[identity] = now.key;
      else if (key === keys.own) delete sources[identity];
    }
    const hasNews = news.some((one) => one.view === key);
    record.views.set(key, { sources, time, latest: hasNews ? report : view?.latest });
  }

  const evidence: StoredEvidence = {
    ...gathering.evidence(),
    until: expire(record, time),
    stores: record.sources.size > 0 ? 2 : 1,
  };
  const outputs = new Map<string, string | null>(
    droppedEvidence(session, isFirst ? 0 : VIEWS.most - 2),
  );
  outputs.set(evidenceFile(session), JSON.stringify({ version: WATCHED.version, ...evidence }));
  return {
    changes: changesTo(session, record),
    outputs,
    report: () => announce(noticeOf(news.map(({ differences }) => differences))),
    // A change that cannot be recorded would be told in every session.
    failed: announceFailure,
  };
}
