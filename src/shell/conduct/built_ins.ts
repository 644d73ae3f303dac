/** What the shell's own commands do to it. */

import type { Command } from "unbash";
import { isFolder } from "../../host/files.ts";
import { absolute, isAbsolute } from "../../host/paths.ts";
import { type Gap, type Guarded, HOLE, INPUT, isKnown } from "../../code/facts.ts";
import { carry, gapAmong, note } from "./origins.ts";
import { outputOf, print } from "./printing.ts";
import {
  assign,
  gapAt,
  loadUnknown,
  type Origin,
  type Position,
  setStatus,
  type Shell,
  spotOf,
  type Trace,
  workingFolder,
  write,
} from "./state.ts";
import { endTest, runTest } from "./tests.ts";

const SETS_NAMES =
  /^(export|local|declare|typeset|readonly|read|mapfile|readarray|getopts|unset|let)$/;

export const ARGUMENTS = [..."123456789"];

/** Whether these options of a shell, or of `set`, make it stop at the first error. */
export function hasErrexit(options: readonly string[]): boolean {
  return options.some((option) => /^-[a-z]*e[a-z]*$|^errexit$/i.test(option));
}

function hasOperands(args: readonly string[]): boolean {
  return args.some((arg, index) =>
    !/^[-+]\w/.test(arg) && !/^[-+]\w*o$/.test(args[index - 1] ?? "")
  );
}

/** Sets `$1` and those after it. One that is not given is empty, unless an argument may split. */
export function setArguments({ variables }: Shell, args: readonly string[]): void {
  const open = args.findIndex((arg) => arg === HOLE);
  for (const [index, name] of ARGUMENTS.entries()) {
    variables.set(name, open >= 0 && index >= open ? HOLE : args[index] ?? "");
  }
}

export function leave(trace: Trace, into: Shell[]): void {
  into.push({ ...trace.shell });
  trace.shell.routes = [];
}

function setExitCode(trace: Trace, code: string, spot: Guarded, gap: Gap): void {
  if (/^\d+$/.test(code)) setStatus(trace, Number(code) % 256, spot);
  else setStatus(trace, undefined, spot, gap);
}

function changeFolder(trace: Trace, args: readonly string[], position: Position): void {
  const { shell, context: { host } } = trace;
  const path = args.find((arg) => arg !== "--") ?? HOLE;
  const from = workingFolder(trace);
  const isRelative = !isAbsolute(host.platform, path);
  const base = isRelative ? from : "/";
  const isPlain = isKnown(path) && !path.startsWith("-");
  shell.folder = base && isPlain ? absolute(host.platform, base, path) : undefined;
  shell.isAdrift &&= isPlain && isRelative;
  const isThere = shell.folder && isFolder(host, shell.folder);
  // Unless its failure ends the code or skips the rest, that goes on from where it was.
  if (!isThere && (position.stderr === "lost" || position.isCaught || !position.isTested)) {
    shell.folder = undefined;
  }
  trace.success = "chore";
  setStatus(trace, isThere ? 0 : undefined);
}

/** Notes the programs that `command -v` or its like looks for. */
export function probe(trace: Trace, args: readonly string[]): void {
  for (const arg of args) trace.conduct.probed.add(isKnown(arg) ? arg : HOLE);
  note(trace, "machine");
  trace.success = "test";
}

function setNames(
  trace: Trace,
  [name = "", ...args]: readonly string[],
  origins: readonly Origin[],
  { stdin, piped = [] }: Position,
): void {
  const reads = /^(read|mapfile|readarray)$/.test(name);
  const readsInput = reads && stdin.includes(INPUT);
  trace.conduct.readsInput ||= readsInput;
  if (readsInput) note(trace, "input");
  const names = args.flatMap((arg) => /^[a-z_]\w*/i.exec(arg) ?? []);
  for (const one of names) {
    if (name === "export" && args.includes(one)) continue;
    assign(trace, one, name === "read" && stdin === INPUT && names.length === 1 ? INPUT : HOLE);
    if (reads) carry(trace, one, [...origins, ...piped, ...readsInput ? ["input" as const] : []]);
  }
}

/** `origins` are those of the command's words. */
export function runBuiltIn(
  trace: Trace,
  node: Command,
  words: readonly string[],
  origins: readonly Origin[],
  position: Position,
): void {
  const { shell, conduct } = trace;
  const [name = "", ...args] = words;
  const spot = spotOf(trace, position, node.pos);
  const [first] = args;
  trace.success = /^(read|set|export|echo|printf)$/.test(name) ? "chore" : "test";
  if (name === "exit" || name === "return") {
    const gap = gapAmong(origins) ?? gapAt(position, node.pos, "computed");
    if (first !== undefined && node.args.at(-1)?.text !== "$?") {
      setExitCode(trace, first, spot, gap);
    }
    return leave(trace, name === "exit" ? position.exited : position.returned);
  }
  if (name === "break" || name === "continue") return leave(trace, position.broken);
  if (name === "[" || name === "test") return runTest(trace, args, origins, position, node.pos);
  if (name === "false") return endTest(trace, position, 1);
  if (name === "cd" || name === "pushd" || name === "popd") {
    return changeFolder(trace, args, position);
  }
  if (name === "eval" || name === "alias") {
    loadUnknown(trace, position, gapAt(position, node.pos, "chosen"));
  }
  if (name === "trap") {
    conduct.hasOtherRoutes = true;
    const { body, code } = shell.functions.get(first ?? "") ?? {};
    if (/\bexit\b/.test(code?.text.slice(body?.pos, body?.end) ?? first ?? "")) {
      shell.exitingTrap = gapAt(position, node.pos, "computed");
    }
  }
  if (/^(command|type|hash)$/.test(name)) probe(trace, args);
  if (name === "set" && hasErrexit(args)) conduct.stopsOnError = shell.stopsOnError = true;
  if (name === "shift" || (name === "set" && hasOperands(args))) setArguments(shell, [HOLE]);
  if (SETS_NAMES.test(name) || first === "-v" && name === "printf") {
    setNames(trace, words, origins, position);
  } else if (/^(echo|printf|pwd)$/.test(name)) {
    print(trace, position, spot, outputOf(trace, name, args, position), origins);
  } else if (/^(command|builtin|type|eval)$/.test(name)) write(trace, position.stdout, spot);
  setStatus(trace, /^(echo|printf|true|:|set|export)$/.test(name) ? 0 : undefined);
}
