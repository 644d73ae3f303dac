import * as v from "valibot";
import { asList, asObject, asText, isObject, own } from "../text/json.ts";
import {
  anything,
  chosenBy,
  type Fields,
  fields,
  filledText,
  flag,
  listOf,
  mapOf,
  matching,
  objectWith,
  oneOf,
  type Shape,
  text,
  texts,
  unjudged,
  url,
} from "./shapes.ts";

function source(required: Fields, optional: Fields = fields()): Shape {
  return objectWith(new Map([["source", text], ...optional]), required);
}

const checkout = fields(["ref path", text], ["sparsePaths", texts], ["skipLfs", flag]);
const packageName = matching(
  /^(?!.*\.\.)(@[a-z0-9][\w.-]*\/([a-z0-9][\w.-]*|\*)|[a-z0-9][\w.-]*)$/,
);

const SOURCES: Readonly<Record<string, Shape>> = {
  url: source(fields(["url", url]), fields(["headers", mapOf(text)], ["headersHelper", text])),
  github: source(fields(["repo", text]), checkout),
  git: source(fields(["url", text]), checkout),
  npm: source(fields(["package", packageName]), fields(["version", text], ["registry", url])),
  file: source(fields(["path", text])),
  directory: source(fields(["path", text])),
  "skills-dir": source(fields()),
  hostPattern: source(fields(["hostPattern", text])),
  pathPattern: source(fields(["pathPattern", text])),
  settings: source(
    fields(["name", filledText], ["plugins", listOf(unjudged)]),
    fields(["owner", objectWith(fields(["email url", text]), fields(["name", filledText]))]),
  ),
};

const KINDS = Object.keys(SOURCES);
const PLUGIN_KINDS = ["archive", "command", "git-subdir", "github", "npm", "unsupported", "url"];

const knownKind = objectWith(fields(), fields(["source", oneOf(KINDS.join(" "))]));

/** Where a marketplace comes from, or a rule about that. */
export const marketplaceSource: Shape = chosenBy((value) =>
  own(SOURCES, asText(asObject(value).source) ?? "") ?? knownKind
);

function isOfUnknownKind(holder: unknown, kinds: readonly string[]): boolean {
  const kind = asText(asObject(asObject(holder).source).source);
  return kind !== undefined && !kinds.includes(kind);
}

function namesKnownKinds(declaration: unknown): boolean {
  const plugins = asList(asObject(asObject(declaration).source).plugins);
  return !isOfUnknownKind(declaration, KINDS) &&
    !plugins.some((plugin) => isOfUnknownKind(plugin, PLUGIN_KINDS));
}

const declarations = mapOf(() => v.custom(namesKnownKinds));

/** The client skips a malformed declaration, but rejects a kind of source that it does not know. */
export const declaredMarketplaces: Shape = chosenBy((value) =>
  isObject(value) ? declarations : anything
);
