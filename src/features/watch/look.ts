/** Reads every hook, and brings the watch's record up to date. */

import type { Machine } from "../../inventory/machine.ts";
import { viewKeys } from "../../state/watch.ts";
import type { Plan } from "../../change/operation.ts";
import { announce, announceFailure, type Announcement } from "../step.ts";
import { isOutdated, meetings } from "./meetings.ts";
import { changesTo, expire, readRecord } from "./record.ts";
import { type IsExempt, type See, sightOf } from "./sources.ts";

/** With nothing new it plans no change, since only a start that writes nothing can be cached. */
export async function look(machine: Machine, isExempt: IsExempt): Promise<Plan<Announcement>> {
  const { session } = machine;
  const time = session.host.now();
  const record = readRecord(session);
  const keys = viewKeys(session);
  const see: See = (one) => sightOf(one, isExempt);
  const sight = await see(session);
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
    if (!news && JSON.stringify(sources) === JSON.stringify(view?.sources)) continue;
    const latest = news?.views.includes(key)
      ? { ...news.differences, time, folder: session.cwd }
      : view?.latest;
    record.views.set(key, { sources, time, latest });
  }

  expire(record, time);
  return {
    changes: changesTo(session, record),
    report: () => announce(news?.lines),
    // A change that cannot be recorded would be told in every session.
    failed: announceFailure,
  };
}
