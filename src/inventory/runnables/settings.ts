import { isMissing } from "../../host/files.ts";
import { absolute } from "../../host/paths.ts";
import { placeIn } from "../../text/document.ts";
import { asObject, asText, canonical, isObject, type JsonPath, own } from "../../text/json.ts";
import { isInertVariable, useOfVariable, variableText } from "../../client/environment.ts";
import { splitPluginId } from "../../client/plugin_rules.ts";
import {
  grantIn,
  HELPERS,
  isCosmeticSetting,
  isInertSetting,
  SETTING_FAMILIES,
} from "../../client/setting_roles.ts";
import { SETTINGS } from "../../client/settings_schema.ts";
import { isAnnotation } from "../../client/shapes.ts";
import { withoutAliases } from "../../client/validation.ts";
import type { Inventory } from "../inventory.ts";
import type { Settings, SettingsFile } from "../model.ts";
import type { Plugin } from "../plugins/plugin.ts";
import { type Action, type Item, itemOf, type Terms } from "./item.ts";

function variableItems(
  { document, declared }: SettingsFile,
  { session, repository }: Settings,
  terms: Terms,
): Item[] {
  const { host, cwd } = session;
  const namesFile = (text: string) =>
    text !== "" &&
    [cwd, repository?.top ?? cwd].some((folder) =>
      !isMissing(host, absolute(host.platform, folder, text))
    );
  return Object.entries(asObject(declared.env)).map(([name, given]) => {
    const value = variableText(given);
    const { when, isCommand } = useOfVariable(name);
    const action: Action = isCommand
      ? { type: "command", command: value }
      : { type: "value", value };
    const place = placeIn(document, ["env", name]);
    const isInert = isInertVariable(name, value, namesFile);
    // Baselines hold the digest of this shape.
    const definition = isCommand
      ? action
      : { type: "value", [/^https?:/.test(value) ? "url" : "command"]: value };
    return itemOf({ kind: "env", name, when, action, place, isInert, ...terms }, definition);
  });
}

/** Plugins that the project turns on. They run from wherever this machine has or fetches them. */
function enabledPluginItems(
  { declared, document }: SettingsFile,
  plugins: readonly Plugin[],
  terms: Terms,
): Item[] {
  const marketplaces = asObject(withoutAliases(declared).extraKnownMarketplaces);
  return Object.entries(asObject(declared.enabledPlugins)).map(([id, choice]) => {
    const place = placeIn(document, ["enabledPlugins", id]);
    if (choice === false) {
      const action = { type: "rules", rules: "turns the plugin off" } as const;
      return itemOf({
        kind: "plugin",
        name: id,
        when: "at start",
        action,
        place,
        isInert: true,
        ...terms,
      });
    }
    const isReady = plugins.some((plugin) => plugin.id === id && !plugin.needsTrust);
    return itemOf(
      {
        kind: "plugin",
        name: id,
        when: isReady ? "at start, as it is installed on this machine" : "once it is installed",
        action: { type: "rules", rules: "turns the plugin on" },
        place,
        ...terms,
        needsTrust: !isReady,
      },
      own(marketplaces, splitPluginId(id).marketplace) ??
        { type: "value", command: "turns the plugin on" },
    );
  });
}

function settingItem(
  { document, scope }: SettingsFile,
  path: JsonPath,
  setting: unknown,
  terms: Terms,
): Item {
  const name = path.join(".");
  const fields = { name, place: placeIn(document, path), ...terms };
  const helper = own(HELPERS, name);
  const command = helper && asText(helper.isInteractive ? asObject(setting).command : setting);
  if (helper && command) {
    const action = { type: "command", command } as const;
    return itemOf({
      kind: "helper",
      when: helper.when,
      printsSecret: helper.printsSecret,
      action,
      ...fields,
      needsTrust: helper.isInteractive ?? false,
    });
  }
  const grant = grantIn(name, setting, scope === "local");
  if (grant) {
    const rules = [setting].flat().map((rule) => asText(rule) ?? canonical(rule));
    const action = { type: "rules", rules: rules.join(", ") } as const;
    return itemOf({
      kind: "grant",
      when: "lets the model act unasked",
      action,
      ...fields,
      ...grant,
    }, rules.toSorted());
  }
  const isInert = name === "permissions.defaultMode" || isInertSetting(name, setting);
  const when = isInert ? "which bears on what may run" : "which may start a program or direct data";
  const action: Action = isInert
    ? { type: "rules", rules: "its value is not shown" }
    : { type: "value", value: asText(setting) ?? JSON.stringify(setting) };
  return itemOf({ kind: "setting", when, action, isInert, ...fields }, setting);
}

/** Everything in a settings file but its hooks, whether or not this client would load the file. */
export function settingsItems(file: SettingsFile, inventory: Inventory): Item[] {
  const terms = { needsTrust: false, stopped: file.off };
  const parked = new Set(file.entries.map(({ path }) => path[0]));
  const isItem = (path: JsonPath) =>
    !isAnnotation(path.at(-1)) && !isCosmeticSetting(path.join("."));
  return Object.entries(file.declared).flatMap(([name, setting]): Item[] => {
    if (name === "hooks" || (parked.has(name) && !SETTINGS.has(name))) return [];
    if (isObject(setting) && name === "env") return variableItems(file, inventory, terms);
    if (isObject(setting) && name === "enabledPlugins") {
      return enabledPluginItems(file, inventory.plugins, terms);
    }
    const members: [JsonPath, unknown][] = isObject(setting) && SETTING_FAMILIES.includes(name)
      ? Object.entries(setting).map(([key, value]) => [[name, key], value])
      : [[[name], setting]];
    return members.filter(([path]) => isItem(path)).map(([path, value]) =>
      settingItem(file, path, value, terms)
    );
  });
}
