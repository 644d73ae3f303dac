/** A script that starts another with its own interpreter, and lets it write the hook's answer. */

import { LIMITS } from "../../host/limits.ts";
import { absolute } from "../../host/paths.ts";
import type { Run } from "../evaluator/run.ts";
import { fromOrigin, NOTHING, plain, type Value } from "../evaluator/values.ts";
import { addFacts, HOLE, isKnown } from "../facts.ts";
import { followScript } from "../follow.ts";
import { scriptAt } from "../scripts.ts";
import { blurOutput } from "./output.ts";

/** The word that stands for `sys.executable` and `process.execPath`. */
export const OWN_INTERPRETER = `${HOLE}interpreter`;

/** Follows such a script, and gives the result of its run. Undefined for any other command. */
export function delegate(
  run: Run,
  [program = "", script = HOLE, ...args]: readonly string[],
): Value | undefined {
  const { flow, facts, start, start: { host, depth = 0 } } = run;
  const isOwn = program === OWN_INTERPRETER ||
    (run.isPython ? /^python3?$/ : /^node$/).test(program);
  const isFound = isOwn && isKnown(script) && run.folder && depth < LIMITS.scriptDepth;
  const code = isFound && scriptAt(host, absolute(host.platform, run.folder ?? "/", script));
  if (!code) return undefined;
  const { routes, children, facts: learnt } = followScript({
    ...start,
    code,
    module: undefined,
    interpreter: program === OWN_INTERPRETER ? start.interpreter : undefined,
    args,
    folder: run.folder,
    isAdrift: run.isAdrift,
    guards: flow.guards,
    hasInput: start.hasInput && !facts.readsInput,
    depth: depth + 1,
  }, run);
  addFacts(facts, learnt);
  facts.gaps.push(...learnt.gaps);
  facts.readsInput ||= learnt.readsInput;
  run.children.push(...children);
  return flow.fork(routes.map(({ prints, isOpaque, status, exit }) => () => {
    for (const print of prints) flow.print(print);
    if (isOpaque) blurOutput(run);
    flow.guards = exit?.guards ?? flow.guards;
    const given = status === undefined ? fromOrigin("delegate") : plain(status);
    return run.object({ returncode: given, status: given, error: NOTHING }, true);
  }));
}
