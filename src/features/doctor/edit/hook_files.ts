import { fileKey, isSameFile } from "../../../host/files.ts";
import { kept } from "../../../host/kept.ts";
import { whenLoaded } from "../../../host/lazy.ts";
import type { Session } from "../../../client/session.ts";
import { filesRunBy } from "../../../inventory/conducts.ts";
import { type Inventory, takeInventory } from "../../../inventory/inventory.ts";
import type { Hook } from "../../../inventory/model.ts";
import type { Check } from "../../check.ts";
import { isExamined } from "../examine.ts";
import { manifestIn } from "./gate.ts";

/** A file that can declare hooks, or that one starts or loads. */
export interface HookFile {
  key: string;
  hooks: Set<Hook>;
  inventory: Inventory;
}

function filesIn(inventory: Inventory, checks: readonly Check[]): Promise<HookFile[]> {
  return whenLoaded(() => {
    const files = new Map<string, HookFile>();
    const add = (path: string) => {
      const key = fileKey(inventory.session.host, path);
      return kept(files, key, () => ({ key, hooks: new Set<Hook>(), inventory }));
    };
    for (const { document } of inventory.sets) add(document.file);
    for (const check of checks) check.otherFiles?.(inventory).forEach(add);
    for (const hook of inventory.hooks.filter(isExamined)) {
      const { document, scope, root } = hook.set;
      const manifest = scope === "plugin" && root ? [manifestIn(root)] : [];
      for (const path of [document.file, ...manifest, ...filesRunBy(inventory, hook)]) {
        add(path).hooks.add(hook);
      }
    }
    return [...files.values()];
  });
}

/**
 * The session's files, then those that it would have with `plugin` loaded too: a hook is not told of
 * `--plugin-dir`, and a plugin that is being written is seldom installed.
 */
export async function hookFiles(
  session: Session,
  plugin: string | undefined,
  checks: readonly Check[],
): Promise<HookFile[]> {
  const inventory = await takeInventory(session);
  const files = await filesIn(inventory, checks);
  if (!plugin || inventory.plugins.some(({ root }) => isSameFile(session.host, root, plugin))) {
    return files;
  }
  const flags = { ...session.flags, pluginDirs: [plugin] };
  return [...files, ...await filesIn(await takeInventory({ ...session, flags }), checks)];
}
