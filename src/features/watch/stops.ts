/** Why a hook does not run, and in which folders that holds. */

import { isWithin } from "../../host/paths.ts";
import type { Obstacle } from "../../shell/obstacles.ts";
import type { Inventory } from "../../inventory/inventory.ts";
import { type Hook, isUnread, type Reason } from "../../inventory/model.ts";
import { type Choices, readChoices } from "../../inventory/plugins/enablement.ts";
import type { Stopped } from "../../state/watch.ts";
import { blockedScript } from "./scripts.ts";
import { chosenIn, identityOf, type SightedSource } from "./sources.ts";

export interface Stop {
  /** It quotes nothing from a file. */
  cause: string;
  fault: Stopped[string];
  /** For a hook that all folders share. A folder can have its own `PATH`, or lift a restriction. */
  holds: "here" | "most-folders" | "everywhere";
  /** The user's own settings turn its plugin off. */
  isChosen?: boolean;
  isFromLocalSettings?: boolean;
  /** It bears the mark of `disable`, whoever put that there. */
  isMarked?: boolean;
}

const OBSTACLES: Readonly<Partial<Record<Obstacle, string>>> = {
  "missing": "the script is missing",
  "empty": "the script is empty",
  "not-executable": "the script is not executable",
  "not-on-path": "the program is not on PATH",
  "interpreter-not-on-path": "the script's interpreter is not on PATH",
};

function stopFor({ files, restrictions }: Inventory, { code, message, at }: Reason): Stop {
  const setter = files.find(({ document }) => document.file === at?.file);
  const mayBeLifted = !at || restrictions.some((one) => one.code === code);
  const isMarked = code === "switched-off";
  return {
    cause: isMarked ? "something other than hookwarden switched it off" : message,
    fault: "settings",
    holds: setter?.isFromProject ? "here" : mayBeLifted ? "most-folders" : "everywhere",
    isFromLocalSettings: setter?.scope === "local",
    isMarked,
  };
}

export function stopOf(inventory: Inventory, hook: Hook): Stop | undefined {
  if (hook.status === "off" && hook.reason) return stopFor(inventory, hook.reason);
  const blocked = blockedScript(inventory, hook);
  if (!blocked) return undefined;
  const { obstacle, target: { path, isRelative, word } } = blocked;
  const { session: { host, cwd, home }, repository } = inventory;
  const holdsInProject = (file: string) =>
    isWithin(host.platform, repository?.top ?? cwd, file) &&
    !isWithin(host.platform, repository?.top ?? cwd, home);
  const isHere = isRelative || word.text.includes("CLAUDE_PROJECT_DIR") ||
    (path && holdsInProject(path));
  return {
    cause: OBSTACLES[obstacle] ?? "the script cannot start",
    fault: "script",
    holds: isHere ? "here" : obstacle.endsWith("on-path") ? "most-folders" : "everywhere",
  };
}

function pluginSuspension(
  inventory: Inventory,
  choices: Choices,
  { key, name = "", isShared }: SightedSource,
): Stop | undefined {
  const choice = choices.get(name);
  const chooser = inventory.files.find(({ document }) => document.file === chosenIn(key));
  if (!choice?.isOn && chooser?.off?.code === "dropped") return stopFor(inventory, chooser.off);
  const scope = choice?.isOn === false && choice.file.scope;
  // Where a project has stopped overriding the user's choice, the change is the project's.
  if (scope === "local" || (scope === "user" && isShared)) {
    const holds = scope === "local" ? "here" : "everywhere";
    return { cause: "its plugin is turned off", fault: "settings", holds, isChosen: true };
  }
  return choice?.isOn && !inventory.plugins.some(({ id }) => id === name)
    ? { cause: "the plugin is enabled but cannot be found", fault: "settings", holds: "everywhere" }
    : undefined;
}

/**
 * Says what stops a whole source without taking its hooks away, such as a file that does not parse.
 * The record keeps such a source as it was. `source` has the key that it was last remembered by.
 */
export function suspensionsIn(inventory: Inventory) {
  const choices = readChoices(inventory);
  const broken = new Map(
    inventory.sets.filter((set) => isUnread(set) && (!set.plugin || set.scope === "plugin"))
      .map((set) => [identityOf(set), set]),
  );
  return (identity: string, source: SightedSource): Stop | undefined => {
    const isPlugin = source.scope === "plugin";
    const suspension = isPlugin ? pluginSuspension(inventory, choices, source) : undefined;
    const set = broken.get(identity);
    const isTurnedOff = isPlugin && choices.get(source.name ?? "")?.isOn === false;
    if (suspension || !set || isTurnedOff) return suspension;
    const at = { file: set.document.file, line: 1 };
    return stopFor(inventory, set.off ?? { code: "dropped", message: "the file is broken", at });
  };
}
