import type { Assignment, Command, Redirection, Word } from "unbash";
import { isFolder } from "../../host/files.ts";
import { LIMITS } from "../../host/limits.ts";
import { absolute, baseName, isAbsolute } from "../../host/paths.ts";
import { isBuiltIn } from "../launch.ts";
import { expand, noteDialect } from "./expansion.ts";
import { type Guarded, HOLE, INPUT, isKnown } from "./model.ts";
import { outputOf } from "./printing.ts";
import { startProgram } from "./starts.ts";
import {
  assign,
  inFrame,
  loadUnknown,
  mayFail,
  type Position,
  runUnknown,
  setStatus,
  type Shell,
  type Sink,
  spotOf,
  type Trace,
  workingFolder,
  write,
} from "./state.ts";

const DECLARES = /^(export|local|declare|typeset|readonly)$/;
const DECLARES_LOCAL = /^(local|declare|typeset)$/;
const SETS_NAMES = /^(read|mapfile|readarray|getopts|unset|let)$/;
const STREAM_FILES = new Map([["/dev/stdout", "1"], ["/dev/stderr", "2"]]);
const STREAMS = ["stdin", "stdout", "stderr"] as const;
const ARGUMENTS = [..."123456789"];

/** Whether these options of a shell, or of `set`, make it stop at the first error. */
export function hasErrexit(options: readonly string[]): boolean {
  return options.some((option) => /^-[a-z]*e[a-z]*$|^errexit$/i.test(option));
}

function hasOperands(args: readonly string[]): boolean {
  return args.some((arg, index) =>
    !/^[-+]\w/.test(arg) && !/^[-+]\w*o$/.test(args[index - 1] ?? "")
  );
}

