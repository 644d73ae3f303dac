/** The files that a command's own text needs in order to start. */

import type { Target } from "../targets.ts";
import type { Conduct, Invocation } from "./model.ts";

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
