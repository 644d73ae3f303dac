/** The watch's slow path: reads what has changed, and brings the record up to date. */

import { cached, uncached } from "../../host/cached.ts";
import { attempt } from "../../host/errors.ts";
import { gatheringEvidence } from "../../host/evidence.ts";
import type { Machine } from "../../inventory/machine.ts";
import { evidenceFile, viewKeys, VIEWS, WATCHED } from "../../state/watch.ts";
import type { Plan } from "../../change/operation.ts";
import { announce, announceFailure, type Announcement } from "../step.ts";
import { evidenceOf } from "./evidence.ts";
import type { LastLook, StoredEvidence } from "./last_look.ts";
import { isOutdated, meetings } from "./meetings.ts";
import { changesTo, droppedEvidence, expire, readRecord } from "./record.ts";
import { type IsExempt, type See, sightOf } from "./sources.ts";
import { NOTHING_KNOWN, unchangedSince } from "./unchanged.ts";

export async function look(
  machine: Machine,
  isExempt: IsExempt,
  last: LastLook | undefined,
): Promise<Plan<Announcement>> {
  const { session } = machine;
  const time = session.host.now();
  const record = readRecord(session);
  const isFirst = record.views.size === 0;
  const keys = viewKeys(session);
  const hasViews = record.views.has(keys.shared) && record.views.has(keys.own);
  const unchanged = (last && hasViews && attempt(() => unchangedSince(session, last, record))) ||
    NOTHING_KNOWN;
  const see: See = (one) => sightOf(one, isExempt, unchanged);
  const gathering = gatheringEvidence(uncached(session.host));
  const sight = await see({ ...session, host: cached(gathering.host) });
  const met = meetings(sight, record, keys);
  const outdated = met.filter((meeting) => isOutdated(meeting, record));
  const news = outdated.length > 0
    ? await (await import("./news.ts")).enterAll(machine, outdated, record, see, time)
    : undefined;

  for (const key of [keys.shared, keys.own]) {
    const view = record.views.get(key);
    const sources = Object.fromEntries(
      Object.entries(view?.sources ?? {}).filter(([, key]) => record.sources.has(key)),
    );
    for (const { identity, now, view: home } of met) {
      if (home === key) sources[identity] = now.key;
      else if (key === keys.own) delete sources[identity];
    }
    const latest = news?.views.includes(key)
      ? { ...news.differences, time, folder: session.cwd }
      : view?.latest;
    record.views.set(key, { sources, time, latest });
  }

  const evidence: StoredEvidence = {
    ...evidenceOf(
      gathering,
      sight,
      unchanged,
      unchanged === NOTHING_KNOWN ? undefined : last?.evidence,
    ),
    time,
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
    report: () => announce(news?.lines),
    // A change that cannot be recorded would be told in every session.
    failed: announceFailure,
  };
}
