import { type Analysis, type Obstacle, obstacleTo, type Target } from "../shell/analysis.ts";

/** The files that a command needs in order to succeed: those that no test or `||` guards. */
export function requiredTargets({ starts }: Analysis): Target[] {
  return starts.flatMap(({ call, targets }) => call.isGuarded ? [] : targets)
    .filter(({ word }) => !word.losesBackslashes);
}

/** The first required file that has one of these obstacles. */
export function blockedTarget(analysis: Analysis, ...obstacles: Obstacle[]) {
  for (const target of requiredTargets(analysis)) {
    const obstacle = obstacleTo(target, analysis.context);
    if (obstacle && obstacles.includes(obstacle)) return { ...target, obstacle };
  }
  return undefined;
}
