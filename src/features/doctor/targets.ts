import { type Analysis, obstacleTo, type Target } from "../../shell/analysis.ts";
import type { Obstacle } from "../../shell/obstacles.ts";

/** The files that a command starts with no test or `||` to guard them. */
export function unguardedTargets({ starts }: Analysis): Target[] {
  return starts.flatMap(({ call, targets }) => call.isGuarded ? [] : targets);
}

/** The files that a command needs in order to succeed, less those whose path the shell mangles. */
export function requiredTargets(analysis: Analysis): Target[] {
  return unguardedTargets(analysis).filter(({ word }) => !word.losesBackslashes);
}

/** The first required file that has one of these obstacles. */
export function blockedTarget(analysis: Analysis, ...obstacles: Obstacle[]) {
  for (const target of requiredTargets(analysis)) {
    const obstacle = obstacleTo(target, analysis.context);
    if (obstacle && obstacles.includes(obstacle)) return { ...target, obstacle };
  }
  return undefined;
}