/** The status of a test that compares two known texts. */
export function testStatus([left = HOLE, operator = "", right = HOLE, ...more]: readonly string[]) {
  const isSure = isKnown(left + right) && /^(==?|!=)$/.test(operator) && !/[*?[]/.test(right) &&
    more.every((word) => word === "]");
  return isSure ? Number((left === right) === (operator === "!=")) : undefined;
}

export function redirected(trace: Trace, redirects: readonly Redirection[], position: Position) {
  const result = { ...position };
  for (const node of redirects) {
    noteDialect(trace, node, position);
    const operand = node.type === "HereDoc" ? node.body : node.target;
    const target = operand ? expand(trace, operand, { ...position, isTested: false }) : HOLE;
    const descriptor = node.descriptor && ("value" in node.descriptor ? node.descriptor.value : -1);
    if (node.operator.startsWith("<")) {
      if (descriptor || target === "/dev/stdin") continue;
      // The parser takes the escapes out of a here-document only if it has an expansion.
      const hasEscapes = node.type === "HereDoc" && !node.delimiter?.quoted && !node.body?.parts;
      const text = hasEscapes ? target.replace(/\\(?:([$`\\])|\n)/g, "$1") : target;
      result.stdin = node.type === "Redirect" ? HOLE : text;
      continue;
    }
    const copied = node.operator === ">&" ? target : STREAM_FILES.get(target);
    const sink: Sink = copied === "1" ? result.stdout : copied === "2" ? result.stderr : "lost";
    // A further descriptor may lead back to stdout.
    if (copied && sink === "lost") write(trace, "stdout", spotOf(trace, position, node.pos));
    if (!copied) trace.written.add(baseName(target));
    const isBoth = node.operator.startsWith("&");
    if (isBoth || (descriptor ?? 1) === 1) result.stdout = sink;
    if (isBoth || descriptor === 2) result.stderr = sink;
  }
  return result;
}

function valueOf(trace: Trace, node: Assignment, position: Position): string {
  const value = expand(trace, node.value, { ...position, isTested: false });
  if (node.index) return HOLE;
  return node.append ? (trace.shell.variables.get(node.name) ?? HOLE) + value : value;
}

/** Sets `$1` and those after it. One that is not given is empty, unless an argument may split. */
export function setArguments({ variables }: Shell, args: readonly string[]): void {
  const open = args.findIndex((arg) => arg === HOLE);
  for (const [index, name] of ARGUMENTS.entries()) {
    variables.set(name, open >= 0 && index >= open ? HOLE : args[index] ?? "");
  }
}

/** `given` has the variables that are set for this call alone. */
function callFunction(
  trace: Trace,
  [name = "", ...args]: readonly string[],
  given: ReadonlyMap<string, string>,
  position: Position,
): boolean {
  const definition = trace.shell.functions.get(name);
  if (!definition) return false;
  const { body, code } = definition;
  if (!body || position.depth >= LIMITS.scriptDepth) {
    runUnknown(trace, position);
    return true;
  }
  const outer = new Map(trace.shell.variables);
  const locals = new Set([...ARGUMENTS, ...given.keys()]);
  setArguments(trace.shell, args);
  for (const [key, value] of given) assign(trace, key, value);
  const inner = { ...position, code, locals, depth: position.depth + 1 };
  inFrame(trace, inner, "returned", (within) => trace.visit(body, within));
  for (const key of locals) trace.shell.variables.set(key, outer.get(key) ?? HOLE);
  return true;
}

function leave(trace: Trace, into: Shell[], spot: Guarded, code?: string): void {
  if (code !== undefined) {
    setStatus(trace, /^\d+$/.test(code) ? Number(code) % 256 : undefined, spot);
  }
  into.push({ ...trace.shell });
  trace.shell.routes = [];
}

/** Notes the outcome of a test. */
export function endTest(trace: Trace, { isTested }: Position, status: number | undefined): void {
  if (!isTested && status !== 0) mayFail(trace);
  setStatus(trace, status);
}

/** Does what a built-in does to the shell. */
function runBuiltIn(
  trace: Trace,
  node: Command,
  words: readonly string[],
  position: Position,
): void {
  const { shell, conduct, context: { host: { platform } } } = trace;
  const [name = "", ...args] = words;
  const spot = spotOf(trace, position, node.pos);
  const [first] = args;
  if (/^(command|builtin)$/.test(name) && /^(cd|echo|printf|exit)$/.test(first ?? "")) {
    return runBuiltIn(trace, node, args, position);
  }
  if (name === "exit" || name === "return") {
    const code = node.args.at(-1)?.text === "$?" ? undefined : first;
    return leave(trace, name === "exit" ? position.exited : position.returned, spot, code);
  }
  if (name === "break" || name === "continue") return leave(trace, position.broken, spot);
  if (name === "[" || name === "test") return endTest(trace, position, testStatus(args));
  if (name === "false") return endTest(trace, position, 1);
  if (name === "cd" || name === "pushd" || name === "popd") {
    const path = args.find((arg) => arg !== "--") ?? HOLE;
    const from = workingFolder(trace);
    const base = isAbsolute(platform, path) ? "/" : from;
    const isSure = base && isKnown(path) && !path.startsWith("-");
    shell.folder = isSure ? absolute(platform, base, path) : undefined;
    const isThere = shell.folder && isFolder(trace.context.host, shell.folder);
    // Code that hides the error means to go on from where it was.
    if (!isThere && position.stderr === "lost") shell.folder = undefined;
    return setStatus(trace, isThere ? 0 : undefined);
  }
  if (name === "eval" || name === "alias") loadUnknown(trace);
  if (name === "trap") {
    conduct.hasOtherRoutes = true;
    const { body, code } = shell.functions.get(first ?? "") ?? {};
    shell.trapMayExit ||= /\bexit\b/.test(code?.text.slice(body?.pos, body?.end) ?? first ?? "");
  }
  if (name === "set" && hasErrexit(args)) shell.stopsOnError = true;
  if (name === "shift" || (name === "set" && hasOperands(args))) setArguments(shell, [HOLE]);
  if (SETS_NAMES.test(name) || DECLARES.test(name) || first === "-v" && name === "printf") {
    const isInput = name === "read" && position.stdin === INPUT;
    const names = args.flatMap((arg) => /^[a-z_]\w*/i.exec(arg) ?? []);
    for (const one of names) {
      if (name === "export" && args.includes(one)) continue;
      assign(trace, one, isInput && names.length === 1 ? INPUT : HOLE);
    }
  } else if (/^(echo|printf|pwd)$/.test(name)) {
    write(trace, position.stdout, spot, outputOf(trace, name, args, position));
  } else if (/^(command|builtin|type|eval)$/.test(name)) write(trace, position.stdout, spot);
  setStatus(trace, /^(echo|printf|true|:|set|export)$/.test(name) ? 0 : undefined);
}

/** The words that an expansion with no quotes around it falls into. */
function fieldsOf(trace: Trace, word: Word, position: Position): { text: string; value: string }[] {
  const value = expand(trace, word, position);
  const isBare = word.parts?.length === 1 && word.parts[0]?.type.endsWith("Expansion");
  if (!isBare || /^\S+$/.test(value)) return [{ text: word.text, value }];
  const fields = value.match(/\S+/g) ?? [];
  trace.budget -= fields.length;
  return fields.map((value) => ({ text: value, value }));
}

/** Follows one simple command. */
export function runCommand(trace: Trace, node: Command, outer: Position): void {
  const isTest = /^(\[|test)$/.test(node.name?.text ?? "");
  const inWords = { ...outer, isTested: isTest };
  const given: { text: string; value: string }[] = [];
  for (const word of node.name ? [node.name, ...node.args] : node.args) {
    if (word.type === "Word") given.push(...fieldsOf(trace, word, inWords));
    else assign(trace, word.name, valueOf(trace, word, outer));
  }
  if (
    DECLARES_LOCAL.test(node.name?.text ?? "") && !given.some(({ value }) => /^-\w*g/.test(value))
  ) {
    for (const arg of node.args) outer.locals?.add(arg.type === "Word" ? arg.value : arg.name);
  }
  const own = new Map<string, string>();
  if (!node.name) setStatus(trace, 0);
  for (const prefix of node.prefix) {
    if (prefix.type !== "Assignment") continue;
    own.set(prefix.name, valueOf(trace, prefix, outer));
    trace.conduct.assigned.add(prefix.name);
    if (!node.name) assign(trace, prefix.name, own.get(prefix.name) ?? HOLE);
  }
  const position = redirected(trace, node.redirects, outer);
  const words = given.map(({ value }) => value);
  const [name, ...args] = words;
  if (name === undefined || callFunction(trace, words, own, position)) return;
  if (name === "exec" && args.length === 0) {
    const moved = STREAMS.filter((stream) => position[stream] !== outer[stream]);
    const move = Object.fromEntries(moved.map((stream) => [stream, position[stream]]));
    trace.shell.moves = [...trace.shell.moves, move];
    return write(trace, "stdout", spotOf(trace, outer, node.pos));
  }
  if (isBuiltIn(name) && !/^(exec|source|\.)$/.test(name)) {
    return runBuiltIn(trace, node, words, position);
  }
  startProgram(trace, given, own, position, node.pos);
  if (name === "exec") leave(trace, position.exited, spotOf(trace, position, node.pos));
}
