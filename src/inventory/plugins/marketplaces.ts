import type { Host } from "../../host/host.ts";
import { kept } from "../../host/kept.ts";
import { absolute, child, isAbsolute, isWithin, parent } from "../../host/paths.ts";
import { jsonDocument } from "../../text/document.ts";
import { asObject, asText, type JsonObject, membersOf, own } from "../../text/json.ts";
import { KNOWN_MARKETPLACES_FILE, recordedPath } from "../../client/install_records.ts";
import { readJsonFile, valueOf } from "../../client/json_file.ts";
import { isLocal } from "../../client/marketplace_policy.ts";
import { isValidMarketplace, MARKETPLACE_FILE } from "../../client/plugin_rules.ts";
import { fromCwd } from "../../client/session.ts";
import type { Reading } from "../model.ts";
import { whyBanned } from "./enablement.ts";
import type { Location, MarketplaceEntry } from "./plugin.ts";
import { whyUnread } from "./records.ts";

export interface Marketplace extends Pick<Location, "off" | "uncertain" | "needsTrust"> {
  entries: ReadonlyMap<string, MarketplaceEntry>;
  /** The folder of a plugin that loads in place, not from the cache. */
  inPlaceRoot(entry: MarketplaceEntry): string | undefined;
}

type Registration = Pick<Marketplace, "off" | "uncertain" | "needsTrust"> & {
  source: JsonObject;
  location: string;
};

/** A folder that settings declare as a marketplace counts before it is registered. */
function declaration({ session, layers, trust }: Reading, name: string): Registration | undefined {
  const declared = layers.flatMap((layer) => {
    const source = asObject(
      asObject(own(asObject(layer.settings.extraKnownMarketplaces), name)).source,
    );
    const path = source.source === "directory" ? asText(source.path) : undefined;
    return path ? [{ source, path, needsTrust: layer.isFromProject }] : [];
  });
  const isUsable = ({ needsTrust }: { needsTrust?: boolean }) =>
    !needsTrust || trust.covers(session.cwd);
  const chosen = declared.findLast(isUsable) ?? declared.at(-1);
  if (!chosen) return undefined;
  const { source, path, needsTrust } = chosen;
  const registration = { source, needsTrust, location: fromCwd(session, path) };
  if (!isUsable(chosen)) {
    const message = "the project declares its marketplace, and is not trusted";
    return { ...registration, off: { code: "untrusted", message } };
  }
  return isAbsolute(session.host.platform, path) ? registration : {
    ...registration,
    off: { code: "plugin-not-loaded", message: "its marketplace is not registered yet" },
    uncertain: "one start may register the marketplace, and the next load the plugin",
  };
}

/** The folder of a plugin that lies inside its marketplace's `folder`. */
export function rootInMarketplace(
  host: Host,
  folder: string,
  catalogue: JsonObject,
  { fields: { source } }: MarketplaceEntry,
): string | undefined {
  if (typeof source !== "string") return undefined;
  const pluginRoot = asText(asObject(catalogue.metadata).pluginRoot) ?? ".";
  const root = absolute(
    host.platform,
    folder,
    /^\.(\/|$)/.test(source) ? source : `${pluginRoot}/${source}`,
  );
  return isWithin(host.platform, folder, root) ? root : undefined;
}

function readCatalogue(reading: Reading, registration: Registration): Marketplace | undefined {
  const { host } = reading.session;
  const { source, location } = registration;
  // A marketplace that was added by URL or as a file is recorded as that one file.
  const isOneFile = source.source === "url" || location.endsWith(".json");
  const path = isOneFile ? location : child(location, MARKETPLACE_FILE);
  const folder = isOneFile ? parent(parent(path)) : location;
  const file = readJsonFile(host, path);
  if (file.state !== "parsed" || !isValidMarketplace(file.value)) return undefined;
  const document = jsonDocument(path, file.text);
  const entries = new Map<string, MarketplaceEntry>();
  for (const [index, plugin] of membersOf(file.value.plugins).reverse()) {
    const fields = asObject(plugin);
    entries.set(asText(fields.name) ?? "", { fields, document, path: ["plugins", index] });
  }
  const catalogue = file.value;
  const inPlaceRoot = (entry: MarketplaceEntry) =>
    isLocal(source) ? rootInMarketplace(host, folder, catalogue, entry) : undefined;
  const { off = whyBanned(reading, source), uncertain, needsTrust } = registration;
  return { entries, inPlaceRoot, off, uncertain, needsTrust };
}

/** Returns a look-up of marketplaces by name, which reads each catalogue once and only if asked. */
export function marketplacesIn(reading: Reading, pluginsDir: string) {
  const { session } = reading;
  const { host } = session;
  const knownPath = child(pluginsDir, KNOWN_MARKETPLACES_FILE);
  const known = asObject(valueOf(readJsonFile(host, knownPath)));
  const registered = (name: string): Registration | undefined => {
    const record = asObject(own(known, name));
    const [source, path] = [asObject(record.source), asText(record.installLocation)];
    if (path === undefined) return undefined;
    const location = fromCwd(
      session,
      isLocal(source) ? path : recordedPath(host, pluginsDir, path),
    );
    return { source, location, off: whyUnread(host, knownPath) };
  };
  const read = new Map<string, Marketplace | undefined>();
  return (name: string): Marketplace | undefined =>
    kept(read, name, () => {
      const recorded = registered(name);
      const registration = recorded && !recorded.off
        ? recorded
        : declaration(reading, name) ?? recorded;
      return registration && readCatalogue(reading, registration);
    });
}
