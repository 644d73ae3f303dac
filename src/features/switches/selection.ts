import { Failure } from "../../host/errors.ts";
import type { Inventory } from "../../inventory/inventory.ts";
import { fitsPrefix, hooksNamed, pluginNamed } from "../../inventory/lookup.ts";
import type { Machine } from "../../inventory/machine.ts";
import { type Hook, isDormant } from "../../inventory/model.ts";
import { type Version, versionOf } from "../../inventory/plugins/versions.ts";
import { type Direction, isMarked, pluginOf, refusalFor } from "../../inventory/switchable.ts";
import {
  byPredecessor,
  driftedIn,
  follow,
  followAll,
  type Followed,
  lineupOf,
  skillOf,
  sourcesOf,
  type Trail,
  unknownIn,
} from "../../state/following.ts";
import { NOTICES_GIVEN } from "../../state/notices.ts";
import { type Change, remember } from "../../change/change.ts";
import { followPlugin } from "./drift.ts";
import { Ledger } from "./ledger.ts";
import { type Left, marking, markingMost } from "./marks.ts";
import { stillOnKey } from "./notices.ts";

/** What a request comes to. */
export interface Selection {
  /** The hooks of this session that are to be as asked afterwards. */
  targets: Hook[];
  changes: Change[];
  /** The hooks of a plugin that cannot be switched. */
  left: Left[];
  /** The plugin's files whose hooks are unknown. */
  unread: string[];
  /** The plugin's id, when all of it was asked for. */
  plugin?: string;
  /** The ids of hooks that are gone, and whose switches are dropped. */
  forgotten: string[];
}

async function switchableHooks(
  inventory: Inventory,
  id: string,
  direction: Direction,
): Promise<Hook[]> {
  const twins = await hooksNamed(inventory.hooks, id);
  const refusal = (hook: Hook) => refusalFor(hook, direction, pluginOf(inventory, hook));
  // A twin in a file that this session does not read is no part of the request.
  const active = twins.filter(({ set }) => !isDormant(set));
  const allowed = (active.length > 0 ? active : twins).filter((hook) => !refusal(hook));
  if (allowed.length > 0) return allowed;
  const first = active[0] ?? twins[0];
  const { file, line } = first.place;
  throw new Failure(`Cannot ${direction} ${first.id}: ${refusal(first)} (${file}:${line})`);
}

/** The switches on a hook that had this id before an update, if no hook has it now. */
function trailsNamed(inventory: Inventory, prefix: string): Trail[] {
  const fits = (id = "") => fitsPrefix(id, prefix);
  if (inventory.hooks.some(({ id }) => fits(id))) return [];
  const trails = followAll(inventory).flatMap(({ trails }) => trails)
    .filter(({ key, entry }) => fits(key) || fits(entry.hook));
  return new Set(trails.map(({ entry }) => entry.hook)).size === 1 ? trails : [];
}

/** The same hooks in the versions of their plugin that other projects have installed. */
function counterparts(here: Version, hooks: readonly Hook[], others: readonly Followed[]): Hook[] {
  const sources = sourcesOf(here);
  return others.flatMap(({ version }) =>
    [...Map.groupBy(hooks, skillOf)].flatMap(([skill, members]) => {
      const lineup = lineupOf(sources.get(skill) ?? []);
      const heirs = byPredecessor(lineup, sourcesOf(version).get(skill) ?? []);
      return [...new Set(members.map(({ id }) => id))].flatMap((id) => heirs.get(id) ?? [])
        .filter((hook) => !refusalFor(hook, "disable", version.plugin));
    })
  );
}

/** Stores the switches on single hooks. Inside a disabled plugin, those are the ones left on. */
function note(ledger: Ledger, here: Followed, hooks: readonly Hook[], direction: Direction): void {
  const { version, whole, trails } = here;
  const isOn = direction === "enable";
  // A plugin that loads in place keeps its marks, and removing one by hand is meant.
  const isStored = whole ? isOn : !isOn && version.plugin.isCached;
  const byHeir = Map.groupBy(trails, ({ heirs }) => heirs[0]?.id);
  for (const hook of new Map(hooks.map((hook) => [hook.id, hook])).values()) {
    const [first, ...rest] = byHeir.get(hook.id) ?? [];
    for (const { key } of rest) ledger.drop(key);
    if (isStored) {
      const entry = ledger.entryFor(version, hook, isOn);
      if (first) ledger.set(first.key, entry, !isOn && !isMarked(hook));
      else ledger.add(entry);
    } else if (first) ledger.drop(first.key);
  }
}

