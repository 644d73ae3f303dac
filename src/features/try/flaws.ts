/** What a hook's code shows to be wrong, although its run may look well. */

import { baseName } from "../../host/paths.ts";
import { whenLoaded } from "../../host/lazy.ts";
import { breakageIn, missingModule, SYNTAX_ERROR } from "../../client/protocol/breakages.ts";
import type { FullProblem } from "../../client/protocol/problems.ts";
import type { Conduct } from "../../shell/conduct/model.ts";
import { conductOfHook } from "../../inventory/conducts.ts";
import type { Inventory } from "../../inventory/inventory.ts";
import { causeInCode } from "../../inventory/run_causes.ts";
import type { Ran } from "./run.ts";

const STDIN_BY_NAME: FullProblem = {
  code: "stdin-by-name",
  message: "It opens /dev/stdin, which works here but not in the client. There stdin is a " +
    "socket, which Linux cannot open by name",
  remedy: "Read descriptor 0: plain `cat`, `sys.stdin`, or `readFileSync(0)`.",
};

/** What Python and Node call code that is given on the command line or on stdin. */
const INLINE_NAMES = ["<string>", "<stdin>", "[eval]"];

/** The names by which a trace would speak of the hook's own code. The first code is the command. */
function namesInTraces({ codes }: Conduct): string[] {
  return codes.slice(1).flatMap(({ file }) => file ? baseName(file) : INLINE_NAMES);
}

/** A fault that `|| exit 2`, `|| true` or `2>/dev/null` makes look like an answer. */
function hiddenFault(conduct: Conduct, { finished }: Ran): FullProblem | undefined {
  const flaw = (kind: string) => conduct.flaws.find((one) => one.kind === kind);
  const module = flaw("missing-module");
  return breakageIn(finished, namesInTraces(conduct)) ?? (flaw("syntax") && SYNTAX_ERROR) ??
    (module && missingModule(module.what));
}

function problemsWith(conduct: Conduct, ran: Ran): FullProblem[] {
  const { exitCode, stdout, stderr } = ran.finished;
  const exit = { exitCode, isSilent: !stdout && !stderr };
  const problems = ran.problems.map((problem) => causeInCode(ran.hook, conduct, problem, exit));
  const looksWell = !ran.result.isFailure && problems.every(({ isMinor }) => isMinor);
  const fault = looksWell && hiddenFault(conduct, ran);
  const opensStdin = conduct.flaws.some(({ kind }) => kind === "stdin-by-name");
  return [...opensStdin ? [STDIN_BY_NAME] : [], ...fault ? [fault] : problems];
}

export function withFlaws<Run extends Ran>(inventory: Inventory, runs: Run[]): Promise<Run[]> {
  return whenLoaded(() =>
    runs.map((ran) => {
      const conduct = ran.counts && conductOfHook(inventory, ran.hook);
      return conduct ? { ...ran, problems: problemsWith(conduct, ran) } : ran;
    })
  );
}
