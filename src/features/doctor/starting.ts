/** The files that a hook's own text needs in order to start. */

import type { Conduct, Invocation } from "../../shell/conduct/model.ts";
import type { Obstacle } from "../../shell/obstacles.ts";
import { findOnPath } from "../../shell/programs.ts";
import { obstacleTo, type Target } from "../../shell/targets.ts";
import type { Settings } from "../../inventory/model.ts";
import { shellContextOf } from "../../inventory/shell_context.ts";

/**
 * A Windows path that reaches a `.exe` program intact, as under WSL, is not one of this system's.
 */
function isForWindows({ program }: Invocation, { word, context }: Target): boolean {
  return context.host.platform !== "windows" && program !== word &&
    /\.exe["']?$/i.test(program.text) &&
    !word.losesBackslashes && /^[a-z]:|\\/i.test(word.value ?? word.text);
}

/** The files that a command starts with no test or `||` to guard them. */
export function unguardedTargets({ invocations }: Conduct): Target[] {
  return invocations.flatMap((one) =>
    one.isInCommand && one.isRequired ? one.targets.filter((it) => !isForWindows(one, it)) : []
  );
}

/** The files that a command needs in order to succeed, less those whose path the shell mangles. */
export function requiredTargets(conduct: Conduct): Target[] {
  return unguardedTargets(conduct).filter(({ word }) => !word.losesBackslashes);
}

/**
 * The first required file that has one of these obstacles, unless the command sees to that itself.
 */
export function blockedTarget(conduct: Conduct, ...obstacles: Obstacle[]) {
  for (const target of requiredTargets(conduct)) {
    const obstacle = obstacleTo(target);
    if (!obstacle || !obstacles.includes(obstacle)) continue;
    const isMended = target.prepared === "content" || (target.prepared && obstacle !== "missing");
    return isMended ? undefined : { ...target, obstacle };
  }
  return undefined;
}

/** Windows always has PowerShell. Elsewhere it must be on `PATH`. */
export function lacksPowerShell(settings: Settings): boolean {
  const { host, searchPath } = shellContextOf(settings);
  return host.platform !== "windows" && !!searchPath &&
    !["pwsh", "powershell"].some((name) => findOnPath(host, searchPath, name));
}