/** Exactly the hooks that `ids` name. If one of them cannot be switched, none is. */
export async function selectHooks(
  machine: Machine,
  inventory: Inventory,
  ids: readonly string[],
  direction: Direction,
): Promise<Selection> {
  const named: Hook[][] = [];
  const lost: Trail[] = [];
  for (const id of ids) {
    const trails = direction === "enable" ? trailsNamed(inventory, id) : [];
    const heir = trails.flatMap(({ heirs }) => heirs)[0];
    if (trails.length > 0 && !heir) lost.push(...trails);
    else named.push(await switchableHooks(inventory, heir?.id ?? id, direction));
  }
  const targets = [...new Set(named.flat())];
  let changes = marking(targets, direction);
  // Switching a hook in settings needs no state, so it works even when that is damaged.
  if (lost.length > 0 || targets.some(({ set }) => set.plugin)) {
    const ledger = new Ledger(machine.session);
    for (const { key } of lost) ledger.drop(key);
    for (const [plugin, hooks] of Map.groupBy(targets, (hook) => pluginOf(inventory, hook))) {
      if (!plugin) continue;
      const version = versionOf(inventory, plugin, inventory.sets);
      const read = hooks.filter(({ set }) => version.sets.includes(set));
      note(ledger, follow(version), read, direction);
      const others = (plugin.isCached ? await followPlugin(machine, plugin.id) : [])
        .filter((other) => other.version.plugin.root !== plugin.root);
      changes = changes.concat(marking(counterparts(version, read, others), direction));
    }
    changes = changes.concat(ledger.changes());
  }
  return {
    targets,
    changes,
    left: [],
    unread: [],
    forgotten: lost.flatMap(({ entry }) => entry.hook ?? []),
  };
}

/** All of a plugin's hooks, in every installed version. It replaces the switches on single ones. */
export async function selectPlugin(
  machine: Machine,
  inventory: Inventory,
  name: string,
  direction: Direction,
): Promise<Selection> {
  const plugin = await pluginNamed(inventory, name);
  if (plugin.isForced && direction === "disable") {
    throw new Failure(`Cannot disable the hooks of ${plugin.id}: managed settings enable it`);
  }
  const here = follow(versionOf(inventory, plugin, inventory.sets));
  const others = (await followPlugin(machine, plugin.id, plugin))
    .filter(({ version }) => version.plugin.root !== plugin.root);
  const markings = await Promise.all([here, ...others].map(({ version }) => {
    const hooks = [...sourcesOf(version).values()].flat()
      .filter((hook) => isMarked(hook) === (direction === "enable"));
    return markingMost(version, hooks, direction);
  }));
  const left = markings.flatMap(({ left }) => left);
  const unswitched = new Set(left.map(({ hook }) => hook));

  const ledger = new Ledger(machine.session);
  const { whole, trails, version } = here;
  for (const { key } of trails) ledger.drop(key);
  if (direction === "enable") {
    if (whole) ledger.drop(whole[0]);
  } else if (whole) ledger.set(whole[0], ledger.entryFor(version), driftedIn(here).length > 0);
  else ledger.add(ledger.entryFor(version));
  const told = direction === "disable" ? left.map(({ hook }) => stillOnKey(hook)) : [];
  return {
    plugin: plugin.id,
    targets: [...sourcesOf(version).values()].flat().filter((hook) => !unswitched.has(hook)),
    changes: [
      ...markings.flatMap(({ changes }) => changes),
      ...ledger.changes(),
      ...told.map((key) => remember(NOTICES_GIVEN, key, true)),
    ],
    left,
    unread: [here, ...others].flatMap(({ version }) => unknownIn(version)),
    forgotten: [],
  };
}
