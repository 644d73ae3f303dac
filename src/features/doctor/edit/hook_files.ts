import { realOrGiven } from "../../../host/files.ts";
import { kept } from "../../../host/kept.ts";
import { whenLoaded } from "../../../host/lazy.ts";
import { child } from "../../../host/paths.ts";
import { filesRunBy } from "../../../inventory/conducts.ts";
import type { Inventory } from "../../../inventory/inventory.ts";
import type { Hook } from "../../../inventory/model.ts";
import type { Check } from "../../check.ts";
import { isExamined } from "../examine.ts";

/** By real path, each file that can declare hooks or that one starts or loads, with those hooks. */
export function hookFiles(
  inventory: Inventory,
  checks: readonly Check[],
): Promise<Map<string, Set<Hook>>> {
  return whenLoaded(() => {
    const files = new Map<string, Set<Hook>>();
    const hooksOf = (file: string) =>
      kept(files, realOrGiven(inventory.session.host, file), () => new Set<Hook>());
    for (const { document } of inventory.sets) hooksOf(document.file);
    for (const check of checks) check.otherFiles?.(inventory).forEach(hooksOf);
    for (const hook of inventory.hooks.filter(isExamined)) {
      const { document, scope, root } = hook.set;
      const manifest = scope === "plugin" && root
        ? [child(root, ".claude-plugin/plugin.json")]
        : [];
      for (const file of [document.file, ...manifest, ...filesRunBy(inventory, hook)]) {
        hooksOf(file).add(hook);
      }
    }
    return files;
  });
}
