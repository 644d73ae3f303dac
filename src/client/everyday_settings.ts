/** The settings that the client rewrites in everyday use, and that bear on no hook. */

import type { Host } from "../host/host.ts";
import { fingerprint } from "../text/hash.ts";
import { asObject, isObject, own } from "../text/json.ts";
import { readJsonFile, valueOf } from "./json_file.ts";

type Table = Readonly<Record<string, (value: unknown) => boolean>>;

const isText = (value: unknown) => typeof value === "string";
const isTexts = (value: unknown) => Array.isArray(value) && value.every(isText);

/** Each with the values that are sure to be valid, since a bad one costs the file its hooks. */
const SETTINGS: Table = {
  alwaysThinkingEnabled: (value) => typeof value === "boolean",
  disabledMcpjsonServers: isTexts,
  effortLevel: isText,
  enabledMcpjsonServers: isTexts,
  model: isText,
  outputStyle: isText,
  permissions: isObject,
  theme: isText,
};

const PERMISSIONS: Table = { allow: isTexts, ask: isTexts, deny: isTexts };

function without(table: Table, object: unknown) {
  return Object.entries(asObject(object)).filter(([name, value]) => !own(table, name)?.(value));
}

/** Changes whenever a settings file does, unless only an everyday setting has. */
export function hookPrint(host: Host, path: string): string {
  const file = readJsonFile(host, path);
  const settings = file.state === "absent" ? {} : valueOf(file);
  if (!isObject(settings)) return fingerprint(file.state + ("text" in file ? file.text : ""));
  return fingerprint(
    JSON.stringify([without(SETTINGS, settings), without(PERMISSIONS, settings.permissions)]),
  );
}
