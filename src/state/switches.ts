import { asList, asObject } from "../text/json.ts";
import type { Hook } from "../inventory/model.ts";
import type { Store } from "./store.ts";
import { hasFields } from "./stored.ts";

/** A switched-off hook of a cached plugin, which the plugin's next version would bring back. */
export interface PluginSwitch {
  plugin: string;
  hook: string;
  /** The versions, by folder, that have been dealt with. */
  roots: string[];
  recordsFile: string;
}

/** By hook id. */
export const SWITCHES: Store<PluginSwitch> = {
  name: "switches",
  version: 1,
  most: 10_000,
  holds: "which plugin hooks are switched off",
  isEntry: (value): value is PluginSwitch =>
    hasFields(value, { plugin: "string", hook: "string", recordsFile: "string", roots: "list" }),
  fromMemory: ({ pluginSwitches }) =>
    asList(pluginSwitches).map((entry) => [String(asObject(entry).hook), entry]),
};

/** Whether a new version of its plugin has brought back a hook that was switched off. */
export function hasDrifted(hook: Hook, switches: ReadonlyMap<string, PluginSwitch>): boolean {
  const { plugin, root = "" } = hook.set;
  const entry = switches.get(hook.id);
  return !!entry && hook.status !== "off" && entry.plugin === plugin?.id &&
    !entry.roots.includes(root);
}
