/** The way into the evaluator of Python, JavaScript and TypeScript. */

import { runPending } from "./evaluator/callbacks.ts";
import { type ChildProcess, OutOfSteps, Run, type ScriptStart } from "./evaluator/run.ts";
import { type Facts, type FieldRead, type Guard, noFacts, type Route } from "./facts.ts";
import { runNodeMain } from "./modules/node_imports.ts";
import { runPythonMain } from "./modules/python_imports.ts";
import { distinct } from "./routes.ts";

export interface Followed {
  facts: Facts;
  routes: readonly Route[];
  children: readonly ChildProcess[];
}

/** Reading `a.b` reads `a` on the way, which does not make all of `a` wanted. */
function deepest(fields: readonly FieldRead[]): FieldRead[] {
  const above = new Set(fields.map(({ paths: [path = []] }) => path.slice(0, -1).join(".")));
  return fields.filter(({ paths: [path = []] }) => !above.has(path.join(".")));
}

/** Whether a script that has no arguments searches them, or else does nothing for want of them. */
function wantsArguments({ facts, finished, children }: Run): boolean {
  const spots = finished.flatMap(({ prints, exit }) => [...prints, ...exit ? [exit] : []]);
  const isSearch = ({ topics, isMatch }: Guard) => isMatch && topics.includes("arguments");
  const isIdle = children.length === 0 && facts.gaps.length === 0 && facts.files.length === 0 &&
    finished.every(({ prints, isOpaque }) =>
      !isOpaque && prints.every(({ text }) => /usage/i.test(text))
    );
  return isIdle || spots.some(({ guards }) => guards.some(isSearch));
}

function concluded(run: Run): Followed {
  const { facts, finished, refusals, packageCall, children, argumentsRead } = run;
  if (run.hasReadDirectly) facts.flaws = facts.flaws.filter(({ kind }) => kind !== "stdin-by-name");
  if (argumentsRead && wantsArguments(run)) {
    facts.flaws.push({ ...argumentsRead, kind: "no-arguments" });
  }
  const routes = distinct(facts, finished);
  const [refusal] = refusals;
  if (refusal && facts.gaps.length === 0 && !finished.some(({ status }) => status === 2)) {
    facts.flaws.push({ ...refusal, kind: "swallowed-exit" });
  }
  const isOwn = ({ guards }: Pick<FieldRead, "guards">) =>
    !guards.some(({ topics }) => topics.includes("failure"));
  const decides = finished.some(({ prints, status, exit }) =>
    (status && exit && isOwn(exit)) ||
    prints.some((print) => print.stream === "stdout" && isOwn(print))
  );
  if (packageCall && !decides) {
    facts.gaps.push({ ...packageCall, cause: "handed-over" });
    facts.readsInput = true;
  }
  return { facts: { ...facts, fields: deepest(facts.fields) }, routes, children };
}

/** Works out what a script does. It needs its parser, so call it inside `whenLoaded`. */
export function followScript(start: ScriptStart, caller?: Run): Followed {
  const run = new Run(start, caller);
  try {
    (run.isPython ? runPythonMain : runNodeMain)(run);
    runPending(run);
    run.finish();
    return concluded(run);
  } catch (thrown) {
    if (!(thrown instanceof OutOfSteps || thrown instanceof RangeError)) throw thrown;
    // Part of a script proves nothing, as the rest may make up for it.
    const { code } = start;
    const facts: Facts = {
      ...noFacts(),
      codes: [code],
      gaps: [{ cause: "too-long", code, offset: 0 }],
      readsInput: true,
      loadsUnknown: true,
      hasOtherRoutes: true,
      usesFolder: true,
      knowsItsPlace: true,
    };
    return { facts, routes: [{ prints: [], isOpaque: true }], children: [] };
  }
}
