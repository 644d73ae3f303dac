/** Brings the record's view of this folder, and that of what all folders share, up to date. */

import type { ViewKeys, WatchedView } from "../../state/watch.ts";
import type { Meeting } from "./meetings.ts";
import type { News } from "./news.ts";
import type { WatchRecord } from "./record.ts";
import { isHere } from "./stopped.ts";

export function sourcesOfView(
  { sources, views }: WatchRecord,
  met: readonly Meeting[],
  key: string,
  keys: ViewKeys,
): WatchedView["sources"] {
  const kept = Object.fromEntries(
    Object.entries(views.get(key)?.sources ?? {}).filter(([, key]) => sources.has(key)),
  );
  for (const { identity, now, view } of met) {
    if (view === key) kept[identity] = now.key;
    else if (key === keys.own) delete kept[identity];
  }
  return kept;
}

/** Whether some of the news belongs in this view. */
export function isToldIn(news: readonly News[], key: string, keys: ViewKeys): boolean {
  return news.some(({ meeting, stopped }) =>
    key === ([...stopped.values()].some((stop) => isHere(meeting, stop)) ? keys.own : meeting.view)
  );
}

/** A view that is as it was keeps its time, so that nothing is written. */
export function enterView(
  { sources, views }: WatchRecord,
  met: readonly Meeting[],
  key: string,
  view: WatchedView,
): void {
  const old = views.get(key);
  // A stop is news only of a hook that is no younger than the view.
  const isBehind = !old || met.some(({ now }) => (sources.get(now.key)?.time ?? 0) > old.time);
  if (isBehind || JSON.stringify({ ...view, time: old.time }) !== JSON.stringify(old)) {
    views.set(key, view);
  }
}
