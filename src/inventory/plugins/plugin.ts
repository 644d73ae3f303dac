import { baseName } from "../../host/paths.ts";
import type { Document } from "../../text/document.ts";
import { asText, type JsonObject, type JsonPath } from "../../text/json.ts";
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
  /** The project that it is installed for, if not for all. */
  installedFor?: string;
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
  version?: string;
  /** A defect in its own files stops it, whatever settings say. */
  isBroken: boolean;
  /** One for each file that can declare hooks. */
  sets: HookSet[];
  /** The file that names a module to run inside the client. */
  modFile?: string;
}

/** A cached plugin that states no version is kept in a folder named after its commit. */
export function versionOf({ root, isCached }: Location, manifest: JsonObject): string | undefined {
  const version = asText(manifest.version) ?? (isCached ? baseName(root) : "");
  return /^[\w.+-]{1,40}$/.test(version) ? version : undefined;
}

/** Stops a plugin. The first reason stands. */
export function stop(plugin: Plugin, reason: Reason | undefined): void {
  plugin.off ??= reason;
  for (const set of plugin.sets) set.off ??= reason;
}
