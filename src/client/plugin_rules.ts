import type { Defect } from "./hook_map.ts";
import { asList, asObject, asText, isObject, type JsonObject } from "../text/json.ts";
import {
  anyObject,
  checkFields,
  either,
  type Fields,
  fields,
  flag,
  listOf,
  matching,
  type Shape,
  text,
  texts,
} from "./shapes.ts";
import { straysBeside } from "./strays.ts";

export const MANIFEST_FILE = ".claude-plugin/plugin.json";
export const MARKETPLACE_FILE = ".claude-plugin/marketplace.json";
export const HOOKS_FILE = "hooks/hooks.json";

/** The marketplaces that stand for a way of loading, not for a catalogue. */
export const INLINE = "inline";
export const SKILLS_DIR = "skills-dir";
export const FILELESS_MARKETPLACES: readonly string[] = ["builtin", "synced"];

/** A folder that holds one of these is itself a plugin, not a folder of plugins. */
export const PLUGIN_CONTENT: readonly string[] = [
  ".claude-plugin",
  "SKILL.md",
  "agents",
  "commands",
  "hooks",
  "skills",
];

/** The parts of a plugin that a marketplace entry can declare in its manifest's place. */
export const ENTRY_COMPONENTS: readonly string[] = ["agents", "commands", "hooks", "skills"];

const oneOrMore = (...shapes: Shape[]) => either(...shapes, listOf(either(...shapes)));

/** The fields that stop a plugin when they are wrong. The client forgives the descriptive ones. */
const MANIFEST = fields(
  ["name", matching(/^[^ ]+$/)],
  ["version", text],
  ["defaultEnabled", flag],
  ["dependencies", listOf(either(text, anyObject))],
  ["hooks", oneOrMore(matching(/^\.\/.*\.json$/), anyObject)],
  ["agents", oneOrMore(matching(/^\.\/.*\.md$/))],
  ["commands", either(oneOrMore(matching(/^\.\//)), anyObject)],
  ["skills", oneOrMore(matching(/^\.(\/|$)/))],
  ["mcpServers", oneOrMore(text, anyObject)],
);

/** The fields beside `hooks` that cost a hooks file its contents when they are wrong. */
export const HOOKS_FILE_FIELDS: Fields = fields(["description", text], ["modules", texts]);

export function manifestDefect(manifest: JsonObject): Defect | undefined {
  const [wrong] = checkFields({ name: undefined, ...manifest }, MANIFEST).wrong;
  if (!wrong) return [...straysBeside(manifest, "definition").values()][0];
  const cause = `the manifest's "${wrong.name}" is missing or has a value that the client rejects`;
  return { code: "invalid-manifest", cause, path: wrong.path, fatal: true };
}

export function isValidMarketplace(value: unknown): value is JsonObject {
  return isObject(value) && typeof value.name === "string" && isObject(value.owner);
}

export function splitPluginId(id: string): { name: string; marketplace: string } {
  const at = id.lastIndexOf("@");
  return at < 0
    ? { name: id, marketplace: "" }
    : { name: id.slice(0, at), marketplace: id.slice(at + 1) };
}

export interface Dependency {
  name: string;
  marketplace?: string;
  /** It asks for a range of versions, which hookwarden does not evaluate. */
  isVersioned: boolean;
}

export function dependenciesOf(manifest: JsonObject): Dependency[] {
  return asList(manifest.dependencies).map((dependency) => {
    const details = asObject(dependency);
    const { name, marketplace } = splitPluginId(asText(dependency) ?? asText(details.name) ?? "");
    return {
      name,
      marketplace: asText(details.marketplace) ?? (marketplace || undefined),
      isVersioned: "version" in details,
    };
  });
}
