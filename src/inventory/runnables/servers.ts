import type { Host } from "../../host/host.ts";
import { type Document, jsonDocument, placeIn } from "../../text/document.ts";
import { asObject, asText, isObject, type JsonPath, membersOf, valueAt } from "../../text/json.ts";
import { variableText } from "../../client/environment.ts";
import { readJsonFile } from "../../client/json_file.ts";
import { isAnnotation } from "../../client/shapes.ts";
import { type Action, type Item, itemOf, type Terms, unknownItem } from "./item.ts";

type ServerKind = "mcp-server" | "lsp-server" | "helper";

/** A table of servers by name, or a list of them, and where it stands. */
export interface ServerTable {
  kind: ServerKind;
  servers: unknown;
  document: Document;
  path: JsonPath;
}

const WHEN: Readonly<Record<ServerKind, string>> = {
  "mcp-server": "at start",
  "lsp-server": "once a file in its language is opened",
  "helper": "in the background of an interactive session",
};

function actionsOf(definition: unknown): Action[] {
  const { command, args, url, headersHelper } = asObject(definition);
  const actions: Action[] = [];
  if (asText(command)) actions.push({ type: "command", command, args: args ?? [] });
  if (asText(url)) actions.push({ type: "http", url });
  // This one alone has no `args`, as it goes through a shell.
  if (asText(headersHelper)) actions.push({ type: "command", command: headersHelper });
  // A later client may know a way to start it that this one does not.
  return actions.length > 0 ? actions : [{ type: "value", value: JSON.stringify(definition) }];
}

export function serverItems(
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

/** The servers in a file such as `.mcp.json`, with or without the wrapper around their table. */
export function serverFileItems(host: Host, kind: ServerKind, file: string, terms: Terms): Item[] {
  const json = readJsonFile(host, file);
  if (json.state === "absent" || json.state === "empty") return [];
  if (json.state !== "parsed") {
    const cause = json.state === "unreadable" ? json.cause : "it is not valid JSON";
    return [unknownItem({ file, line: 1 }, cause, terms)];
  }
  const path = ["mcpServers", "lspServers", "monitors"].filter((key) => key in asObject(json.value))
    .slice(0, 1);
  const document = jsonDocument(file, json.text);
  return serverItems({ kind, servers: valueAt(json.value, path), document, path }, terms);
}
