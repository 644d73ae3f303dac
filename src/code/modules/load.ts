/** Follows an import into the hook's own modules, and notes one that is sure to fail. */

import { kept } from "../../host/kept.ts";
import { narrowed, valueCell } from "../evaluator/choices.ts";
import { lackModule } from "../evaluator/errors.ts";
import { evaluate } from "../evaluator/evaluate.ts";
import type { Run } from "../evaluator/run.ts";
import { type Scope, UNKNOWN, type Value } from "../evaluator/values.ts";
import type { Code, Flaw, GapCause } from "../facts.ts";
import { blurOutput } from "../library/output.ts";
import { parseCode } from "../syntax/parsers.ts";
import type { Parsed } from "../syntax/tree.ts";
import { scriptAt } from "../scripts.ts";

/** Many hooks share a module. */
const trees = new WeakMap<Code, Parsed>();

/** Notes code that runs but is not followed. It may print, exit, or set anything. */
export function loadUnknown(run: Run, cause: GapCause, at: number): Value {
  run.gap(cause, at);
  run.facts.loadsUnknown = true;
  blurOutput(run);
  mayLackModule(run);
  return UNKNOWN;
}

/** Follows a module's code. `declare` gives it the variables that the runtime does. */
export function runModule(run: Run, code: Code, declare: (scope: Scope) => void): void {
  const { facts, start: { language } } = run;
  const { tree, error } = kept(trees, code, () => parseCode(language, code));
  if (!facts.codes.includes(code)) facts.codes.push(code);
  run.inScope({ variables: new Map(), code }, () => {
    declare(run.scope);
    if (error?.isCertain) {
      facts.flaws.push({ kind: "syntax", what: language, code, offset: error.at });
    }
    if (!tree) loadUnknown(run, "unparsed", error?.at ?? 0);
    else run.flow.within("return", () => evaluate(run, tree));
  });
}

/** Follows a file once on each route. `load` calls `publish` early, for modules that import it back. */
export function loadOnce(
  run: Run,
  file: string,
  at: number,
  load: (code: Code, publish: (module: Value) => void) => void,
): Value {
  const cell = kept(run.modules, file, () => valueCell());
  if (!cell.value) {
    const code = scriptAt(run.start.host, file);
    if (!code) return loadUnknown(run, "unread", at);
    load(code, (module) => run.flow.set(cell, module));
  }
  return narrowed(cell.value ?? UNKNOWN);
}

export function mayLackModule({ attempts }: Run): void {
  const attempt = attempts.at(-1);
  if (attempt) attempt.mayLackModule = true;
}

/** Notes a module that is not there, unless the code has looked at the machine or installs things. */
export function noteMissing(run: Run, kind: Flaw["kind"], name: string, at: number): void {
  const isExpected = run.flow.guards.some(({ topics, isEnclosing }) =>
    topics.includes("machine") || (isEnclosing && topics.join() !== "input")
  );
  const installs = run.children.some(({ command }) => /\b(install|ci)\b/.test(String(command)));
  if (isExpected || installs || run.facts.loadsUnknown) return;
  lackModule(run, [{ kind, what: name, code: run.scope.code, offset: at }]);
}
