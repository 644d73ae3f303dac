import type { AndOr, Case, Elif, If, ParsedScript, Pipeline, SyntaxNode } from "unbash";
import { lastCatchIn } from "../parse.ts";
import { endTest, redirected, runCommand, testStatus } from "./commands.ts";
import { expand, noteDialect } from "./expansion.ts";
import { type Guard, HOLE, isKnown } from "./model.ts";
import {
  assign,
  type Branch,
  captured,
  forgetNames,
  fork,
  inFrame,
  inProcess,
  loadUnknown,
  type Position,
  setStatus,
  type Trace,
} from "./state.ts";

/** Runs a test, and describes it. */
function guardOf(trace: Trace, node: SyntaxNode, { code }: Position, run: () => void): Guard {
  const { variables, assigned } = trace.conduct;
  const { length } = variables;
  run();
  return {
    text: code.text.slice(node.pos, node.end),
    isEnclosing: true,
    readsEnvironment: variables.slice(length).some(({ name }) => !assigned.has(name)),
  };
}

function byStatus({ shell: { routes } }: Trace) {
  return {
    passed: routes.filter(({ status }) => !status).map((route) => ({ ...route, status: 0 })),
    failed: routes.filter(({ status }) => status !== 0),
  };
}

function conditional(trace: Trace, node: If, position: Position): void {
  const from = ([first, ...rest]: readonly (If | Elif)[]): void => {
    if (!first) return node.else ? trace.visit(node.else, position) : setStatus(trace, 0);
    const test = () => trace.visit(first.clause, { ...position, isTested: true });
    const guard = guardOf(trace, first.clause, position, test);
    const { passed, failed } = byStatus(trace);
    fork(trace, position, guard, [
      { routes: passed, run: () => trace.visit(first.then, position) },
      { routes: failed, run: () => from(rest) },
    ]);
  };
  from([node, ...node.elif]);
}

function chain(trace: Trace, node: AndOr, position: Position): void {
  const { commands, operators } = node;
  const lastCatch = lastCatchIn(node);
  let guard: Guard | undefined;
  commands.forEach((command, index) => {
    const inner = {
      ...position,
      isCaught: position.isCaught || index <= lastCatch,
      isTested: position.isTested || index < operators.length,
    };
    const earlier = guard;
    const run = () => {
      const own = guardOf(trace, command, position, () => trace.visit(command, inner));
      guard = {
        ...own,
        text: `${earlier?.text ?? ""}${own.text} ${operators[index] ?? ""} `,
        readsEnvironment: own.readsEnvironment || !!earlier?.readsEnvironment,
      };
    };
    if (!earlier) return run();
    const { passed, failed } = byStatus(trace);
    const [taken, skipped] = operators[index - 1] === "&&" ? [passed, failed] : [failed, passed];
    fork(trace, position, earlier, [{ routes: taken, run }, { routes: skipped }]);
  });
}

