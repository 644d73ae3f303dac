import { parent, withSlashes } from "../host/paths.ts";
import { installRecords } from "../client/install_records.ts";
import { readJsonFile, valueOf } from "../client/json_file.ts";
import type { Host } from "../host/host.ts";
import type { Hook } from "../inventory/model.ts";
import type { PluginSwitch } from "./memory.ts";

/** `known` without the entries for the same hooks as `others`. */
export function withoutSwitches(known: readonly PluginSwitch[], others: readonly PluginSwitch[]) {
  return known.filter(({ hook }) => !others.some((other) => other.hook === hook));
}

/** `known` with `added`, keeping the versions that have been dealt with before. */
export function withSwitches(known: readonly PluginSwitch[], added: readonly PluginSwitch[]) {
  const byHook = new Map(known.map((entry) => [entry.hook, entry]));
  for (const entry of added) {
    const roots = [...new Set([...byHook.get(entry.hook)?.roots ?? [], ...entry.roots])];
    byHook.set(entry.hook, { ...entry, roots });
  }
  return [...byHook.values()];
}

/** Whether a plugin with a switched-off hook is installed in a version that was never looked at. */
export function hasUnseenVersion(host: Host, switches: readonly PluginSwitch[]): boolean {
  return [...Map.groupBy(switches, ({ recordsFile }) => recordsFile)].some(([file, entries]) => {
    const records = installRecords(valueOf(readJsonFile(host, file)), parent(file));
    return entries.some(({ plugin, roots }) =>
      records.get(plugin)?.some(({ installPath }) =>
        !roots.includes(withSlashes(host.platform, installPath))
      )
    );
  });
}

/** Whether a new version of its plugin has brought back a hook that was switched off. */
export function hasDrifted(hook: Hook, switches: readonly PluginSwitch[]): boolean {
  const { plugin, root = "" } = hook.set;
  return hook.status !== "off" &&
    switches.some((entry) =>
      entry.plugin === plugin?.id && entry.hook === hook.id && !entry.roots.includes(root)
    );
}
