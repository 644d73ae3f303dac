import { asList, asObject, isObject } from "../text/json.ts";
import type { Traits } from "../inventory/succession.ts";
import type { Store } from "./store.ts";
import { hasFields } from "./stored.ts";

/** A switch on a plugin's hooks, whose marks the plugin's next version would not have. */
export interface PluginSwitch {
  plugin: string;
  /** The hook's id when it was last seen. Without one, the switch covers the whole plugin. */
  hook?: string;
  /** The hook is an exception to the switch on its whole plugin. */
  isOn?: boolean;
  /** The skill that declares the hook. */
  skill?: string;
  /** The key in {@linkcode LINEUPS} of the hooks among which it was last seen. 0.1.0 kept none. */
  lineup?: string;
  /** The plugin's folders in which it was seen, the latest last. */
  roots: string[];
  recordsFile: string;
  /** For a plugin that is not cached, a folder whose sessions load it. */
  folder?: string;
}

/** A key is the first id of its hook, and stays as the id changes, so that `undo` finds it. */
export const SWITCHES: Store<PluginSwitch> = {
  name: "switches",
  version: 2,
  most: 10_000,
  holds: "which plugin hooks are switched off",
  isEntry: (value): value is PluginSwitch =>
    hasFields(value, { plugin: "string", recordsFile: "string", roots: "list" }) &&
    [value.hook, value.skill, value.lineup, value.folder, ...asList(value.roots)]
      .every((field) => field === undefined || typeof field === "string"),
  fromMemory: ({ pluginSwitches }) =>
    asList(pluginSwitches).map((entry) => [String(asObject(entry).hook), entry]),
};

/**
 * All the hooks of one version of a plugin or skill, by their fingerprint. A switch needs its
 * hook's siblings too, or it could take the heir of one of them for its own.
 */
export const LINEUPS: Store<Traits[]> = {
  name: "lineups",
  version: 1,
  most: SWITCHES.most,
  holds: "how switched-off plugin hooks are recognised",
  isEntry: (value): value is Traits[] =>
    Array.isArray(value) &&
    value.every((traits) =>
      hasFields(traits, { id: "string", event: "string", action: "string" }) &&
      isObject(traits.fields)
    ),
};