function choice(trace: Trace, { word, items }: Case, position: Position): void {
  let value = HOLE;
  const guard = guardOf(trace, word, position, () => value = expand(trace, word, position));
  setStatus(trace, 0);
  const { routes } = trace.shell;
  const branches: Branch[] = [];
  const isSettled = items.some(({ pattern, body }) => {
    const isPlain = isKnown(value) && pattern.every(({ text }) => /^[\w"'-]+$/.test(text));
    const fits = pattern.some((one) => one.text === "*" || (isPlain && one.value === value));
    if (fits || !isPlain) branches.push({ routes, run: () => trace.visit(body, position) });
    return fits;
  });
  // A branch that falls through to the next is followed alone.
  trace.conduct.hasOtherRoutes ||= items.some(({ terminator }) => terminator?.endsWith("&"));
  const text = `case ${guard.text}`;
  fork(trace, position, { ...guard, text }, isSettled ? branches : [...branches, { routes }]);
}

function pipeline(trace: Trace, { commands, prefixes }: Pipeline, position: Position): void {
  let { stdin } = position;
  for (const command of commands.slice(0, -1)) {
    const inner = { ...position, stdin, isTested: false };
    stdin = captured(trace, inner, (within) => trace.visit(command, within));
  }
  const last = commands.at(-1);
  if (last && commands.length === 1) trace.visit(last, position);
  else if (last) inProcess(trace, { ...position, stdin }, (within) => trace.visit(last, within));
  if (prefixes.filter(({ type }) => type === "Negation").length % 2 === 0) return;
  trace.shell.routes = trace.shell.routes.map(({ prints, isOpaque, status }) => (
    { prints, isOpaque, status: status === undefined ? status : Number(!status) }
  ));
}

function loop(trace: Trace, head: SyntaxNode, body: SyntaxNode, position: Position): void {
  const guard = guardOf(trace, head, position, () => {
    if (head.type === "CompoundList") trace.visit(head, { ...position, isTested: true });
  });
  const { routes, variables } = trace.shell;
  const run = () => {
    inFrame(trace, position, "broken", (inner) => trace.visit(body, inner));
    // Only the first round is followed. With other values, the next may go another way.
    trace.conduct.hasOtherRoutes ||= [...variables]
      .some(([name, value]) => value !== HOLE && trace.shell.variables.get(name) !== value);
    // What it prints may come any number of times.
    const printed = new Set(routes.map(({ prints }) => prints));
    trace.shell.routes = trace.shell.routes
      .map((route) => printed.has(route.prints) ? route : { ...route, isOpaque: true });
  };
  fork(trace, position, guard, [{ routes, run }, { routes }]);
  setStatus(trace, undefined);
}

/** The shell runs each line as it reads it, so what follows a last `exit` may be anything. */
function syntaxErrorIn({ errors, commands }: ParsedScript): number | undefined {
  const offset = errors?.find(({ message }) => !/here-?doc/i.test(message))?.pos;
  const isReached = offset !== undefined &&
    !commands.some(({ command, end }) =>
      end < offset && command.type === "Command" && /^(exit|exec)$/.test(command.name?.text ?? "")
    );
  return isReached ? offset : undefined;
}

function visitKind(trace: Trace, node: SyntaxNode, position: Position): void {
  switch (node.type) {
    case "Script": {
      const offset = syntaxErrorIn(node);
      if (offset === undefined) return node.commands.forEach((one) => visit(trace, one, position));
      trace.conduct.flaws.push({ kind: "syntax", code: position.code, offset });
      return loadUnknown(trace);
    }
    case "CompoundList":
      return node.commands.forEach((one) => visit(trace, one, position));
    case "Statement":
      if (!node.background) return visit(trace, node.command, position);
      inProcess(trace, { ...position, stdin: HOLE }, (inner) => visit(trace, node.command, inner));
      return setStatus(trace, 0);
    case "Command":
      return runCommand(trace, node, position);
    case "AndOr":
      return chain(trace, node, position);
    case "If":
      return conditional(trace, node, position);
    case "Case":
      return choice(trace, node, position);
    case "Pipeline":
      return pipeline(trace, node, position);
    case "BraceGroup":
      return visit(trace, node.body, position);
    case "Subshell":
      return inProcess(trace, position, (inner) => visit(trace, node.body, inner));
    case "Redirected":
      return visit(trace, node.command, redirected(trace, node.redirects, position));
    case "Function": {
      const { functions, guards } = trace.shell;
      const earlier = functions.get(node.name.value) ?? node;
      const isRival = earlier.body !== node.body && guards.some(({ isEnclosing }) => isEnclosing);
      functions.set(node.name.value, {
        body: isRival ? undefined : node.body,
        code: position.code,
      });
      return setStatus(trace, 0);
    }
    case "While":
      return loop(trace, node.clause, node.body, position);
    case "For":
    case "Select":
      for (const word of node.wordlist ?? []) expand(trace, word, position);
      assign(trace, node.name.value, HOLE);
      return loop(trace, node.name, node.body, position);
    case "ArithmeticFor":
      return loop(trace, node.initialize ?? node, node.body, position);
    case "TestCommand": {
      const { expression: test } = node;
      const inner = { ...position, isTested: true };
      const isPlain = test.type === "TestBinary" &&
        !test.right.parts?.some(({ type }) => /Glob/.test(type));
      if (isPlain) {
        const [left, right] = [expand(trace, test.left, inner), expand(trace, test.right, inner)];
        return endTest(trace, position, testStatus([left, test.operator, right]));
      }
      expand(trace, test, inner);
      return endTest(trace, position, undefined);
    }
    default:
      forgetNames(trace, position.code.text.slice(node.pos, node.end));
      return endTest(trace, position, undefined);
  }
}

/** Follows one node of shell code. */
export function visit(trace: Trace, node: SyntaxNode, position: Position): void {
  if (trace.shell.routes.length === 0) return;
  if (--trace.budget < 0) throw new RangeError();
  noteDialect(trace, node, position);
  const { length } = trace.shell.moves;
  visitKind(trace, node, position);
  // An `exec` outlasts the function, test or sourced file that it stands in.
  for (const move of trace.shell.moves.slice(length)) Object.assign(position, move);
}
