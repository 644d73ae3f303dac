import type { SyntaxNode } from "unbash";
import { LIMITS } from "../../host/limits.ts";
import type { ShellContext } from "../model.ts";
import { type Code, type Conduct, type Guard, type Guarded, HOLE, type Route } from "./model.ts";

/** Output that a pipe or a substitution takes. It is known only if no test stands before it. */
export interface Capture {
  text: string;
  guards: number;
}

export type Sink = "stdout" | "stderr" | "lost" | Capture;

/** What a construct hands down to the commands inside it. */
export interface Position {
  code: Code;
  isDash: boolean;
  stdin: string;
  stdout: Sink;
  stderr: Sink;
  isCaught: boolean;
  isTested: boolean;
  /** How many scripts and functions deep it is. */
  depth: number;
  /** Collect the shell as it is at each `exit`, `return` and `break`. */
  exited: Shell[];
  returned: Shell[];
  broken: Shell[];
  /** Collects the variables that the enclosing function keeps to itself. */
  locals?: Set<string>;
}

/** What one shell process knows at one point. */
export interface Shell {
  variables: Map<string, string>;
  /** A function has no body when a test decides which of several it is. */
  functions: Map<string, { body?: SyntaxNode; code: Code }>;
  folder?: string;
  guards: readonly Guard[];
  routes: readonly Route[];
  stopsOnError: boolean;
  /** The streams that each `exec` so far has moved, for all that follows in this process. */
  moves: readonly Partial<Pick<Position, "stdin" | "stdout" | "stderr">>[];
  /** A trap may replace the status with which it ends. */
  trapMayExit?: boolean;
}

/** Follows code in the order in which it would run. */
export interface Trace {
  context: ShellContext;
  conduct: Conduct;
  shell: Shell;
  /** The names of the files that earlier steps write. "" stands for any file. */
  written: Set<string>;
  /** How many more nodes may be visited. */
  budget: number;
  visit(node: SyntaxNode, position: Position): void;
}

export function spotOf({ shell }: Trace, { code }: Position, offset: number): Guarded {
  return { code, offset, guards: shell.guards };
}

/** The working folder, for a step whose outcome depends on it. */
export function workingFolder({ shell, conduct }: Trace): string | undefined {
  conduct.usesFolder = true;
  return shell.folder;
}

export function setStatus({ shell }: Trace, status: number | undefined, exit?: Guarded): void {
  shell.routes = shell.routes.map(({ prints, isOpaque }) => ({ prints, isOpaque, status, exit }));
}

export function assign({ shell, conduct }: Trace, name: string, value: string): void {
  conduct.assigned.add(name);
  shell.variables.set(name, value.length > LIMITS.commandChars ? HOLE : value);
}

/** For code that may set any variable that it names, as arithmetic does. */
export function forgetNames(trace: Trace, text: string): void {
  for (const name of text.match(/\w+/g) ?? []) assign(trace, name, HOLE);
}

/** Notes code that is not known and runs in this shell. */
export function loadUnknown(trace: Trace): void {
  trace.conduct.loadsUnknown = trace.conduct.hasOtherRoutes = trace.conduct.isPartial = true;
}

/** Runs such code as one command. */
export function runUnknown(trace: Trace, position: Position): void {
  write(trace, position.stdout, spotOf(trace, position, 0));
  setStatus(trace, undefined);
  loadUnknown(trace);
}

/** Notes a step that may fail, which under `set -e` ends the script there. */
export function mayFail({ conduct, shell }: Trace): void {
  conduct.hasOtherRoutes ||= shell.stopsOnError;
}

/** Writes to a sink. Without `text`, anything or nothing may be written. */
export function write(trace: Trace, sink: Sink, spot: Guarded, text?: string): void {
  const { shell } = trace;
  if (typeof sink === "object") {
    const isSure = spot.guards.length === sink.guards && sink.text.length < LIMITS.commandChars;
    sink.text += isSure ? text ?? HOLE : HOLE;
  } else if (sink !== "lost" && text !== undefined) {
    const print = { ...spot, stream: sink, text };
    shell.routes = shell.routes.map((route) =>
      route.prints.length < LIMITS.routePrints
        ? { ...route, prints: [...route.prints, print] }
        : { ...route, isOpaque: true }
    );
  } else if (sink === "stdout") {
    shell.routes = shell.routes.map((route) => ({ ...route, isOpaque: true }));
  }
}

/** Drops repeats, and past the limit the routes that print most. */
export function distinct({ conduct }: Trace, routes: readonly Route[]): Route[] {
  if (routes.length < 2) return [...routes];
  const kept: Route[] = [];
  for (const route of routes.toSorted((a, b) => a.prints.length - b.prints.length)) {
    const isRepeat = kept.some(({ prints, status, exit, isOpaque }) =>
      prints === route.prints && status === route.status && exit === route.exit &&
      isOpaque === route.isOpaque
    );
    if (isRepeat) continue;
    if (kept.length === LIMITS.scriptRoutes) {
      conduct.hasOtherRoutes = true;
      break;
    }
    kept.push(route);
  }
  return kept;
}

/** What the shells that some route reaches agree on. It takes over the first one's variables. */
function joined(trace: Trace, shells: readonly Shell[]): Shell {
  const [first = trace.shell, ...others] = shells.filter(({ routes }) => routes.length > 0);
  for (const { variables, folder } of others) {
    const forgetIfUnlike = (_: string, name: string) => {
      if (variables.get(name) !== first.variables.get(name)) first.variables.set(name, HOLE);
    };
    first.variables.forEach(forgetIfUnlike);
    variables.forEach(forgetIfUnlike);
    if (folder !== first.folder) first.folder = undefined;
  }
  return { ...first, routes: distinct(trace, shells.flatMap(({ routes }) => routes)) };
}

/** Runs `body` in a process of its own, of which only the output and the status remain. */
export function inProcess(trace: Trace, position: Position, body: (inner: Position) => void): void {
  const outer = trace.shell;
  const exited: Shell[] = [];
  const [variables, functions] = [new Map(outer.variables), new Map(outer.functions)];
  trace.shell = { ...outer, variables, functions, trapMayExit: false };
  body({ ...position, exited, returned: exited, broken: exited });
  const routes = [trace.shell, ...exited].flatMap(({ routes, trapMayExit }) =>
    trapMayExit ? routes.map(({ prints, isOpaque }) => ({ prints, isOpaque })) : routes
  );
  trace.shell = { ...outer, routes: distinct(trace, routes) };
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
  routes: readonly Route[];
  run?: () => void;
}

/** Follows each branch that some route takes, and keeps what they agree on. */
export function fork(trace: Trace, position: Position, guard: Guard, all: readonly Branch[]): void {
  const branches = all.filter(({ routes }) => routes.length > 0);
  const before = trace.shell;
  if (branches.length <= 1) return branches[0]?.run?.();
  const left = () => position.exited.length + position.returned.length + position.broken.length;
  const leftBefore = left();
  const ends = branches.map(({ routes, run }) => {
    const guards = [...before.guards, guard];
    trace.shell = { ...before, routes, guards, variables: new Map(before.variables) };
    run?.();
    return trace.shell;
  });
  const inner = ends.flatMap(({ guards }) => guards.slice(before.guards.length + 1));
  const passed = left() === leftBefore ? [] : [{ ...guard, isEnclosing: false }, ...inner];
  trace.shell = { ...joined(trace, ends), guards: [...before.guards, ...passed] };
}
