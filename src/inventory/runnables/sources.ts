import { readFile } from "../../host/files.ts";
import { ancestors, child, isWithin } from "../../host/paths.ts";
import { type Document, jsonDocument, placeIn } from "../../text/document.ts";
import { asObject, asText, canonical, type JsonPath, membersOf } from "../../text/json.ts";
import { lineFinder } from "../../text/positions.ts";
import { decode, readJsonFile, valueOf } from "../../client/json_file.ts";
import { inlineCommands, launchersIn } from "../../client/launchers.ts";
import { MANIFEST_FILE, splitPluginId } from "../../client/plugin_rules.ts";
import type { Inventory } from "../inventory.ts";
import type { SettingsFile } from "../model.ts";
import { type Page, parsePage } from "../pages.ts";
import { pathsIn } from "../plugins/contents.ts";
import type { Plugin } from "../plugins/plugin.ts";
import { type Action, hookItem, type Item } from "./item.ts";

type Standing = Pick<Item, "needsTrust" | "inactive" | "set">;

function item(fields: Omit<Item, "identity">, detail: unknown = fields.action): Item {
  return { ...fields, identity: canonical([fields.kind, fields.name, detail]) };
}

/** A file that the client might act on and hookwarden cannot read counts as something that runs. */
function unknownItem(file: string, cause: string, standing: Standing): Item {
  const action: Action = { type: "unknown", words: `not reviewed: ${cause}` };
  const place = { file, line: 1 };
  return item({
    kind: "unknown",
    name: "unread file",
    when: "unknown",
    action,
    place,
    ...standing,
  });
}

function settingsItems({ declared, document, off }: SettingsFile): Item[] {
  return launchersIn(declared).map(({ kind, name, value, path, when, isCommand, isInteractive }) =>
    item(
      {
        kind,
        name,
        when,
        action: isCommand ? { type: "command", command: value } : { type: "value", value },
        place: placeIn(document, path),
        needsTrust: isInteractive ?? false,
        inactive: off?.message,
      },
      isCommand
        ? undefined
        : { type: "value", [/^https?:/.test(value) ? "url" : "command"]: value },
    )
  );
}

/** Plugins that the project turns on. They run from wherever this machine has or fetches them. */
function enabledPluginItems(
  { declared, document, off }: SettingsFile,
  { plugins }: Inventory,
): Item[] {
  const marketplaces = asObject(declared.extraKnownMarketplaces);
  return Object.entries(asObject(declared.enabledPlugins)).filter(([, on]) => on === true).map(
    ([id]) => {
      const plugin = plugins.find((found) => found.id === id && !found.off);
      const isReady = plugin && !plugin.needsTrust;
      return item({
        kind: "plugin",
        name: id,
        when: isReady ? "at start, as it is installed on this machine" : "once it is installed",
        action: { type: "value", value: "turns the plugin on" },
        place: placeIn(document, ["enabledPlugins", id]),
        needsTrust: !isReady,
        inactive: off?.message,
      }, marketplaces[splitPluginId(id).marketplace]);
    },
  );
}

function serverItems(
  servers: unknown,
  document: Document,
  path: JsonPath,
  when: string,
  standing: Standing,
) {
  return Object.entries(asObject(servers)).flatMap(([name, definition]) => {
    const { command, args, url, headersHelper } = asObject(definition);
    const actions: Action[] = [];
    if (asText(command)) actions.push({ type: "command", command, args: args ?? [] });
    if (asText(url)) actions.push({ type: "http", url });
    if (asText(headersHelper)) actions.push({ type: "command", command: headersHelper });
    const place = placeIn(document, [...path, name]);
    return actions.map((action) =>
      item({ kind: "mcp-server", name, when, action, place, ...standing }, [action, definition])
    );
  });
}

function serverFileItems(
  { session: { host } }: Inventory,
  path: string,
  standing: Standing,
): Item[] {
  const file = readJsonFile(host, path);
  if (file.state === "absent") return [];
  if (file.state === "unreadable") {
    return file.overLimit ? [unknownItem(path, file.cause, standing)] : [];
  }
  if (file.state === "invalid") return [unknownItem(path, "it is not valid JSON", standing)];
  const value = asObject(valueOf(file));
  const document = jsonDocument(path, file.text);
  // A plugin's file may leave the wrapper out.
  return "mcpServers" in value || !standing.set
    ? serverItems(value.mcpServers, document, ["mcpServers"], "at start", standing)
    : serverItems(value, document, [], "at start", standing);
}

