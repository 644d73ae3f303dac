/** Sorts a session's hooks into the sources that the watch remembers. */

import { statOf } from "../../host/files.ts";
import { asText } from "../../text/json.ts";
import type { Entry } from "../../client/hook_map.ts";
import { ALL_TRUSTED } from "../../client/projects.ts";
import type { Session } from "../../client/session.ts";
import { type Inventory, takeInventory } from "../../inventory/inventory.ts";
import { type Hook, type HookSet, isUnread } from "../../inventory/model.ts";
import { readChoices } from "../../inventory/plugins/enablement.ts";

/** Hooks that another part of hookwarden answers for. */
export type IsExempt = (entry: Entry) => boolean;

export interface SightedSource {
  /** Where it is remembered. A plugin has one for each file that can turn it on or off. */
  key: string;
  /** Every folder has it. */
  isShared: boolean;
  scope: string;
  name?: string;
  version?: string;
  hooks: Hook[];
}

export interface Sight {
  inventory: Inventory;
  /** By what stays the same from one session to the next: a file's path, or a plugin's id. */
  sources: Map<string, SightedSource>;
  /** Whether a source may be halfway through a write. */
  isInFlux(identity: string): boolean;
  /** Whether nothing can be said of a source: it is in flux, or was not read. */
  isUnknown(identity: string): boolean;
}

export type See = (session: Session) => Promise<Sight>;

const PLUGIN = "plugin ";

export function pluginIdentity(id: string): string {
  return PLUGIN + id;
}

function identityOf({ plugin, document }: HookSet): string {
  return plugin ? pluginIdentity(plugin.id) : document.file;
}

function fluxIn(inventory: Inventory): Sight["isInFlux"] {
  const { session: { host }, sets, files, plugins } = inventory;
  const isEmpty = ({ document }: HookSet) => statOf(host, document.file)?.size === 0;
  const torn = sets.filter((set) => isUnread(set) || isEmpty(set));
  const identities = new Set(torn.map(identityOf));
  // Settings and the client's records decide which plugins there are.
  const arePluginsUnknown = files.some(({ off }) => off?.code === "dropped") ||
    torn.some(({ scope, plugin }) => !plugin && scope !== "skill" && scope !== "agent");
  const found = new Set(plugins.map(({ id }) => id));
  for (const [id, { isOn }] of readChoices(inventory)) {
    if (isOn && !found.has(id)) identities.add(pluginIdentity(id));
  }
  return (identity) =>
    identities.has(identity) || (arePluginsUnknown && identity.startsWith(PLUGIN));
}

function pluginSources(inventory: Inventory): [string, SightedSource][] {
  const choices = readChoices(inventory);
  return inventory.plugins.flatMap((plugin): [string, SightedSource][] => {
    const { id, off, isCached, root, installedFor, isFromProject, version } = plugin;
    const chosenIn = choices.get(id)?.file;
    if (off?.code === "shadowed" || (off?.code === "plugin-off" && !chosenIn)) return [];
    const key = JSON.stringify([id, chosenIn?.document.file, isCached ? installedFor : root]);
    const isShared = !chosenIn?.isFromProject && !installedFor && !isFromProject;
    return [[pluginIdentity(id), { key, isShared, scope: "plugin", name: id, version, hooks: [] }]];
  });
}

export async function sightOf(session: Session, isExempt: IsExempt): Promise<Sight> {
  // Trust is left out of it: the file that records it changes in every session.
  const inventory = await takeInventory(session, { trust: ALL_TRUSTED });
  const sources = new Map(pluginSources(inventory));
  for (const hook of inventory.hooks) {
    const { set, entry } = hook;
    const identity = identityOf(set);
    const isElsewhere = set.off?.code === "plugin-off" || set.off?.code === "not-start-folder" ||
      (set.off?.code === "shadowed" && set.plugin &&
        (set.scope === "plugin" || !sources.has(identity)));
    if (isElsewhere || (!set.plugin && isExempt(entry))) continue;
    if (!set.plugin && !sources.has(identity)) {
      const { scope, name, isFromProject } = set;
      sources.set(identity, {
        key: identity,
        isShared: !isFromProject,
        scope,
        name: asText(name),
        hooks: [],
      });
    }
    sources.get(identity)?.hooks.push(hook);
  }
  const isInFlux = fluxIn(inventory);
  // A page with no frontmatter may still be being written.
  const unread = new Set(
    [...inventory.skills, ...inventory.agents].filter(({ frontmatter }) => !frontmatter)
      .map(({ file }) => file),
  );
  return {
    inventory,
    sources,
    isInFlux,
    isUnknown: (identity) => unread.has(identity) || isInFlux(identity),
  };
}
