import { canonical } from "../../text/json.ts";
import type { Hook, HookSet } from "../../inventory/model.ts";
import type { Direction } from "../../inventory/switchable.ts";

/** How far a switch reaches. */
export interface SwitchReach {
  /** The ids of the hooks that it is said of. */
  hooks: string[];
  /** Where the switch holds. */
  extent: "every-folder" | "this-project" | "this-checkout";
  /** The same for the user. */
  message: string;
  /** For a hook that was disabled in every folder, what the client offers for one folder alone. */
  onlyHere?: string;
}

const LOCAL_FILE = ".claude/settings.local.json";

function nearestForOneFolder({ scope, name, plugin }: HookSet): string {
  if (plugin) {
    return `"enabledPlugins": {${JSON.stringify(plugin.id)}: false} in ${LOCAL_FILE} turns off ` +
      "the whole plugin there, with its skills and commands";
  }
  if (scope === "skill") {
    return `"skillOverrides": {${JSON.stringify(name)}: "off"} in ${LOCAL_FILE} turns off the ` +
      "whole skill there";
  }
  return `"disableAllHooks": true in ${LOCAL_FILE} stops all of your hooks there, or you can ` +
    `move the ${scope === "agent" ? "agent" : "hook"} into the projects that need it`;
}

function reachOf(
  set: HookSet,
  direction: Direction,
  isLasting: boolean,
): Omit<SwitchReach, "hooks"> {
  if (set.scope === "local") {
    return { extent: "this-checkout", message: "This holds in this project, for you alone." };
  }
  if (set.isFromProject && !set.plugin?.isCached) {
    const message = "This holds in this project, for everyone who gets the file.";
    return { extent: "this-project", message };
  }
  if (direction === "enable") {
    return { extent: "every-folder", message: "This holds in every folder." };
  }
  return {
    extent: "every-folder",
    message: `This holds in every folder${
      isLasting ? ", and for the plugin's later versions" : ""
    }.`,
    onlyHere: `The client cannot switch a hook off for one folder; ${nearestForOneFolder(set)}.`,
  };
}

/** One entry for each different thing that there is to say. */
export function reachesOf(
  hooks: readonly Hook[],
  direction: Direction,
  isWhole: boolean,
): SwitchReach[] {
  const said = hooks.map(({ id, set }) => (
    { id, reach: reachOf(set, direction, isWhole || !!set.plugin?.isCached) }
  ));
  return [...Map.groupBy(said, ({ reach }) => canonical(reach)).values()].flatMap((same) =>
    same[0] ? { hooks: [...new Set(same.map(({ id }) => id))], ...same[0].reach } : []
  );
}
