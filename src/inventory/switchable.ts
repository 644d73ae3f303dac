import { isSwitchedOff } from "../client/conditions.ts";
import type { Inventory } from "./inventory.ts";
import type { Hook } from "./model.ts";
import type { Plugin } from "./plugins/plugin.ts";
import { comesWith } from "./plugins/versions.ts";

export type Direction = "disable" | "enable";

/** Whether it bears the mark of `disable`, whatever else may keep it from running. */
export function isMarked({ handler }: Hook): boolean {
  return isSwitchedOff(handler.if);
}

export function isWellFormed({ entry }: Hook): boolean {
  return !!entry.group && !entry.defect;
}

/** Why hookwarden does not switch this hook, if so. `plugin` is the one that it comes with. */
export function refusalFor(hook: Hook, direction: Direction, plugin?: Plugin): string | undefined {
  const { set, event } = hook;
  if (set.scope === "managed" || (set.standing === "approved-frontmatter" && !set.plugin)) {
    return "it is a managed hook, which only an administrator may change";
  }
  if (plugin?.isForced) return "managed settings enable its plugin";
  if (event === "WorktreeCreate" && direction === "disable") {
    return 'an "if" on a WorktreeCreate hook makes `claude --worktree` fail';
  }
  return isWellFormed(hook)
    ? undefined
    : "the client does not load it as it is written; see `hookwarden doctor`";
}

export function pluginOf({ plugins }: Inventory, { set }: Hook): Plugin | undefined {
  return set.plugin && plugins.find((plugin) => comesWith(plugin, set));
}

export function canDisable(inventory: Inventory, hook: Hook): boolean {
  return !refusalFor(hook, "disable", pluginOf(inventory, hook));
}
