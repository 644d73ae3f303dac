/** The script that a hook is there to start: its name, and whether it can start. */

import { statOf } from "../../host/files.ts";
import { absolute, baseName } from "../../host/paths.ts";
import { commandTargets, type Conduct } from "../../shell/conduct/model.ts";
import { requiredTargets } from "../../shell/conduct/starting.ts";
import { SCRIPT_ENDING } from "../../shell/known_programs.ts";
import type { Obstacle } from "../../shell/obstacles.ts";
import { fileOf, obstacleTo, type Target } from "../../shell/targets.ts";
import { commandOfHook } from "../../inventory/commands.ts";
import type { Hook, Settings } from "../../inventory/model.ts";
import { scriptOf } from "../../inventory/names.ts";

const SHELL_SCRIPT = /\.(ba|z)?sh$/;

function mainName({ handler }: Hook): string | undefined {
  return scriptOf(handler)?.split(" ")[0];
}

/** The script may be what a wrapper is given to run, and then it is no target of the command. */
function mainTargets(hook: Hook, conduct: Conduct): Target[] {
  const name = mainName(hook);
  const isMain = (value = "") => baseName(value) === name;
  const started = commandTargets(conduct).filter(({ word }) => isMain(word.value));
  if (started.length > 0) return started;
  return conduct.calls.flat()
    .filter(({ value }) => isMain(value) && value?.startsWith("/"))
    .map((word) => ({
      role: "script",
      word,
      context: conduct.context,
      path: word.value,
      isPath: true,
    }));
}

/**
 * A name that no file bears out is only a value from a settings file, and may not be printed.
 * `earlier` is the name that it had while it existed.
 */
export function scriptName(settings: Settings, hook: Hook, earlier?: string): string | undefined {
  const conduct = commandOfHook(settings, hook);
  if (!conduct) return undefined;
  const { host } = settings.session;
  const { root } = hook.set;
  const name = mainName(hook);
  const existing = (paths: (string | undefined)[]) => {
    const found = paths.find((path) => path && statOf(host, path)?.isFile);
    return found && baseName(found);
  };
  // Some plugins name their script only inside a line of JavaScript.
  const inPlugin = root && name
    ? conduct.calls.flat().flatMap(({ text }) => text.split(/[\s'"`(),;]+/))
      .filter((part) => baseName(part) === name).map((part) => absolute(host.platform, root, part))
    : [];
  return existing([...mainTargets(hook, conduct).map(fileOf), ...inPlugin]) ?? earlier ??
    existing(commandTargets(conduct).map(({ path }) => path).reverse());
}

export interface Blocked {
  target: Target;
  obstacle: Obstacle;
}

function blocked(target: Target, { usesShell }: Conduct): Blocked | undefined {
  const obstacle = obstacleTo(target);
  if (!obstacle || obstacle === "unknown" || target.prepared) return undefined;
  const path = target.path ?? "";
  // A shell runs a file that has no #! line as shell text.
  const suitsShell = usesShell && (SHELL_SCRIPT.test(path) || !SCRIPT_ENDING.test(path));
  return obstacle === "no-shebang" && suitsShell ? undefined : { target, obstacle };
}

/** A test or `|| true` keeps a hook without its script from failing, but it guards nothing then. */
export function blockedScript(settings: Settings, hook: Hook): Blocked | undefined {
  const conduct = commandOfHook(settings, hook);
  if (!conduct) return undefined;
  const main = mainTargets(hook, conduct).map((target) => blocked(target, conduct));
  return requiredTargets(conduct).map((target) => blocked(target, conduct)).find(Boolean) ??
    (main.every(Boolean) ? main[0] : undefined);
}
