/** Exceptions: those that the code throws itself, and those that anything in a `try` may throw. */

import { ERROR, type Handler, type NodeOf } from "../syntax/tree.ts";
import { evaluate } from "./evaluate.ts";
import type { Departure, End } from "./flow.ts";
import type { Attempt, Run } from "./run.ts";
import { library, NOTHING, textOf, UNKNOWN, type Value } from "./values.ts";

const DEPARTURES: readonly Departure[] = ["throw", "exit", "return", "break", "continue"];

const EXIT = library("SystemExit()");

const IMPORT_ERROR = /^(Import|ModuleNotFound)Error$/;

/** Ends the process with the status that the routes have, unless Python code stands in the way. */
export function leave(run: Run): void {
  if (!run.flow.jump("exit", EXIT)) run.finish();
}

export function raise(run: Run, error: Value, at: number): void {
  if (error === EXIT) return leave(run);
  if (run.flow.jump("throw", error)) return;
  // An error with a message of the code's own may be meant as a refusal.
  const spot = error.kind === "box" ? run.spot(at) : undefined;
  if (spot) run.flow.print({ ...spot, stream: "stderr", text: `${textOf(error)}\n` });
  run.setStatus(1, spot);
  run.finish();
}

function namesOf(error: Value | undefined): string[] {
  if (error?.kind === "box") return namesOf(error.of);
  return error?.kind === "class" ? [error.node.name, ...namesOf(error.base)] : [];
}

function takes({ types }: Handler, names: readonly string[]): boolean {
  return types.length === 0 ||
    types.some((type) => type === "BaseException" || names.includes(type));
}

/** Notes a module that is sure to be missing. A `try` around it may yet have a fallback. */
export function lackModule(run: Run, missing: Attempt["missing"]): void {
  (run.attempts.at(-1)?.missing ?? run.facts.flaws).push(...missing);
}

function evaluateHandled(run: Run, { body, handlers, else: otherwise, at }: NodeOf<"try">): Value {
  const { flow } = run;
  const mark = flow.mark();
  const start = flow.end(mark);
  const onExit = run.isPython ? handlers.find((one) => takes(one, ["SystemExit"])) : undefined;
  const attempt: Attempt = { missing: [], mayLackModule: false };
  let value = NOTHING;
  run.attempts.push(attempt);
  const [thrown = [], exited = []] = flow.collect(
    mark,
    onExit ? ["throw", "exit"] : ["throw"],
    () => {
      value = evaluate(run, body);
    },
  );
  run.attempts.pop();
  if (otherwise) evaluate(run, otherwise);
  const ends = flow.end(mark, body.kind === "block" ? NOTHING : value);
  const handle = (handler: Handler | undefined, from: readonly End[], isUnforeseen = false) => {
    if (from.length === 0) return;
    const error = flow.resume(mark, from);
    if (!handler) return raise(run, UNKNOWN, at);
    if (isUnforeseen) flow.guard(["failure"]);
    const result = run.inScope(run.blockScope(), () => {
      run.declare(ERROR, isUnforeseen ? UNKNOWN : error);
      return evaluate(run, handler.body);
    });
    if (error === EXIT) run.setStatus(0);
    ends.push(...flow.end(mark, handler.body.kind === "block" ? NOTHING : result));
  };
  const handlerFor = (...names: string[]) =>
    handlers.find((one) => takes(one, [...names, "Exception"]));
  for (const [handler, from] of Map.groupBy(thrown, ({ value }) => handlerFor(...namesOf(value)))) {
    handle(handler, from);
  }
  handle(onExit, exited);
  const onImport = handlerFor("ImportError", "ModuleNotFoundError");
  let hasFallback = false;
  for (const handler of handlers) {
    const isForImports = handler.types.length > 0 &&
      handler.types.every((one) => IMPORT_ERROR.test(one));
    if (handler.types.join() === "SystemExit" || (isForImports && !attempt.mayLackModule)) continue;
    const { length } = ends;
    handle(handler, start, true);
    // A handler that does not go on may still give a helper's caller something to go on with.
    if (handler === onImport) {
      hasFallback = ends.length > length || (returns(handler) && run.calls.length > 1);
    }
  }
  if (!hasFallback) lackModule(run, attempt.missing);
  const outer = run.attempts.at(-1);
  if (outer && !onImport) outer.mayLackModule ||= attempt.mayLackModule;
  return flow.join(mark, ends);
}

function returns({ body }: Handler): boolean {
  const last = (node: Handler["body"] | undefined): boolean =>
    node?.kind === "block"
      ? last(node.body.at(-1))
      : node?.kind === "jump" && node.jump !== "throw";
  return last(body);
}

export function evaluateTry(run: Run, node: NodeOf<"try">): Value {
  const { flow } = run;
  const { finally: closing } = node;
  const attempt = () =>
    node.handlers.length > 0 ? evaluateHandled(run, node) : evaluate(run, node.body);
  if (!closing) return attempt();
  const mark = flow.mark();
  const departed = flow.collect(mark, DEPARTURES, attempt);
  const ends = flow.end(mark);
  DEPARTURES.forEach((departure, index) => {
    const value = flow.resume(mark, departed[index] ?? []);
    evaluate(run, closing);
    if (departure === "throw" || departure === "exit") raise(run, value, node.at);
    else flow.jump(departure, value);
  });
  flow.join(mark, ends);
  return evaluate(run, closing);
}