function pluginItems(inventory: Inventory, plugin: Plugin): Item[] {
  const { root, id, manifest, modFile, off, uncertain, sets } = plugin;
  const { host } = inventory.session;
  const standing = {
    needsTrust: true,
    inactive: uncertain ? undefined : off?.message,
    set: { root },
  };
  const files = [child(root, ".mcp.json"), ...pathsIn(host, root, manifest.mcpServers)];
  const document = sets.find((set) => set.document.file === child(root, MANIFEST_FILE))?.document;
  const modules = modFile ? asObject(valueOf(readJsonFile(host, modFile))).modules : [];
  return [
    ...[...new Set(files)].flatMap((path) => serverFileItems(inventory, path, standing)),
    ...document
      ? serverItems(manifest.mcpServers, document, ["mcpServers"], "at start", standing)
      : [],
    ...membersOf(modules).map(([, module]) =>
      item({
        kind: "mod",
        name: id,
        when: "at start, inside the client",
        action: {
          type: "command",
          command: `\${CLAUDE_PLUGIN_ROOT}/hooks/${asText(module)}`,
          args: [],
        },
        place: { file: modFile ?? root, line: 1 },
        ...standing,
      })
    ),
  ];
}

function standingOf({ ownership: { needsTrust = false, off, root } }: Page): Standing {
  // Frontmatter that the client ignores takes nothing away from the body.
  return {
    needsTrust,
    inactive: off?.code === "ignored-frontmatter" ? undefined : off?.message,
    set: { root },
  };
}

function inlineCommandItems({ session: { host } }: Inventory, page: Page): Item[] {
  const content = readFile(host, page.file);
  if (content.state !== "read") return [];
  const text = decode(content.bytes);
  const lineAt = lineFinder(text);
  return inlineCommands(text).map(({ command, offset }) =>
    item({
      kind: "inline-command",
      name: page.name,
      when: `once the skill ${page.name} is invoked, if Bash is allowed`,
      action: { type: "command", command },
      place: { file: page.file, line: lineAt(offset) },
      ...standingOf(page),
    })
  );
}

async function agentServerItems(page: Page): Promise<Item[]> {
  if (!page.frontmatter?.yaml.includes("mcpServers")) return [];
  const { fields, document } = await parsePage(page);
  const when = `once the agent ${asText(fields.name) ?? page.name} is invoked`;
  const lists = Array.isArray(fields.mcpServers)
    ? membersOf(fields.mcpServers).map(([index, servers]) => ({
      servers,
      path: ["mcpServers", index],
    }))
    : [{ servers: fields.mcpServers, path: ["mcpServers"] }];
  return lists.flatMap(({ servers, path }) =>
    serverItems(servers, document, path, when, standingOf(page))
  );
}

/** Everything that the project brings, out of an inventory in which it is taken to be trusted. */
export async function projectItems(inventory: Inventory, top: string): Promise<Item[]> {
  const { session: { host, cwd }, files, sets, hooks, skills, agents, plugins } = inventory;
  const isOurs = ({ isFromProject }: { isFromProject?: boolean }) => isFromProject;
  const settings = files.filter(isOurs);
  const pages = (all: readonly Page[]) => all.filter(({ ownership }) => isOurs(ownership));
  return [
    hooks.filter(({ set }) => isOurs(set)).map(hookItem),
    sets.filter((set) => isOurs(set) && set.overLimit).map((
      { document, defects, needsTrust = false },
    ) => unknownItem(document.file, defects[0]?.cause ?? "", { needsTrust })),
    ancestors(cwd).filter((folder) => isWithin(host.platform, top, folder))
      .flatMap((folder) =>
        serverFileItems(inventory, child(folder, ".mcp.json"), { needsTrust: false })
      ),
    settings.flatMap(settingsItems),
    pages(skills).flatMap((page) => inlineCommandItems(inventory, page)),
    (await Promise.all(pages(agents).map(agentServerItems))).flat(),
    settings.flatMap((file) => enabledPluginItems(file, inventory)),
    plugins.filter(isOurs).flatMap((plugin) => pluginItems(inventory, plugin)),
  ].flat();
}
