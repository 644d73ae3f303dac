/** What keeps a hook's own text from starting. */

import type { Conduct } from "../../shell/conduct/model.ts";
import { requiredTargets } from "../../shell/conduct/starting.ts";
import type { Obstacle } from "../../shell/obstacles.ts";
import { findOnPath } from "../../shell/programs.ts";
import { obstacleTo } from "../../shell/targets.ts";
import type { Settings } from "../../inventory/model.ts";
import { shellContextOf } from "../../inventory/shell_context.ts";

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
