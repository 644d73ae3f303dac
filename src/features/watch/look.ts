/** Reads every hook, and brings the watch's record up to date. */

import { statOf } from "../../host/files.ts";
import { isSwitchedOff } from "../../client/conditions.ts";
import { branchAt } from "../../client/repository.ts";
import type { Machine } from "../../inventory/machine.ts";
import { readChoices } from "../../inventory/plugins/enablement.ts";
import { viewKeys, type WatchedHook, type WatchedView } from "../../state/watch.ts";
import { lastSwitch, readableJournal } from "../../change/lost_hooks.ts";
import type { Plan } from "../../change/operation.ts";
import { announce, announceFailure, type Announcement } from "../step.ts";
import { adoptMainCheckout, MOST_STATES, stateOf } from "./checkouts.ts";
import { hasOtherHooks, isOutdated, type Meeting, meetings } from "./meetings.ts";
import { differencesOf, enter, type News, unchanged } from "./news.ts";
import { noticeOf } from "./notice.ts";
import { ownChanges } from "./own_changes.ts";
import { changesTo, expire, readRecord, sourcesOfView } from "./record.ts";
import { type IsExempt, type See, type Sight, sightOf } from "./sources.ts";
import { earlierFault, isHere, newStops, stoppedNow } from "./stopped.ts";

/** Long enough for another program to finish writing a file. */
const SECOND_LOOK_MS = 150;

function whyGone({ inventory }: Sight, { identity, now }: Meeting): string | undefined {
  if (now.scope !== "plugin") {
    return statOf(inventory.session.host, identity)?.size === 0 ? "the file is empty" : undefined;
  }
  const choice = readChoices(inventory).get(now.name ?? "");
  return choice?.isOn === false ? `${choice.file.scope} settings turn the plugin off` : undefined;
}

async function lookOnce(machine: Machine, see: See) {
  const { session } = machine;
  const time = session.host.now();
  const record = readRecord(session);
  const keys = viewKeys(session);
  const sight = await see(session);
  adoptMainCheckout(sight, record);
  const earlier = { shared: record.views.get(keys.shared), own: record.views.get(keys.own) };
  const branch = { was: earlier.own?.branch, is: branchAt(session.host, session.cwd) };
  const met = meetings(sight, record, keys, time);

  const stopsOf = new Map(met.map((meeting) => [meeting, newStops(meeting, earlier)]));
  const times = met.filter(hasOtherHooks).flatMap(({ since }) => since ?? []);
  const mayBeOurs = times.length > 0 || [...stopsOf.values()].some(({ size }) => size > 0);
  const journal = mayBeOurs ? await readableJournal(session) : [];
  const ours = await ownChanges(machine, journal, Math.min(...times), see);

  const seenStates = new Set(branch.was === branch.is ? [] : earlier.own?.states);
  const states = new Set(earlier.own?.states);
  const news: News[] = [];
  for (const [meeting, stops] of stopsOf) {
    const { hooks, old, isOfFolder, view } = meeting;
    const entered = isOutdated(meeting, record)
      ? enter(meeting, record, { time, journal, ours, branch })
      : unchanged();
    const was = stateOf(meeting, old?.hooks ?? [], (hook) => !!earlierFault(hook, earlier));
    const is = stateOf(meeting, hooks, (hook) => meeting.stops.has(hook));
    if (was !== is && meeting.since !== undefined && branch.is) states.add(was);
    const isReturn = seenStates.has(is);
    const lastLook = record.views.get(view)?.time ?? time;
    const isOurMark = (hook: WatchedHook) => isSwitchedOff(lastSwitch(journal, hook, lastLook)?.if);
    const stopped = new Map(
      [...stops].filter(([hook, stop]) =>
        !(isReturn && isHere(meeting, stop)) && !(stop.isMarked && isOurMark(hook))
      ),
    );
    const told = isReturn && isOfFolder ? unchanged() : entered;
    if (told.added.length + told.gone.length + told.changed.size + stopped.size === 0) continue;
    news.push({ ...told, meeting, stopped, cause: whyGone(sight, meeting) });
  }

  const stopped = stoppedNow(met, earlier);
  const report = { ...differencesOf(news), time, folder: session.cwd };
  const enterView = (key: string, more: Pick<WatchedView, "stopped" | "branch" | "states">) => {
    const old = record.views.get(key);
    const isAbout = ({ meeting, stopped }: News) =>
      [...stopped.values()].some((stop) => isHere(meeting, stop))
        ? key === keys.own
        : key === meeting.view;
    const latest = news.some(isAbout) ? report : old?.latest;
    const view = { sources: sourcesOfView(record, met, key, keys), ...more, latest };
    // A stop is news only of a hook that is older than the view.
    const isBehind = !old ||
      met.some(({ now }) => (record.sources.get(now.key)?.time ?? 0) > old.time);
    const isSame = JSON.stringify({ ...view, time: old?.time }) === JSON.stringify(old);
    if (isBehind || !isSame) record.views.set(key, { ...view, time });
  };
  enterView(keys.shared, { stopped: stopped.shared });
  enterView(keys.own, {
    stopped: stopped.own,
    branch: branch.is,
    states: [...states].slice(-MOST_STATES),
  });
  expire(record, time);
  return { news, changes: changesTo(session, record) };
}

/** With nothing new it plans no change, since only a start that writes nothing can be cached. */
export async function look(machine: Machine, isExempt: IsExempt): Promise<Plan<Announcement>> {
  const see: See = (one) => sightOf(one, isExempt);
  let found = await lookOnce(machine, see);
  if (found.news.some(({ gone, stopped }) => gone.length + stopped.size > 0)) {
    await machine.session.host.sleep(SECOND_LOOK_MS);
    found = await lookOnce(machine.afresh(), see);
  }
  return {
    changes: found.changes,
    report: () => announce(noticeOf(found.news)),
    // A change that cannot be recorded would be told in every session.
    failed: announceFailure,
  };
}
