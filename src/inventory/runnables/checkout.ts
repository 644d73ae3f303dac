import { isMissing } from "../../host/files.ts";
import type { Host } from "../../host/host.ts";
import { child } from "../../host/paths.ts";
import { jsonDocument, placeIn } from "../../text/document.ts";
import { asObject, asText, membersOf } from "../../text/json.ts";
import { readJsonFile, valueOf } from "../../client/json_file.ts";
import { HOOKS_FILE, INLINE, MANIFEST_FILE, MARKETPLACE_FILE } from "../../client/plugin_rules.ts";
import type { Session } from "../../client/session.ts";
import type { Settings } from "../model.ts";
import { readPlugin } from "../plugins/contents.ts";
import { rootInMarketplace } from "../plugins/marketplaces.ts";
import type { Location } from "../plugins/plugin.ts";
import { resolveHooks } from "../resolve.ts";
import { findSkills, readSkillHooks } from "../skills.ts";
import { contentItems } from "./contents.ts";
import { type Item, itemOf, type Terms, unknownItem } from "./item.ts";

/** How the action of a plugin that lies elsewhere begins. */
export const FETCHES = "fetches the plugin from ";

const ONCE_INSTALLED: Terms = { needsTrust: false, needsInstall: true };

/** A marketplace's plugins that lie in its checkout, and an item for each that it fetches. */
function readMarketplace(host: Host, folder: string): { locations: Location[]; items: Item[] } {
  const file = child(folder, MARKETPLACE_FILE);
  const json = readJsonFile(host, file);
  if (json.state === "absent") return { locations: [], items: [] };
  if (json.state !== "parsed") {
    return {
      locations: [],
      items: [unknownItem({ file, line: 1 }, "it cannot be read as JSON", ONCE_INSTALLED)],
    };
  }
  const catalogue = asObject(json.value);
  const document = jsonDocument(file, json.text);
  const marketplace = asText(catalogue.name) ?? INLINE;
  const found: ReturnType<typeof readMarketplace> = { locations: [], items: [] };
  for (const [index, plugin] of membersOf(catalogue.plugins)) {
    const entry = { fields: asObject(plugin), document, path: ["plugins", index] };
    const id = `${asText(entry.fields.name)}@${marketplace}`;
    const root = rootInMarketplace(host, folder, catalogue, entry);
    if (root) {
      found.locations.push({ root, marketplace, id, entry });
      continue;
    }
    const { source } = entry.fields;
    const { url, repo, package: name, command } = asObject(source);
    const origin = asText(url ?? repo ?? name ?? source) ?? "an unknown source";
    found.items.push(itemOf({
      kind: "plugin",
      name: id,
      when: "with contents that are not in this folder",
      action: asText(command)
        ? { type: "command", command }
        : { type: "rules", rules: FETCHES + origin },
      place: placeIn(document, entry.path),
      ...ONCE_INSTALLED,
    }, entry.fields));
  }
  return found;
}

/** Whether the start folder is a plugin even though it has no manifest. */
function hasPluginHooks({ host, cwd }: Session, folder: string): boolean {
  return folder === cwd && !isMissing(host, child(folder, HOOKS_FILE));
}

/**
 * What the plugins whose source is in `folders` would run once they are installed, and their roots.
 * `loaded` has the roots of those that the session loads already.
 */
export async function checkoutItems(
  settings: Settings,
  folders: readonly string[],
  loaded: ReadonlySet<string>,
) {
  const { session } = settings;
  const { host } = session;
  const marketplaces = folders.map((folder) => readMarketplace(host, folder));
  const listed = marketplaces.flatMap(({ locations }) => locations);
  const listedRoots = new Set(listed.map(({ root }) => root));
  const unlisted = folders.filter((folder) =>
    !listedRoots.has(folder) &&
    (!isMissing(host, child(folder, MANIFEST_FILE)) || hasPluginHooks(session, folder))
  );
  const plugins = [
    ...listed,
    ...unlisted.map((root) => ({ root, marketplace: INLINE, id: checkoutId(host, root) })),
  ]
    .filter(({ root }) => !loaded.has(root))
    .map((location) => readPlugin(host, location));
  const skills = findSkills(settings, [], plugins).filter(({ ownership }) => ownership.plugin);
  const sets = [
    ...plugins.flatMap((plugin) => plugin.sets),
    ...await readSkillHooks(settings, skills),
  ];
  const hooks = resolveHooks({ ...settings, restrictions: [] }, sets);
  const items = [
    marketplaces.flatMap(({ items }) => items),
    await contentItems(host, { sets, hooks, skills, agents: [], plugins }),
  ].flat();
  return {
    roots: new Set(plugins.map(({ root }) => root)),
    items: items.map((item) => ({ ...item, ...ONCE_INSTALLED })),
  };
}

/** The folder's name would do for the client, but differs from one checkout to the next. */
function checkoutId(host: Host, root: string): string {
  const { name } = asObject(valueOf(readJsonFile(host, child(root, MANIFEST_FILE))));
  return `${asText(name) ?? "plugin"}@${INLINE}`;
}
