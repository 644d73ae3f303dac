import { EVENTS, GUARD_EVENTS } from "./events.ts";
import type { Defect } from "./hook_map.ts";
import { isObject, type JsonObject, type JsonPath, membersOf } from "../text/json.ts";

/** How many levels the client looks below a top-level key, an unknown event or a group. */
export const SEARCH_DEPTH = 3;

const SERVERS = ["lspServers", "mcpServers"];

/** For each kind of file, the keys that hold the user's own names, which the client does not search. */
const NOT_SEARCHED = {
  settings: [
    ...SERVERS,
    "enabledPlugins",
    "env",
    "extraKnownMarketplaces",
    "managedMcpServers",
    "modelSettings",
    "pluginConfigs",
    "skillOverrides",
  ],
  hooksFile: [],
  /** A plugin's manifest, or frontmatter. */
  definition: [...SERVERS, "metadata"],
} as const;

export function isGroup(object: JsonObject): boolean {
  const { hooks } = object;
  const hasMatcher = "matcher" in object;
  if (!hasMatcher && Object.keys(object).some((key) => EVENTS.has(key))) return false;
  if (Array.isArray(hooks)) return hooks.length > 0;
  return isObject(hooks) && (hasMatcher || typeof hooks.type === "string");
}

/** A guard event used as a key of `object`, where the client does not expect one. */
function strayGuard(object: JsonObject, path: JsonPath): Defect | undefined {
  const event = GUARD_EVENTS.find((name) => {
    const value = object[name] ?? [];
    return !Array.isArray(value) || value.length > 0;
  });
  if (!event) return undefined;
  const cause = `${event} hooks stand outside the "hooks" object's list of events`;
  return { code: "parked", cause, path: [...path, event], fatal: true };
}

/**
 * Finds hooks that are out of place and might be guards. Rather than run without a guard that
 * somebody meant to have, the client drops the whole file.
 */
export function findStray(
  value: unknown,
  path: JsonPath,
  underEvent: boolean,
  depth = SEARCH_DEPTH,
  skipped: readonly unknown[] = [],
): Defect | undefined {
  if (typeof value !== "object" || skipped.includes(path.at(-1))) return undefined;
  if (isObject(value)) {
    const guard = strayGuard(value, path);
    if (guard) return guard;
    if (!underEvent && isGroup(value)) {
      return { code: "parked", cause: "a group of hooks is under no event", path, fatal: true };
    }
    const isInHandlerList = path.at(-2) === "hooks" && typeof path.at(-1) === "number";
    if (isInHandlerList && typeof value.type === "string") return undefined;
  }
  if (depth === 0) return undefined;
  for (const [key, member] of membersOf(value)) {
    if (typeof member !== "object") continue;
    const stray = findStray(
      member,
      [...path, key],
      underEvent || EVENTS.has(`${key}`),
      depth - 1,
      skipped,
    );
    if (stray) return stray;
  }
  return undefined;
}

/** The strays beside the `hooks` of a file's top-level object, by the key that they are under. */
export function straysBeside(
  object: JsonObject,
  kind: keyof typeof NOT_SEARCHED,
): Map<string, Defect> {
  const strays = new Map<string, Defect>();
  for (const [key, value] of Object.entries(object)) {
    if (key === "hooks") continue;
    const stray = strayGuard({ [key]: value }, []) ??
      findStray(value, [key], EVENTS.has(key), SEARCH_DEPTH, NOT_SEARCHED[kind]);
    if (stray) strays.set(key, stray);
  }
  return strays;
}
