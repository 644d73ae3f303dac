import { baseName } from "../../host/paths.ts";
import { type Analysis, obstacleTo, type Start, type Target } from "../../shell/analysis.ts";
import { nameOf } from "../../shell/launch.ts";
import type { Obstacle } from "../../shell/obstacles.ts";
import { filesWrittenBy } from "../../shell/writers.ts";

/** A Windows path that reaches a `.exe` program intact, as under WSL, is not one of this system's. */
function isForWindows({ program }: Start, { word }: Target, { context }: Analysis): boolean {
  return context.host.platform !== "windows" && program !== word &&
    /\.exe["']?$/i.test(program.text) &&
    !word.losesBackslashes && /^[a-z]:|\\/i.test(word.value ?? word.text);
}

/** The files that a command starts with no test or `||` to guard them. */
export function unguardedTargets(analysis: Analysis): Target[] {
  return analysis.starts.flatMap((start) =>
    start.call.isGuarded ? [] : start.targets.filter((one) => !isForWindows(start, one, analysis))
  );
}

/** The files that a command needs in order to succeed, less those whose path the shell mangles. */
export function requiredTargets(analysis: Analysis): Target[] {
  return unguardedTargets(analysis).filter(({ word }) => !word.losesBackslashes);
}

/** Whether an earlier step of the command may make the file, or mend what keeps it from starting. */
function isPrepared({ starts, calls }: Analysis, target: Target, obstacle: Obstacle): boolean {
  const own = starts.find(({ targets }) => targets.includes(target))?.call;
  return calls.slice(0, own ? calls.indexOf(own) : 0).some(({ words, outputs }) => {
    const [program = "", ...args] = words.map(({ value, text }) => value ?? text);
    if (program === "chmod" && obstacle === "missing") return false;
    return [...filesWrittenBy(baseName(program), args), ...outputs.map(baseName)]
      .some((name) => name === "" || name === nameOf(target.word));
  });
}

/** The first required file that has one of these obstacles. */
export function blockedTarget(analysis: Analysis, ...obstacles: Obstacle[]) {
  for (const target of requiredTargets(analysis)) {
    const obstacle = obstacleTo(target, analysis.context);
    if (!obstacle || !obstacles.includes(obstacle)) continue;
    return isPrepared(analysis, target, obstacle) ? undefined : { ...target, obstacle };
  }
  return undefined;
}
