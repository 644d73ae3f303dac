/** Finds the hooks that the stored switches mean in an installed version of their plugin. */

import { once } from "../host/cached.ts";
import { isMissing, isSameFile } from "../host/files.ts";
import { child } from "../host/paths.ts";
import { readJsonFile } from "../client/json_file.ts";
import { HOOKS_FILE, MANIFEST_FILE } from "../client/plugin_rules.ts";
import type { Inventory } from "../inventory/inventory.ts";
import { type Hook, isUnread, type Settings } from "../inventory/model.ts";
import { readPlugin } from "../inventory/plugins/contents.ts";
import { recordsFileOf, type Version, versionOf } from "../inventory/plugins/versions.ts";
import { resolveHooks } from "../inventory/resolve.ts";
import { predecessors, type Traits, traitsOf } from "../inventory/succession.ts";
import { isMarked, isWellFormed, refusalFor } from "../inventory/switchable.ts";
import { readStore } from "./store.ts";
import { LINEUPS, type PluginSwitch, SWITCHES } from "./switches.ts";

export type Keyed = readonly [key: string, entry: PluginSwitch];

/** Where the switch on one hook leads. */
export interface Trail {
  key: string;
  entry: PluginSwitch;
  /** The hook and its identical twins. None, if it cannot be followed. */
  heirs: Hook[];
  /** If it cannot, the new hooks that run and might be it. */
  suspects: Hook[];
  /** Its source cannot be read in full, as in the middle of an update. */
  isPartial: boolean;
  /** Its plugin has dropped the hook: nothing in this version, read or unread, could be it. */
  isDropped?: boolean;
}

/** How a version of a plugin stands to the switches. */
export interface Followed {
  version: Version;
  /** The switch on the whole plugin. */
  whole?: Keyed;
  trails: Trail[];
  /** The trails that end here, as far as that can be told yet. */
  lost: Trail[];
  /** The hooks that should be off, and bear no mark. */
  unmarked: Hook[];
  /** With `whole`, the files that the client may read and hookwarden does not. */
  unknown: string[];
}

export function skillOf({ set }: Pick<Hook, "set">): string | undefined {
  return set.scope === "skill" ? set.name : undefined;
}

/** The hooks of one source. Twins count once. */
export function lineupOf(hooks: readonly Hook[]): Traits[] {
  return [...new Map(hooks.map((hook) => [hook.id, hook])).values()].map(traitsOf);
}

/** The hooks that can take a mark, by the skill that declares them. */
export function sourcesOf({ hooks }: Version): Map<string | undefined, Hook[]> {
  return Map.groupBy(hooks.filter((hook) => isWellFormed(hook) && !isUnread(hook.set)), skillOf);
}

function isHalfWritten({ settings, plugin, sets }: Version, skill: string | undefined): boolean {
  const [hooks, manifest] = [HOOKS_FILE, MANIFEST_FILE]
    .map((name) => readJsonFile(settings.session.host, child(plugin.root, name)).state);
  return sets.some((set) => skillOf({ set }) === skill && isUnread(set) && !set.overLimit) ||
    (!skill && hooks === "empty") || (hooks === "absent" && manifest === "absent");
}

/** The files that are past one of hookwarden's limits, so that their hooks cannot be switched. */
export function unknownIn({ sets }: Version): string[] {
  return sets.filter(({ overLimit }) => overLimit).map(({ document }) => document.file);
}

/** The hooks of a source by the id of their predecessor. Those that have none are under undefined. */
export function byPredecessor(
  earlier: readonly Traits[],
  hooks: readonly Hook[],
): Map<string | undefined, Hook[]> {
  const byId = (lineup: readonly Traits[]) => new Map(lineup.map((one) => [one.id, one]));
  const paired = predecessors(byId(earlier), byId(lineupOf(hooks)));
  return Map.groupBy(hooks, ({ id }) => paired.get(id));
}

/** Another config folder has plugins of its own. One that is gone has moved here. */
export function isOfProfile(settings: Settings, { recordsFile }: PluginSwitch): boolean {
  const { host } = settings.session;
  return isMissing(host, recordsFile) || isSameFile(host, recordsFile, recordsFileOf(settings));
}

function switchesOn({ settings, plugin }: Version): Keyed[] {
  return [...readStore(settings.session, SWITCHES)].filter(([, entry]) =>
    entry.plugin === plugin.id && isOfProfile(settings, entry) &&
    (plugin.isCached || entry.roots.includes(plugin.root))
  );
}

