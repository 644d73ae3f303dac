import type { FullProblem } from "../../client/protocol/problems.ts";
import { isWellKnownProgram } from "../../client/well_known.ts";
import type { ShellContext } from "../../shell/model.ts";
import { findOnPath } from "../../shell/programs.ts";

/** Where this shell has the program that a run did not find. */
export function programHere(
  { host, searchPath }: ShellContext,
  { code, lacking }: FullProblem,
): string | undefined {
  const isProgram = code === "program-not-found" || code === "unstarted";
  return isProgram && lacking && searchPath ? findOnPath(host, searchPath, lacking) : undefined;
}

/** A program that is installed needs another cure than one that is not. */
export function causeSeenFrom(shell: ShellContext, problem: FullProblem): FullProblem {
  if (!programHere(shell, problem)) return problem;
  const { lacking = "" } = problem;
  return {
    ...problem,
    message: `The session's PATH lacked ${
      isWellKnownProgram(lacking) ? `\`${lacking}\`` : "a program"
    }, which this shell has`,
    remedy: "Name it by its full path, or start the client from this shell: an editor or a " +
      "desktop app may not read your shell's profile.",
  };
}
