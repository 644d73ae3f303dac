import type { Inventory } from "./inventory.ts";
import { pluginNamed } from "./lookup.ts";
import { type HookSet, SCOPES } from "./model.ts";

/** Narrows a command to some sources. One must pass each filter that is given. */
export interface SourceFilter {
  /** Only this plugin and its skills, by `name` or `name@marketplace`. */
  plugin?: string;
  /** Only the sources of this scope. */
  source?: string;
}

/** As much of a source as a filter asks about. */
export type Source = Pick<HookSet, "scope" | "plugin">;

export function isNarrowed({ plugin, source }: SourceFilter): boolean {
  return (plugin ?? source) !== undefined;
}

/** The same filter with its plugin's whole id. A name that means nothing is refused. */
export async function resolveFilter(
  inventory: Pick<Inventory, "plugins">,
  { plugin, source }: SourceFilter,
): Promise<SourceFilter> {
  if (source !== undefined && !SCOPES.some((scope) => scope === source)) {
    throw (await import("../text/suggest.ts")).unknownName("source", source, SCOPES);
  }
  return {
    source,
    plugin: plugin === undefined ? undefined : (await pluginNamed(inventory, plugin)).id,
  };
}

/** Takes a filter from `resolveFilter`. */
export function passes({ plugin, source }: SourceFilter, one: Source): boolean {
  return (plugin === undefined || one.plugin?.id === plugin) &&
    (source === undefined || one.scope === source);
}

export function asSource({ id, isCached = false }: Inventory["plugins"][number]): Source {
  return { scope: "plugin", plugin: { id, isCached } };
}
