import { isWellKnownProgram } from "../../../client/well_known.ts";
import { type Conduct, type Invocation, mentions } from "../../../shell/conduct/model.ts";
import { scriptAt, shebangProgram } from "../../../shell/conduct/scripts.ts";
import { isBuiltIn } from "../../../shell/launch.ts";
import type { ShellContext } from "../../../shell/model.ts";
import { programObstacle } from "../../../shell/obstacles.ts";
import { findOnPath } from "../../../shell/programs.ts";
import { shellContextOf } from "../../../inventory/shell_context.ts";
import type { About } from "../../check.ts";
import { conductCheck, isAfterProbe, isInBranch, subjectAt } from "../conduct_check.ts";

const ABOUT: About = {
  id: "program-not-found",
  group: "fails",
  severities: ["warning"],
  finds:
    "A program that is not on this `PATH`, in a command, a pipeline, a script or a `#!` line; a " +
    "session's `PATH` may differ",
  spares:
    "a program that the code looks for first, has a fallback for or needs only in one branch, " +
    "and a `PATH` that the code sets",
};

/** Whether the code asks if this program is there, or one that a variable names. */
function looksFor(conduct: Conduct, name: string): boolean {
  const probes = /\b(?:command\s+-[vV]|which|type|hash)[\s(]+(?:-\w+\s+)?["']?([\w$.+-]+)/g;
  return conduct.codes.some(({ text }) =>
    [...text.matchAll(probes)].some(([, probed]) => probed === name || probed?.startsWith("$"))
  );
}

/** The name of the program that a step needs and its PATH lacks. */
function lacking(step: Invocation, context: ShellContext): string | undefined {
  const { name, file, script, searchPath } = step;
  if (!searchPath || !name || step.program.text.includes("\\") || isBuiltIn(name)) return undefined;
  if (!name.includes("/")) return findOnPath(context.host, searchPath, name) ? undefined : name;
  if (
    !file || script ||
    programObstacle(file, { ...context, searchPath }) !== "interpreter-not-on-path"
  ) {
    return undefined;
  }
  return shebangProgram(scriptAt(context.host, file)?.text ?? "");
}

export const programNotFound = conductCheck(ABOUT, (conduct, hook, { inventory }) => {
  // Code that is misread calls what its author never meant as a program.
  if (conduct.flaws.length > 0 || conduct.steps.length === 0) return undefined;
  const context = shellContextOf(inventory, hook.set);
  for (const spot of conduct.steps) {
    // Without jq a hook never sees its input, however it takes the failure.
    const isVital = spot.name === "jq" &&
      !mentions(conduct, /\|\|[^\n]*\b(python3?|node|grep|sed)\b/);
    if (isAfterProbe(spot) || (!isVital && (spot.isCaught || isInBranch(spot)))) continue;
    const name = lacking(spot, context);
    if (name === undefined || looksFor(conduct, name)) continue;
    const known = isWellKnownProgram(name) && `\`${name}\``;
    const what = name === spot.name
      ? known || `A program that ${subjectAt(spot).toLowerCase()} starts`
      : known
      ? `${known}, which the script's #! line names,`
      : "The interpreter on the script's #! line";
    return {
      severity: "warning",
      message: `${what} is not on this PATH. Unless a session's PATH has it, the hook fails.`,
      remedy: "Install it, or name it by its full path.",
      isForUser: true,
      detail: known ? undefined : name,
      spot,
    };
  }
  return undefined;
});
