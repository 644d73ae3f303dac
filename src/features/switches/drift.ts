import { child, parent } from "../../host/paths.ts";
import { KNOWN_MARKETPLACES_FILE, recordedPath } from "../../client/install_records.ts";
import { recordsOf } from "../../client/plugin_records.ts";
import { HOOKS_FILE, MANIFEST_FILE } from "../../client/plugin_rules.ts";
import type { Session } from "../../client/session.ts";
import type { Machine } from "../../inventory/machine.ts";
import type { Hook } from "../../inventory/model.ts";
import { pathsIn } from "../../inventory/plugins/contents.ts";
import type { Plugin } from "../../inventory/plugins/plugin.ts";
import { installedVersions, recordsFileOf, skillsOf } from "../../inventory/plugins/versions.ts";
import { readSettings } from "../../inventory/settings.ts";
import { driftedIn, follow, type Followed, isOfProfile } from "../../state/following.ts";
import { NOTICES_GIVEN } from "../../state/notices.ts";
import { readStore } from "../../state/store.ts";
import { HELD, type PluginSwitch, SWITCHES } from "../../state/switches.ts";
import { remember } from "../../change/change.ts";
import { perform, type Plan, type Receipt } from "../../change/operation.ts";
import { announce, announceFailure, type Announcement } from "../step.ts";
import { heldKey, heldNow, type Switched } from "./held.ts";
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

/** The files whose change could bring a hook back, those that are not there yet included. */
function filesOf({ host }: Session, switched: Switched, versions: readonly Followed[]): string[] {
  const { plugin, recordsFile } = switched;
  const roots = recordsOf(host, recordsFile, plugin)
    .map(({ installPath }) => recordedPath(host, parent(recordsFile), installPath))
    .concat(versions.map(({ version }) => version.plugin.root));
  const files = versions.flatMap(({ version: { plugin, settings, sets } }) => [
    ...sets.map(({ document }) => document.file),
    ...pathsIn(host, plugin.root, [plugin.manifest.hooks, plugin.manifest.skills].flat()),
    // A cached skill changes only with its whole plugin.
    ...plugin.isCached ? [] : skillsOf(settings, plugin).map(({ file }) => file),
  ]);
  const usual = roots.flatMap((root) =>
    [MANIFEST_FILE, HOOKS_FILE, "skills"].map((name) => child(root, name))
  );
  // Until the client's catalogues can be read, a plugin that loads in place is not found.
  const catalogues = versions.length === 0
    ? [child(parent(recordsFile), KNOWN_MARKETPLACES_FILE)]
    : [];
  return [...new Set([...usual, ...files, ...catalogues])].filter((file) => file !== recordsFile);
}

/** What a fresh look at a plugin shows to be amiss, and what to note of it. */
async function lookAt(machine: Machine, switched: Switched, isHeard: boolean) {
  const { session } = machine;
  const versions = await followPlugin(machine, switched.plugin);
  const given = readStore(session, NOTICES_GIVEN);
  const { notices, keys } = noticesOn(switched.plugin, versions, (key) => !given.has(key));
  // What could not be written is tried again at every session.
  const isSettled = versions.every((followed) => driftedIn(followed).length === 0) &&
    (isHeard || keys.length === 0);
  const held = heldNow(session, switched, filesOf(session, switched, versions));
  const changes = [
    ...isHeard ? keys.map((key) => remember(NOTICES_GIVEN, key, true)) : [],
    ...isSettled ? [remember(HELD, heldKey(switched), held)] : [],
  ];
  return { notices, changes };
}

/** It follows the marking as a plan of its own, since only then are the files' stamps known. */
async function conclude(
  machine: Machine,
  plugins: readonly Switched[],
  isHeard: boolean,
): Promise<Plan<Announcement>> {
  const looks = await Promise.all(plugins.map((switched) => lookAt(machine, switched, isHeard)));
  const notices = looks.flatMap(({ notices }) => notices);
  return {
    changes: looks.flatMap(({ changes }) => changes),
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
  changed: readonly PluginSwitch[],
  { dryRun, isHeard }: Manner,
): Promise<Announcement> {
  const settings = readSettings(machine.session);
  const own = changed.filter((entry) => isOfProfile(settings, entry));
  const ids = [...new Set(own.map(({ plugin }) => plugin))];
  const attempts = await attemptAll(machine, ids, dryRun);
  const plugins = ids.map((plugin) => ({ plugin, recordsFile: recordsFileOf(settings) }));
  const after = attempts.at(-1)?.after ?? machine;
  const said = [
    announce(offAgainNotice(attempts.flatMap(({ marked }) => marked))),
    ...attempts.flatMap(({ error }) => error ? announceFailure(error) : []),
    await perform(after, (now) => conclude(now, plugins, isHeard), { dryRun })
      .catch(announceFailure),
  ];
  return {
    notices: said.flatMap(({ notices }) => notices),
    warnings: said.flatMap(({ warnings }) => warnings),
    edits: attempts.flatMap(({ edits }) => edits),
  };
}
