import type { Host } from "../../host/host.ts";
import { type Document, jsonDocument, placeIn } from "../../text/document.ts";
import { asObject, asText, isObject, type JsonPath, membersOf } from "../../text/json.ts";
import { variableText } from "../../client/environment.ts";
import { readJsonFile } from "../../client/json_file.ts";
import { isAnnotation } from "../../client/shapes.ts";
import { type Action, type Item, itemOf, type Terms, unknownItem } from "./item.ts";

type ServerKind = "mcp-server" | "lsp-server" | "helper";

/** A table of servers by name, or a list of them, and where it stands. */
interface ServerTable {
  kind: ServerKind;
  servers: unknown;
  document: Document;
  path: JsonPath;
}

/** The key under which each kind is declared. */
export const SERVER_KEYS: Readonly<Record<ServerKind, string>> = {
  "mcp-server": "mcpServers",
  "lsp-server": "lspServers",
  "helper": "monitors",
};

const WHEN: Readonly<Record<ServerKind, string>> = {
  "mcp-server": "at start",
  "lsp-server": "once a file in its language is opened",
  "helper": "in the background of an interactive session",
};

function startsOf(definition: unknown): Action[] {
  const { command, args, url, headersHelper } = asObject(definition);
  const actions: Action[] = [];
  if (asText(command)) actions.push({ type: "command", command, args: args ?? [] });
  if (asText(url)) actions.push({ type: "http", url });
  // This one alone has no `args`, as it goes through a shell.
  if (asText(headersHelper)) actions.push({ type: "command", command: headersHelper });
  return actions;
}

function actionsOf(definition: unknown): Action[] {
  const actions = startsOf(definition);
  // A later client may know a way to start it that this one does not.
  return actions.length > 0 ? actions : [{ type: "value", value: JSON.stringify(definition) }];
}

function serverItems(
  { kind, servers, document, path }: ServerTable,
  terms: Terms,
  when = WHEN[kind],
): Item[] {
  return membersOf(servers).filter(([key, definition]) =>
    isObject(definition) || !isAnnotation(key)
  )
    .flatMap(([key, definition]) => {
      const name = typeof key === "string" ? key : asText(asObject(definition).name) ?? String(key);
      const place = placeIn(document, [...path, key]);
      // What a variable names, as `NODE_OPTIONS` does, runs with the server.
      const env = asObject(asObject(definition).env);
      return actionsOf(definition).map((action) =>
        itemOf({
          kind,
          name,
          when,
          action,
          place,
          values: Object.values(env).map(variableText),
          variables: Object.keys(env),
          ...terms,
          printsSecret: action.type === "command" && !action.args,
        }, [action, definition])
      );
    });
}

/** The servers under a key of a manifest or of frontmatter, which may hold a list of tables. */
export function declaredServerItems(table: ServerTable, terms: Terms, when?: string): Item[] {
  // A list of monitors is one table.
  if (!Array.isArray(table.servers) || table.kind === "helper") {
    return serverItems(table, terms, when);
  }
  return table.servers.flatMap((servers, index) =>
    serverItems({ ...table, servers, path: [...table.path, index] }, terms, when)
  );
}

/** The servers in a file such as `.mcp.json`, with or without the wrapper around their table. */
export function serverFileItems(host: Host, kind: ServerKind, file: string, terms: Terms): Item[] {
  const json = readJsonFile(host, file);
  if (json.state === "absent" || json.state === "empty") return [];
  if (json.state !== "parsed") {
    const cause = json.state === "unreadable" ? json.cause : "it is not valid JSON";
    return [unknownItem({ file, line: 1 }, cause, terms)];
  }
  const document = jsonDocument(file, json.text);
  const itemsAt = (path: JsonPath, servers: unknown) =>
    serverItems({ kind, servers, document, path }, terms);
  const key = SERVER_KEYS[kind];
  const { [key]: wrapped, ...others } = asObject(json.value);
  if (wrapped === undefined) return itemsAt([], json.value);
  // A reader that does not take it for a wrapper starts what stands beside it.
  const beside = Object.entries(others).filter(([, definition]) => startsOf(definition).length > 0);
  return [...itemsAt([key], wrapped), ...itemsAt([], Object.fromEntries(beside))];
}
