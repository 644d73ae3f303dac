/** Splits the shell's state at a test or a new process, and joins it again. */

import { HOLE, type Route } from "../../code/facts.ts";
import { distinct } from "../../code/routes.ts";
import type { Position, Shell, ShellGuard, Trace } from "./state.ts";

/** What the shells that some route reaches agree on. It takes over the first one's variables. */
function joined(trace: Trace, shells: readonly Shell[]): Shell {
  const [first = trace.shell, ...others] = shells.filter(({ routes }) => routes.length > 0);
  for (const { variables, folder, isAdrift, hasRunUnknown } of others) {
    const forgetIfUnlike = (_: string, name: string) => {
      if (variables.get(name) !== first.variables.get(name)) first.variables.set(name, HOLE);
    };
    first.variables.forEach(forgetIfUnlike);
    variables.forEach(forgetIfUnlike);
    if (folder !== first.folder) first.folder = undefined;
    first.isAdrift &&= isAdrift;
    first.hasRunUnknown ||= hasRunUnknown;
  }
  return { ...first, routes: distinct(trace.conduct, shells.flatMap(({ routes }) => routes)) };
}

/** Runs `body` in a process of its own, of which only the output and the status remain. */
export function inProcess(trace: Trace, position: Position, body: (inner: Position) => void): void {
  const outer = trace.shell;
  const exited: Shell[] = [];
  const [variables, functions] = [new Map(outer.variables), new Map(outer.functions)];
  trace.shell = { ...outer, variables, functions, exitingTrap: undefined };
  body({ ...position, exited, returned: exited, broken: exited });
  const routes = [trace.shell, ...exited].flatMap(({ routes, exitingTrap: statusGap }) =>
    statusGap ? routes.map(({ prints, isOpaque }) => ({ prints, isOpaque, statusGap })) : routes
  );
  trace.shell = { ...outer, routes: distinct(trace.conduct, routes) };
}

/** What `body` prints in a process of its own. */
export function captured(trace: Trace, position: Position, body: (inner: Position) => void) {
  const stdout = { text: "", guards: trace.shell.guards.length };
  inProcess(trace, { ...position, stdout }, body);
  return stdout.text;
}

/** Runs a function, a sourced file or a loop, and takes up the routes that leave it early. */
export function inFrame(
  trace: Trace,
  position: Position,
  way: "returned" | "broken",
  body: (inner: Position) => void,
): void {
  const [left, { guards }, exits] = [[] as Shell[], trace.shell, position.exited.length];
  body({ ...position, [way]: left });
  trace.shell = {
    ...joined(trace, [trace.shell, ...left]),
    guards: position.exited.length === exits ? guards : trace.shell.guards,
  };
}

export interface Branch {
  guard: ShellGuard;
  routes: readonly Route[];
  run?: () => void;
}

/** What is known after a test at which some routes have left, given the sides that go on. */
function passedGuard(sides: readonly ShellGuard[]): ShellGuard {
  const [first] = sides;
  return {
    topics: (first?.topics ?? []).filter((one) =>
      sides.every(({ topics }) => topics.includes(one))
    ),
    isEnclosing: false,
    isMatch: sides.every(({ isMatch }) => isMatch),
    isWide: sides.some(({ isWide }) => isWide),
  };
}

/** Follows each branch that some route takes, and keeps what they agree on. */
export function fork(trace: Trace, position: Position, all: readonly Branch[]): void {
  const branches = all.filter(({ routes }) => routes.length > 0);
  const before = trace.shell;
  if (branches.length <= 1) return branches[0]?.run?.();
  const left = () => position.exited.length + position.returned.length + position.broken.length;
  const leftBefore = left();
  const ends = branches.map(({ guard, routes, run }) => {
    const guards = [...before.guards, guard];
    trace.shell = { ...before, routes, guards, variables: new Map(before.variables) };
    run?.();
    return trace.shell;
  });
  const goingOn = branches.flatMap(({ guard }, index) => ends[index]?.routes.length ? guard : []);
  const inner = ends.flatMap(({ guards }) => guards.slice(before.guards.length + 1));
  const passed = left() === leftBefore ? [] : [passedGuard(goingOn), ...inner];
  trace.shell = { ...joined(trace, ends), guards: [...before.guards, ...passed] };
}
