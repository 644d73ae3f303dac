import type { ChildProcess } from "../../code/evaluator/run.ts";
import { HOLE, isKnown } from "../../code/facts.ts";
import { isDash } from "./dialect.ts";
import { fieldOf } from "./fields.ts";
import { captured } from "./forks.ts";
import type { Invocation } from "./model.ts";
import { runShellCode } from "./shell_code.ts";
import { startProgram } from "./starts.ts";
import type { Position, Trace } from "./state.ts";

/**
 * Adds the invocations and facts of a program that `starter`'s code starts. The hook's routes and
 * gaps stay as they are, since what becomes of the output and status is up to that code.
 * `assigned` has the variables that the code sets.
 */
export function startFromCode(
  trace: Trace,
  starter: Invocation,
  start: ChildProcess,
  assigned: ReadonlySet<string>,
  outer: Position,
): void {
  const { code, offset, guards, command, isCaught } = start;
  const { conduct, shell, context: { host } } = trace;
  const { invocations: { length: first }, gaps: { length: gaps } } = conduct;
  const { loadsUnknown, hasOtherRoutes, readsInput } = conduct;
  const mayHaveOwnPath = start.hasOwnVariables || assigned.has("PATH") || assigned.has(HOLE);
  const searchPath = !mayHaveOwnPath && starter.searchPath || HOLE;
  trace.shell = {
    ...shell,
    ...start.hasOwnFolder && { folder: undefined, isAdrift: false },
    variables: new Map(shell.variables).set("PATH", searchPath),
    functions: new Map(),
    routes: [{ prints: [], isOpaque: false, status: 0 }],
    guards,
  };
  const position: Position = {
    ...outer,
    code,
    stdin: HOLE,
    stderr: "lost",
    isDash: typeof command === "string" && isDash(host, "/bin/sh"),
    isCaught: outer.isCaught || isCaught,
    isTested: false,
    isAsked: true,
    depth: outer.depth + 1,
  };
  captured(trace, position, (inner) => {
    if (typeof command !== "string") {
      return startProgram(trace, command.map((word) => fieldOf(word)), new Map(), inner, offset);
    }
    const { length: flaws } = conduct.flaws;
    runShellCode(trace, { text: command, placeAt: () => code.placeAt(offset) }, inner);
    // A hole may stand for the very syntax that seems to be missing.
    if (!isKnown(command)) conduct.flaws.length = flaws;
  });
  trace.shell = shell;
  conduct.gaps.length = gaps;
  Object.assign(conduct, { loadsUnknown, hasOtherRoutes, readsInput });
  for (const one of conduct.invocations.slice(first)) {
    one.hasOwnVariables ||= starter.hasOwnVariables || start.hasOwnVariables || assigned.size > 0;
  }
}
