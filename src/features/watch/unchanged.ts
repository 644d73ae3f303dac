/** Leaves the plugins and pages that have not changed out of an inventory. */

import { ancestors, isWithin } from "../../host/paths.ts";
import { fingerprint } from "../../text/hash.ts";
import { ALL_TRUSTED } from "../../client/projects.ts";
import type { Session } from "../../client/session.ts";
import { type Inventory, takeInventory } from "../../inventory/inventory.ts";
import { leaveUnread } from "../../inventory/pages.ts";
import { readPlugin } from "../../inventory/plugins/contents.ts";
import type { Choices } from "../../inventory/plugins/enablement.ts";
import type { Location, Plugin } from "../../inventory/plugins/plugin.ts";
import type { KnownPlugin, LastLook } from "./last_look.ts";
import type { WatchRecord } from "./record.ts";

/** What a look need not read. */
export interface Unchanged {
  /** By their `place`. */
  plugins: ReadonlyMap<string, KnownPlugin>;
  pages: ReadonlySet<string>;
}

export const NOTHING_KNOWN: Unchanged = { plugins: new Map(), pages: new Set() };

/** A plugin is one source, so one that has changed needs all of its files that declare hooks. */
export function unchangedSince(
  { host, managedDir }: Session,
  last: LastLook,
  { sources }: WatchRecord,
): Unchanged {
  const { evidence: { time, stamps, plugins, pluginPages }, changed } = last;
  // A policy can turn any plugin off.
  if (changed.some((path) => isWithin(host.platform, managedDir, path))) return NOTHING_KNOWN;
  const touched = new Set(changed.flatMap(ancestors));
  const needed = new Set([...changed, ...pluginPages]);
  // Another folder may have recorded a plugin as off, or at another version, in the meantime.
  const overtaken = new Set(
    [...sources.values()].filter((one) => one.time > time).map(({ name }) => name),
  );
  const standing = plugins.filter(({ id, root }) => !touched.has(root) && !overtaken.has(id));
  return {
    plugins: new Map(
      standing.map((one) => [one.place, one]),
    ),
    pages: new Set(Object.keys(stamps).filter((path) => !needed.has(path))),
  };
}

function placeOf(location: Location, choices: Choices): string {
  const { id, marketplace, entry, off, ...rest } = location;
  // Only its manifest would tell the id of a plugin that needs no install.
  const ids = id ? [id] : [...choices.keys()].filter((one) => one.endsWith(`@${marketplace}`));
  const chosen = ids.map((one) => [one, choices.get(one)?.isOn, choices.get(one)?.at.file]);
  return fingerprint(JSON.stringify([marketplace, chosen, entry?.fields, off?.code, rest]));
}

export interface PartialInventory {
  inventory: Inventory;
  /** The plugins that it leaves out. */
  skipped: KnownPlugin[];
  /** Those and the ones that it has, less namesakes. */
  known: KnownPlugin[];
}

/** Trust is left out of it: the file that records it changes in every session. */
export async function inventoryWithout(
  session: Session,
  { plugins, pages }: Unchanged,
): Promise<PartialInventory> {
  leaveUnread(session.host, pages);
  const met: { known: KnownPlugin; plugin?: Plugin }[] = [];
  const inventory = await takeInventory(session, {
    trust: ALL_TRUSTED,
    pluginAt(location, choices) {
      const place = placeOf(location, choices);
      const known = plugins.get(place);
      if (known) return void met.push({ known });
      const plugin = readPlugin(session.host, location);
      met.push({ known: { place, root: plugin.root, id: plugin.id, name: plugin.name }, plugin });
      return plugin;
    },
  });
  const skipped = met.filter(({ plugin }) => !plugin).map(({ known }) => known);
  const byName = [...Map.groupBy(met, ({ known }) => known.name).values()];
  // Which of two namesakes loads depends on the files of both, and on the plugins that they need.
  const isUnsure = skipped.length > 0 && byName.filter(({ length }) => length > 1).flat()
    .some(({ plugin }) => !plugin || plugin.manifest.dependencies);
  if (isUnsure) return inventoryWithout(session, { plugins: new Map(), pages });
  const known = byName.filter(({ length }) => length === 1).flat().map(({ known }) => known);
  return { inventory, skipped, known };
}
