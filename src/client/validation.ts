import { type Defect, type HookMap, looseEntries, readHookMap } from "./hook_map.ts";
import { asList, type JsonObject, type JsonPath, valueAt } from "../text/json.ts";
import { marketplaceSource } from "./marketplace_schema.ts";
import { SETTING_ALIASES, SETTINGS } from "./settings_schema.ts";
import { checkFields, type Fields, fields, fits, isAnnotation, text } from "./shapes.ts";
import { straysBeside } from "./strays.ts";

/** Reads the `hooks` of a file's top-level object, and the hooks parked beside it. */
export function readWrappedHooks(
  object: JsonObject,
  straysAreFatal = true,
  kind: "settings" | "hooksFile" = "hooksFile",
): HookMap {
  const strays = straysBeside(object, kind);
  const { entries, defects } = readHookMap(object.hooks, ["hooks"]);
  for (const [key, value] of Object.entries(object)) {
    if (key === "hooks") continue;
    const stray = strays.get(key);
    const cause = 'hooks stand outside the "hooks" object';
    const parked: Defect = { code: "parked", cause, path: [key], fatal: false };
    const found = SETTINGS.has(key) ? [] : looseEntries(value, parked);
    if (stray && straysAreFatal) defects.push(stray);
    else if (found.length > 0) defects.push(parked);
    for (const entry of found) entries.push(entry);
  }
  // Where one stray costs the whole file, the harmless ones beside it would only repeat that.
  const isFatal = straysAreFatal && defects.some(({ code, fatal }) => code === "parked" && fatal);
  return {
    entries,
    defects: defects.filter(({ code, fatal }) => code !== "parked" || fatal === isFatal),
  };
}

export interface ValidatedSettings extends HookMap {
  /** The settings that take effect: none when the client drops the file. */
  settings: JsonObject;
  /** A setting that this version of hookwarden cannot judge, so the file might be dropped. */
  unjudged?: JsonPath;
}

/** Managed keys that lock on a stray value, where others are dropped. */
const FAIL_CLOSED: readonly string[] = ["allowManagedHooksOnly"];

/** Managed lists that lose only the rule at fault, and are empty if they are no list. */
const RULE_LISTS: Fields = fields(["allowedHttpHookUrls", text], [
  "blockedMarketplaces strictKnownMarketplaces",
  marketplaceSource,
]);

/** The key under which a file sets `name`, which may be an alias. */
export function spellingOf(declared: JsonObject, name: string): string {
  const alias = [...SETTING_ALIASES].find(([, meant]) => meant === name)?.[0];
  const isSet = (key: string) => (declared[key] ?? null) !== null;
  return alias && isSet(alias) && !isSet(name) ? alias : name;
}

/** A file's settings under their first names. */
export function withoutAliases(declared: JsonObject): JsonObject {
  const settings = { ...declared };
  for (const [alias, name] of SETTING_ALIASES) {
    if (spellingOf(declared, name) === alias) settings[name] = declared[alias];
    delete settings[alias];
  }
  return settings;
}

/** Judges a settings file. A managed file loses only the key at fault; any other, everything. */
export function validateSettings(object: JsonObject, isManaged: boolean): ValidatedSettings {
  const settings = withoutAliases(object);
  const { entries, defects } = readWrappedHooks(settings, !isManaged, "settings");
  const { wrong, unknown } = checkFields(settings, SETTINGS);
  const asWritten = ([name, ...rest]: JsonPath) => [spellingOf(object, String(name)), ...rest];
  if (isManaged && defects.some(({ fatal }) => fatal)) delete settings.hooks;
  for (const { name, path: found } of wrong) {
    if (isManaged && FAIL_CLOSED.includes(name)) continue;
    const rules = isManaged ? RULE_LISTS.get(name) : undefined;
    if (rules) settings[name] = asList(settings[name]).filter((rule) => fits(rules, rule));
    else delete settings[name];
    const path = asWritten(found);
    const fault = valueAt(object, path) === undefined
      ? "lacks a required field"
      : "has a bad value";
    const cause = `the setting "${path[0]}" ${fault}`;
    defects.push({ code: "invalid-setting", cause, path, fatal: !isManaged });
  }
  const isDropped = !isManaged && defects.some(({ fatal }) => fatal);
  const unjudged = unknown.map(asWritten).find((path) => !isAnnotation(path.at(-1)));
  return { entries, defects, settings: isDropped ? {} : settings, unjudged };
}
