/** Causes of a run's failure that only the hook itself shows. `try`, `log` and doctor share them. */

import { type FullProblem, STATED_PROBLEMS } from "../client/protocol/problems.ts";
import type { Conduct } from "../shell/conduct/model.ts";
import type { Hook } from "./model.ts";

/** What every record has of a run. */
interface Exit {
  exitCode?: number;
  /** It printed nothing. */
  isSilent: boolean;
}

const STOPPED_ON_ERROR: FullProblem = {
  code: "stopped-on-error",
  message: "A command in it failed, and `set -e` ended the script there",
  remedy: "Mend that command, or add `|| true` where it is allowed to fail.",
};

/** An exit code that nobody asked for is no misspelt block: exit 2 there would refuse harmless calls. */
export function causeInCode(
  { handler }: Hook,
  conduct: Conduct | undefined,
  problem: FullProblem,
  { exitCode, isSilent }: Exit,
): FullProblem {
  if (problem.code !== "exit-does-not-block") return problem;
  // The client makes up an exit code for a hook that is no process.
  if (handler.type !== "command") return STATED_PROBLEMS.failed;
  if (!conduct?.stopsOnError) return problem;
  const mayBeMeant = conduct.routes.some(({ exit, status, prints }) =>
    exit && status === exitCode && !(isSilent && prints.length > 0)
  );
  return mayBeMeant ? problem : STOPPED_ON_ERROR;
}
