import { isFolder } from "../../host/files.ts";
import { entriesOf } from "../../host/folders.ts";
import type { Host } from "../../host/host.ts";
import { baseName, child } from "../../host/paths.ts";
import { placeIn } from "../../text/document.ts";
import { asObject, asText, isObject, membersOf } from "../../text/json.ts";
import { findFrontmatter, mayHoldKey } from "../../client/frontmatter.ts";
import { readJsonFile, valueOf } from "../../client/json_file.ts";
import { MANIFEST_FILE } from "../../client/plugin_rules.ts";
import { type Page, readPage, readPageTree } from "../pages.ts";
import { pathsIn } from "../plugins/contents.ts";
import type { MarketplaceEntry, Plugin } from "../plugins/plugin.ts";
import { pluginOwnership } from "../skills.ts";
import { type Item, itemOf, type Terms, unknownItem } from "./item.ts";
import { inlineCommandsIn } from "./pages.ts";
import { declaredServerItems, SERVER_KEYS, serverFileItems } from "./servers.ts";

/** The kinds of server that a plugin can bring, each with the file that needs no declaration. */
const SERVERS = [
  { kind: "mcp-server", file: ".mcp.json" },
  { kind: "lsp-server", file: ".lsp.json" },
  { kind: "helper", file: "monitors/monitors.json" },
] as const;

/** The places that can declare a plugin's parts: its manifest, and its marketplace's entry. */
function declarationsOf({ root, manifest, sets, entry }: Plugin): MarketplaceEntry[] {
  const document = sets.find((set) => set.document.file === child(root, MANIFEST_FILE))?.document;
  const inManifest = !document ? [] : [
    { fields: manifest, document, path: [] },
    { fields: asObject(manifest.experimental), document, path: ["experimental"] },
  ];
  return entry ? [...inManifest, entry] : inManifest;
}

function serversOf(host: Host, plugin: Plugin, terms: Terms): Item[] {
  const declarations = declarationsOf(plugin);
  return SERVERS.flatMap(({ kind, file }) => {
    const key = SERVER_KEYS[kind];
    const named = declarations.flatMap(({ fields }) => pathsIn(host, plugin.root, fields[key]));
    const inline = declarations.flatMap(({ fields, document, path }) =>
      declaredServerItems({ kind, servers: fields[key], document, path: [...path, key] }, terms)
    );
    return [...new Set([child(plugin.root, file), ...named])]
      .flatMap((path) => serverFileItems(host, kind, path, terms)).concat(inline);
  });
}

/** The command files that a plugin names, as a path, a list of paths or a table of sources. */
export function namedCommands(host: Host, plugin: Plugin): Page[] {
  const ownership = pluginOwnership(plugin);
  const prefix = `${plugin.name}:`;
  return declarationsOf(plugin).flatMap(({ fields: { commands } }) => {
    const named = isObject(commands)
      ? Object.values(commands).map((command) => asObject(command).source)
      : commands;
    return pathsIn(host, plugin.root, named).flatMap((file) =>
      isFolder(host, file)
        ? readPageTree(host, { file, ownership }, prefix)
        : readPage(host, { file, ownership, name: prefix + baseName(file).replace(/\.md$/, "") })
    );
  });
}

/** What a table of commands holds itself: a command's text, and the tools that it may use. */
function writtenCommands(plugin: Plugin, terms: Terms): Item[] {
  return declarationsOf(plugin).flatMap(({ fields: { commands }, document, path }) =>
    Object.entries(asObject(commands)).flatMap(([key, command]) => {
      const { content, allowedTools } = asObject(command);
      const text = asText(content) ?? "";
      const place = placeIn(document, [...path, "commands", key]);
      const mayGrant = allowedTools !== undefined ||
        mayHoldKey(findFrontmatter(text)?.yaml ?? "", "allowed-tools");
      const grant = unknownItem(place, "a command that is declared here may allow tools", terms);
      return [
        ...inlineCommandsIn(`${plugin.name}:${key}`, text, () => place, terms),
        ...mayGrant ? [itemOf(grant, [key, command])] : [],
      ];
    })
  );
}

/** What a plugin starts besides its hooks and skills. */
export function pluginItems(host: Host, plugin: Plugin): Item[] {
  const { root, id, modFile, off, uncertain } = plugin;
  const stopped = uncertain || off?.code === "untrusted" ? undefined : off;
  const terms = { needsTrust: plugin.needsTrust ?? false, stopped, set: { root } };
  const modules = modFile ? asObject(valueOf(readJsonFile(host, modFile))).modules : [];
  const mods = membersOf(modules).map(([, module]) =>
    itemOf({
      kind: "mod",
      name: id,
      when: "at start, inside the client",
      action: {
        type: "command",
        command: `\${CLAUDE_PLUGIN_ROOT}/hooks/${asText(module)}`,
        args: [],
      },
      place: { file: modFile ?? root, line: 1 },
      ...terms,
    })
  );
  const programs = entriesOf(host, child(root, "bin")).filter(({ isFolder }) => !isFolder).map((
    { name, path },
  ) =>
    itemOf({
      kind: "helper",
      name,
      when: "whenever a Bash call names it, as its folder is on PATH",
      action: { type: "command", command: `\${CLAUDE_PLUGIN_ROOT}/bin/${name}`, args: [] },
      place: { file: path, line: 1 },
      ...terms,
    })
  );
  return [serversOf(host, plugin, terms), writtenCommands(plugin, terms), mods, programs].flat();
}