/** 0.1.0 stored only an id, but the client keeps an older version in its cache for a while. */
function cachedLineup({ settings, plugin }: Version, { hook, roots }: PluginSwitch) {
  const { host } = settings.session;
  const { id, marketplace, entry } = plugin;
  return roots.map((root) =>
    once(host, `lineup ${id} ${root}`, () => {
      const { sets } = readPlugin(host, { id, marketplace, entry, root });
      return lineupOf(resolveHooks(settings, sets).filter(isWellFormed));
    })
  ).findLast((lineup) => lineup.some((traits) => traits.id === hook));
}

function mightBe(old: Traits | undefined, hook: Hook): boolean {
  if (!old || old.event === hook.entry.event) return true;
  const { action, script, stem } = traitsOf(hook);
  return action === old.action || (!!script && script === old.script) ||
    (!!stem && stem === old.stem);
}

/** A sibling's heir, or a hook in another of the plugin's sources, may do what a lost hook did. */
function workNewSince(earlier: readonly Traits[], hooks: readonly Hook[]): Set<string> {
  const known = new Set(earlier.map(({ id }) => id));
  const running = hooks.filter((hook) => !isMarked(hook) && !known.has(hook.id));
  return new Set(running.map(traitsOf).map(({ event, action }) => event + action));
}

function trailsIn(version: Version, switches: readonly Keyed[]): Trail[] {
  const sources = sourcesOf(version);
  const byId = Map.groupBy([...sources.values()].flat(), ({ id }) => id);
  const lineupFor = ([, entry]: Keyed) =>
    readStore(version.settings.session, LINEUPS).get(entry.lineup ?? "") ??
      cachedLineup(version, entry);
  return [...Map.groupBy(switches, lineupFor)].flatMap(([earlier = [], members]) => {
    const skill = members[0]?.[1].skill;
    const heirsOf = byPredecessor(earlier, sources.get(skill) ?? []);
    const isPartial = isHalfWritten(version, skill);
    let newWork: Set<string> | undefined;
    return members.map(([key, entry]) => {
      const kin = heirsOf.get(entry.hook) ?? [];
      // With some hooks unread, a weak likeness could pass for the best one.
      const heirs = byId.get(entry.hook ?? "") ?? (isPartial ? [] : kin);
      if (heirs.length > 0) return { key, entry, heirs, suspects: [], isPartial };
      const old = earlier.find(({ id }) => id === entry.hook);
      const suspects = [...kin, ...heirsOf.get(undefined) ?? []]
        .filter((hook) => !isMarked(hook) && mightBe(old, hook));
      newWork ??= workNewSince(earlier, [...byId.values()].flat());
      const isDropped = suspects.length === 0 && !(old && newWork.has(old.event + old.action)) &&
        unknownIn(version).length === 0;
      return { key, entry, heirs, suspects, isPartial, isDropped };
    });
  });
}

/** Throws when the state is damaged. */
export function follow(version: Version): Followed {
  const switches = switchesOn(version);
  const whole = switches.find(([, { hook }]) => hook === undefined);
  const trails = trailsIn(version, switches.filter(([, { hook }]) => hook !== undefined));
  const counting = trails.filter(({ entry }) => !!entry.isOn === !!whole);
  const named = new Set(counting.flatMap(({ heirs }) => heirs));
  const unmarked = [...sourcesOf(version).values()].flat()
    .filter((hook) => !isMarked(hook) && named.has(hook) !== !!whole);
  const lost = counting.filter(({ heirs }) => heirs.length === 0)
    .map((trail) => ({
      ...trail,
      suspects: whole ? [] : trail.suspects.filter((hook) => !named.has(hook)),
    }))
    .filter(({ suspects, isPartial }) => !isPartial || suspects.length > 0);
  return { version, whole, trails, lost, unmarked, unknown: whole ? unknownIn(version) : [] };
}

/** Each plugin of a session that has a switch. */
export function followAll(inventory: Inventory): Followed[] {
  if (inventory.plugins.length === 0) return [];
  const switches = readStore(inventory.session, SWITCHES);
  const ids = new Set([...switches.values()].map(({ plugin }) => plugin));
  return inventory.plugins.filter(({ id }) => ids.has(id))
    .map((plugin) => follow(versionOf(inventory, plugin, inventory.sets)));
}

/** The hooks that an update has brought back, and that can be switched off again. */
export function driftedIn({ unmarked, version }: Followed): Hook[] {
  return unmarked.filter((hook) => !refusalFor(hook, "disable", version.plugin));
}
