import type { Machine } from "../../inventory/machine.ts";
import type { Hook } from "../../inventory/model.ts";
import type { Plugin } from "../../inventory/plugins/plugin.ts";
import { installedVersions } from "../../inventory/plugins/versions.ts";
import { readSettings } from "../../inventory/settings.ts";
import { follow, type Followed, isOfProfile } from "../../state/following.ts";
import { NOTICES_GIVEN } from "../../state/notices.ts";
import { readStore } from "../../state/store.ts";
import { type PluginSwitch, SWITCHES } from "../../state/switches.ts";
import { remember } from "../../change/change.ts";
import { perform, type Plan, type Receipt } from "../../change/operation.ts";
import { announce, announceFailure, type Announcement } from "../step.ts";
import { Ledger } from "./ledger.ts";
import { markingMost } from "./marks.ts";
import { noticesOn, offAgainNotice } from "./notices.ts";

interface Manner {
  dryRun: boolean;
  /** The notices reach the user. */
  isHeard: boolean;
}

/** Every installed version of a plugin, with where its switches lead there. */
export async function followPlugin(
  machine: Machine,
  id: string,
  here?: Plugin,
): Promise<Followed[]> {
  const switches = [...readStore(machine.session, SWITCHES).values()]
    .filter(({ plugin }) => plugin === id);
  const sightings = here ? [...switches, { roots: [here.root] }] : switches;
  return (await installedVersions(machine, id, sightings)).map(follow);
}

/** Moves each switch on to the version in which it was found, so that small changes never add up. */
function moveOn(ledger: Ledger, versions: readonly Followed[], marked: ReadonlySet<Hook>): void {
  const setsMarks = new Set(versions.flatMap(({ whole, trails, unmarked }) => [
    ...whole && unmarked.some((hook) => marked.has(hook)) ? [whole[0]] : [],
    ...trails.filter(({ heirs }) => heirs.some((hook) => marked.has(hook))).map(({ key }) => key),
  ]));
  for (const { version, whole, trails } of versions) {
    const move = (key: string, entry: PluginSwitch) => ledger.set(key, entry, setsMarks.has(key));
    if (whole) move(whole[0], ledger.entryFor(version));
    for (const { key, entry, heirs: [heir], isPartial } of trails) {
      if (heir) move(key, isPartial ? entry : ledger.entryFor(version, heir, entry.isOn));
    }
  }
}

interface Attempt extends Pick<Receipt, "edits" | "after"> {
  marked: Hook[];
  error?: unknown;
}

async function switchOffAgain(machine: Machine, ids: readonly string[]): Promise<Plan<Attempt>> {
  const versions = (await Promise.all(ids.map((id) => followPlugin(machine, id)))).flat();
  const markings = await Promise.all(
    versions.map(({ version, unmarked }) => markingMost(version, unmarked, "disable")),
  );
  const marked = new Set(markings.flatMap(({ marked }) => marked));
  const ledger = new Ledger(machine.session);
  moveOn(ledger, versions, marked);
  return {
    changes: [...markings.flatMap(({ changes }) => changes), ...ledger.changes()],
    journal: marked.size > 0 ? { command: "disable", automatic: true } : undefined,
    report: ({ edits, after }) => ({ edits, after, marked: [...marked] }),
    failed: (error) => ({ edits: [], after: machine.afresh(), marked: [], error }),
  };
}

/** Says what is still amiss once the marks are made, and notes that it was said. */
async function conclude(machine: Machine, ids: readonly string[]): Promise<Plan<Announcement>> {
  const given = readStore(machine.session, NOTICES_GIVEN);
  const looks = await Promise.all(
    ids.map(async (id) => noticesOn(id, await followPlugin(machine, id), (key) => !given.has(key))),
  );
  const notices = looks.flatMap(({ notices }) => notices);
  return {
    changes: looks.flatMap(({ keys }) => keys).map((key) => remember(NOTICES_GIVEN, key, true)),
    report: () => announce(notices),
    failed: (error) => announceFailure(error, ...notices),
  };
}

/** All plugins as one change, which is quickest. If that fails, each gets a try of its own. */
async function attemptAll(machine: Machine, ids: readonly string[], dryRun: boolean) {
  const attemptOn = (on: Machine, some: readonly string[]) =>
    perform(on, (now) => switchOffAgain(now, some), { dryRun });
  const together = await attemptOn(machine, ids);
  if (!together.error || ids.length === 1) return [together];
  const attempts: Attempt[] = [];
  for (const id of ids) attempts.push(await attemptOn((attempts.at(-1) ?? together).after, [id]));
  return attempts;
}

/** Switches off again what updates have brought back, and says once what is amiss. */
export async function keepOff(
  machine: Machine,
  { dryRun, isHeard }: Manner,
): Promise<Announcement> {
  const settings = readSettings(machine.session);
  const own = [...readStore(machine.session, SWITCHES).values()].filter((entry) =>
    isOfProfile(settings, entry)
  );
  const ids = [...new Set(own.map(({ plugin }) => plugin))];
  const attempts = await attemptAll(machine, ids, dryRun);
  const after = attempts.at(-1)?.after ?? machine;
  const said = [
    announce(offAgainNotice(attempts.flatMap(({ marked }) => marked))),
    ...attempts.flatMap(({ error }) => error ? announceFailure(error) : []),
    isHeard
      ? await perform(after, (now) => conclude(now, ids), { dryRun }).catch(announceFailure)
      : announce(),
  ];
  return {
    notices: said.flatMap(({ notices }) => notices),
    warnings: said.flatMap(({ warnings }) => warnings),
    edits: attempts.flatMap(({ edits }) => edits),
  };
}
