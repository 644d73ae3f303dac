import type { JsonObject, JsonPath } from "../../text/json.ts";
import type { Document } from "../../text/document.ts";
import type { HookSet, Reason } from "../model.ts";

/** What a marketplace says about one of its plugins, and where it says it. */
export interface MarketplaceEntry {
  fields: JsonObject;
  document: Document;
  path: JsonPath;
}

/** A plugin's folder, before its files are read. */
export interface Location {
  root: string;
  marketplace: string;
  /** Left out where the manifest gives it. */
  id?: string;
  entry?: MarketplaceEntry;
  isCached?: boolean;
  /** Managed settings enable it. */
  isForced?: boolean;
  isFromProject?: boolean;
  needsTrust?: boolean;
  off?: Reason;
  uncertain?: string;
}

export interface Plugin extends Location {
  id: string;
  /** The manifest's name, which prefixes its skills and decides between namesakes. */
  name: string;
  manifest: JsonObject;
  /** A defect in its own files stops it, whatever settings say. */
  isBroken: boolean;
  /** One for each file that can declare hooks. */
  sets: HookSet[];
  /** The file that names a module to run inside the client. */
  modFile?: string;
}

/** Stops a plugin. The first reason stands. */
export function stop(plugin: Plugin, reason: Reason | undefined): void {
  plugin.off ??= reason;
  for (const set of plugin.sets) set.off ??= reason;
}
