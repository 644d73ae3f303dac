import type { SyntaxNode } from "unbash";
import { LIMITS } from "../../host/limits.ts";
import {
  type Code,
  type Gap,
  type GapCause,
  type Guard,
  type Guarded,
  HOLE,
  INPUT,
  type Occasion,
  type Route,
  type Topic,
  type VariableRead,
} from "../../code/facts.ts";
import { asOpaque, withPrints } from "../../code/routes.ts";
import type { Anchor, ShellContext, Word } from "../model.ts";
import type { Target } from "../targets.ts";
import type { Conduct, Invocation } from "./model.ts";

export interface ShellCode extends Code {
  /** Where it starts, if the handler holds just this text. */
  at?: Anchor;
}

/** A word once it is expanded. */
export interface Field extends Word {
  /** Its value, with holes for what is not known. */
  partial: string;
}

/** What a value or an outcome comes from: a topic, an unset variable, or code that was not read. */
export type Origin = Topic | VariableRead | Gap;

/** Output that a pipe or a substitution takes. It is known only if no test stands before it. */
export interface Capture {
  text: string;
  guards: number;
}

export type Sink = "stdout" | "stderr" | "lost" | Capture;

/** What a construct hands down to the commands inside it. */
export interface Position {
  code: ShellCode;
  isDash: boolean;
  stdin: string;
  /** Stdin is a pipe, a file or a text of the code's own. */
  isFed?: boolean;
  /** The origins of what a pipe brings to stdin. */
  piped?: readonly Origin[];
  stdout: Sink;
  stderr: Sink;
  isCaught: boolean;
  isTested: boolean;
  /** It is run for an answer, in a condition or a substitution, so it may be meant to fail. */
  isAsked?: boolean;
  /** It follows an `||`. */
  isFallback?: boolean;
  /** It is in a loop or a function. */
  mayRepeat?: boolean;
  /** Backticks have quoting rules of their own. */
  isInBackticks?: boolean;
  /** How many scripts and functions deep it is. */
  depth: number;
  /** Collect the shell as it is at each `exit`, `return` and `break`. */
  exited: Shell[];
  returned: Shell[];
  broken: Shell[];
  /** Collects the variables that the enclosing function keeps to itself. */
  locals?: Set<string>;
}

export interface ShellGuard extends Guard {
  /** It asks only that the work before it has gone well, as in `make && ./run`. */
  isSuccess?: boolean;
}

/** What one shell process knows at one point. */
export interface Shell {
  variables: Map<string, string>;
  /** A function has no body when a test decides which of several it is. */
  functions: Map<string, { body?: SyntaxNode; code: ShellCode }>;
  folder?: string;
  /** The working folder goes by the session's, which follows the model's `cd`. */
  isAdrift: boolean;
  /** Code that was not followed has run in it, and may have changed anything. */
  hasRunUnknown?: boolean;
  guards: readonly ShellGuard[];
  routes: readonly Route[];
  stopsOnError: boolean;
  /** The streams that each `exec` so far has moved, for all that follows in this process. */
  moves: readonly Partial<Pick<Position, "stdin" | "stdout" | "stderr">>[];
  /** A trap that may replace the status with which it ends. */
  exitingTrap?: Gap;
}

/**
 * What it means when a command succeeds: a search has found a `match` or a `mismatch`, a value is
 * `present` or `absent`, another `test` holds, a program's `work` is done, a `chore` that fails only by accident is done, or,
 * behind a `!`, there was a `failure` of such a chore.
 */
export type Success =
  | "match"
  | "mismatch"
  | "present"
  | "absent"
  | "test"
  | "work"
  | "chore"
  | "failure";

/** Follows an invocation into a file or another language. Says whether it did. */
export type Enter = (
  trace: Trace,
  invocation: Invocation,
  variables: ReadonlyMap<string, string>,
  position: Position,
) => boolean;

/** Follows code in the order in which it would run. */
export interface Trace {
  occasion: Occasion;
  context: ShellContext;
  conduct: Conduct;
  shell: Shell;
  /** The files that earlier commands change, by name. "" stands for any file. */
  written: Map<string, Target["prepared"]>;
  /** Collects the origins of the value or test that is being worked out. */
  origins?: Set<Origin>;
  /** The origins of each variable's value. */
  carried: Map<string, readonly Origin[]>;
  /** That of the last command. */
  success: Success;
  /** How many more nodes may be visited. */
  budget: number;
  visit(node: SyntaxNode, position: Position): void;
  /** Without it, only the command's own shell text is followed and no script is read. */
  enter?: Enter;
}

export function spotOf({ shell }: Trace, { code }: Position, offset: number): Guarded {
  return { code, offset, guards: shell.guards };
}

export function gapAt({ code }: Position, offset: number, cause: GapCause): Gap {
  return { code, offset, cause };
}

/** Whether it is the hook's own text, or code that stands inside that. */
export function isInCommand(code: Code): boolean {
  return !code.file && !code.placeAt(0);
}

export function hasClientsStdin({ stdin, isFed }: Position): boolean {
  return stdin === INPUT && !isFed;
}

/** The working folder, for a command whose outcome depends on it. */
export function workingFolder({ shell, conduct }: Trace): string | undefined {
  conduct.usesFolder = true;
  return shell.folder;
}

export function setStatus(
  { shell }: Trace,
  status: number | undefined,
  exit?: Guarded,
  statusGap?: Gap,
): void {
  shell.routes = shell.routes
    .map(({ prints, isOpaque }) => ({ prints, isOpaque, status, exit, statusGap }));
}

export function assign({ shell, conduct }: Trace, name: string, value: string): void {
  conduct.assigned.add(name);
  shell.variables.set(name, value.length > LIMITS.commandChars ? HOLE : value);
}

/** For code that may set any variable that it names, as arithmetic does. */
export function forgetNames(trace: Trace, text: string): void {
  for (const name of text.match(/\w+/g) ?? []) assign(trace, name, HOLE);
}

/** Notes code that is not known and runs in this shell, where it may `cd` or `exit`. */
export function loadUnknown(
  { conduct, shell, origins }: Trace,
  { stdout }: Position,
  gap: Gap,
): void {
  conduct.loadsUnknown = conduct.hasOtherRoutes = conduct.readsInput = true;
  // In a substitution or pipe, it matters only if what it prints becomes the hook's answer.
  if (typeof stdout === "object") origins?.add(gap);
  else conduct.gaps.push(gap);
  shell.hasRunUnknown = true;
  shell.folder = undefined;
}

/** Runs such code as one command. */
export function runUnknown(trace: Trace, position: Position, gap: Gap): void {
  write(trace, position.stdout, spotOf(trace, position, gap.offset));
  setStatus(trace, undefined, undefined, gap);
  loadUnknown(trace, position, gap);
}

/** Notes a command that may fail, which under `set -e` ends the script there. */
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
    shell.routes = shell.routes.map((route) => withPrints(route, [print]));
  } else if (sink === "stdout") {
    shell.routes = asOpaque(shell.routes);
  }
}
