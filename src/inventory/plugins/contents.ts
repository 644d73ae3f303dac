import type { Host } from "../../host/host.ts";
import { absolute, baseName, child, isWithin } from "../../host/paths.ts";
import { placeIn } from "../../text/document.ts";
import { asList, asObject, asText, isObject, type JsonObject } from "../../text/json.ts";
import type { NamedEvent } from "../../client/events.ts";
import { type HookMap, readHookMap } from "../../client/hook_map.ts";
import { readJsonFile, valueOf } from "../../client/json_file.ts";
import {
  ENTRY_COMPONENTS,
  HOOKS_FILE,
  HOOKS_FILE_FIELDS,
  MANIFEST_FILE,
  manifestDefect,
  splitPluginId,
} from "../../client/plugin_rules.ts";
import { checkFields } from "../../client/shapes.ts";
import { readWrappedHooks } from "../../client/validation.ts";
import type { HookSet } from "../model.ts";
import { type Contents, dropTogether, fatalDefect, jsonContents } from "../sets.ts";
import { type Location, type MarketplaceEntry, type Plugin, versionOf } from "./plugin.ts";

/** The paths under a manifest key that stay inside the plugin. */
export function pathsIn(host: Host, root: string, value: unknown): string[] {
  return [value].flat()
    .filter((path) => typeof path === "string")
    .map((path) => absolute(host.platform, root, path))
    .filter((path) => isWithin(host.platform, root, path));
}

/** The manifest's own faults, and the hooks that it declares inline. */
function readManifest(manifest: JsonObject): HookMap {
  const maps = Array.isArray(manifest.hooks)
    ? manifest.hooks.map((item, index) => isObject(item) && readHookMap(item, ["hooks", index]))
    : [isObject(manifest.hooks) && readHookMap(manifest.hooks, ["hooks"])];
  return {
    entries: maps.flatMap((map) => map ? map.entries : []),
    defects: [manifestDefect(manifest) ?? [], ...maps.map((map) => map ? map.defects : [])].flat(),
  };
}

function readHooksObject(object: JsonObject): HookMap {
  const map = readWrappedHooks(object);
  if (Array.isArray(object.hooks) && map.defects.length === 0) {
    map.defects.push(fatalDefect("malformed", '"hooks" is a list, not an object', ["hooks"]));
  }
  for (const { name, path } of checkFields(object, HOOKS_FILE_FIELDS).wrong) {
    map.defects.push(fatalDefect("invalid-setting", `its "${name}" has a bad value`, path));
  }
  return map;
}

function readHooksFile(host: Host, path: string): (Contents & { isMod: boolean })[] {
  const file = readJsonFile(host, path);
  if (file.state === "absent") return [];
  const contents = jsonContents(path, file, readHooksObject);
  if (file.state !== "unreadable" && file.hasBom) {
    contents.defects.push(fatalDefect("invalid-json", "it starts with a byte order mark"));
  } else if (Array.isArray(valueOf(file)) && contents.entries.length > 0) {
    contents.defects = [fatalDefect("malformed", "it holds a list of groups under no event")];
  }
  return [{ ...contents, isMod: asList(asObject(valueOf(file)).modules).length > 0 }];
}

/** Reads the entry's inline hooks, which replace the plugin's own unless one of them is invalid. */
function applyEntry(entry: MarketplaceEntry, own: readonly HookSet[], hasManifest: boolean) {
  const { fields, document } = entry;
  const path = [...entry.path, "hooks"];
  const map = readHookMap(isObject(fields.hooks) ? fields.hooks : undefined, path);
  const isValid = map.defects.every(({ code }) => code === "unknown-event");
  const events = isValid ? Object.keys(asObject(fields.hooks)) : [];
  const isReplaced = (event: NamedEvent) =>
    hasManifest ? events.includes(event) : events.length > 0;
  for (const set of own) {
    set.replaced = { isReplaced, at: placeIn(document, path) };
  }
  const defects = map.defects.map((defect) => ({ ...defect, fatal: !isValid }));
  return { document, entries: map.entries, defects };
}

function conflictsWithManifest({ fields }: MarketplaceEntry): boolean {
  return fields.strict === false && ENTRY_COMPONENTS.some((key) => fields[key] !== undefined);
}

/** Reads a plugin's manifest and hooks, and works out what their defects cost. */
export function readPlugin(host: Host, location: Location): Plugin {
  const { root, entry } = location;
  const manifestPath = child(root, MANIFEST_FILE);
  const manifestFile = readJsonFile(host, manifestPath);
  const manifest = asObject(valueOf(manifestFile));
  const name = asText(manifest.name) || splitPluginId(location.id ?? baseName(root)).name;
  const id = location.id ?? `${name}@${location.marketplace}`;
  const version = versionOf(location, manifest);
  const asSet = (contents: Contents): HookSet => ({
    ...contents,
    scope: "plugin",
    name: id,
    standing: location.isForced ? "managed" : "plugin",
    root,
    plugin: { id, isCached: location.isCached ?? false, version },
    isFromProject: location.isFromProject,
    needsTrust: location.needsTrust,
    off: location.off,
    uncertain: location.uncertain,
  });

  const manifestSet = manifestFile.state === "absent"
    ? undefined
    : asSet(jsonContents(manifestPath, manifestFile, readManifest));
  if (manifestSet && entry && conflictsWithManifest(entry)) {
    const cause = 'its marketplace entry has "strict": false and components, beside this manifest';
    manifestSet.defects.push(fatalDefect("invalid-manifest", cause));
  }
  const paths = new Set([child(root, HOOKS_FILE), ...pathsIn(host, root, manifest.hooks)]);
  const files = [...paths].flatMap((path) => readHooksFile(host, path));
  const sets = [...files.map(asSet), ...manifestSet ? [manifestSet] : []];
  // A hooks file that cannot be parsed is lost alone. A guard that is at risk stops the plugin.
  const failure = dropTogether(
    sets,
    "plugin",
    ({ code }, set) => set === manifestSet || code === "malformed" || code === "parked",
  );
  if (entry) sets.push(asSet(applyEntry(entry, sets, manifestSet !== undefined)));
  for (const set of sets) {
    set.off ??= failure;
    if (!set.loss) dropTogether([set], set.document === entry?.document ? "declaration" : "file");
  }
  const modFile = files.find(({ isMod }) => isMod)?.document.file;
  return {
    ...location,
    id,
    name,
    manifest,
    version,
    sets,
    modFile,
    isBroken: !!failure,
    off: location.off ?? failure,
  };
}
