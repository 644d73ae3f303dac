/** Runs a piece of shell code: in the current process, or in a new one. */

import type { ParsedScript, Statement } from "unbash";
import { LIMITS } from "../../host/limits.ts";
import { HOLE } from "../../code/facts.ts";
import { parseShell } from "../parse.ts";
import { hasErrexit, setArguments } from "./built_ins.ts";
import { unparsableByDash } from "./dialect.ts";
import { inFrame, inProcess } from "./forks.ts";
import { isCleared } from "./invocation.ts";
import type { Invocation } from "./model.ts";
import { scriptAt } from "../../code/scripts.ts";
import {
  gapAt,
  loadUnknown,
  type Position,
  runUnknown,
  setStatus,
  type ShellCode,
  type Trace,
} from "./state.ts";

/** A script with nothing in it but comments and a last `exit 0`, which needs no parser. */
const TRIVIAL = /^(?:#[^\n]*\n|\n)*(?:exit 0\n*)?$/;

const ASKS_WHICH_SHELL = /BASH_VERSION|\$\{?BASH\b|\bexec\s+(\S*env\s+)?\S*bash/;

/** The shell runs each line as it reads it, so what follows a last `exit` may be anything. */
function syntaxErrorIn({ errors, commands }: ParsedScript): number | undefined {
  const offset = errors?.find(({ message }) => !/here-?doc/i.test(message))?.pos;
  const isReached = offset !== undefined &&
    !commands.some(({ command, end }) =>
      end < offset && command.type === "Command" &&
      (command.name?.text === "exit" || (command.name?.text === "exec" && command.args.length > 0))
    );
  return isReached ? offset : undefined;
}

/** Follows a parsed script or substitution. `before` sees each statement that the shell gets to. */
export function runScript(
  trace: Trace,
  script: ParsedScript,
  position: Position,
  before?: (statement: Statement) => void,
): void {
  const offset = syntaxErrorIn(script);
  if (offset !== undefined) {
    trace.conduct.flaws.push({ kind: "syntax", code: position.code, offset });
    return loadUnknown(trace, position, gapAt(position, offset, "unparsed"));
  }
  for (const statement of script.commands) {
    if (trace.shell.routes.length === 0) return;
    before?.(statement);
    trace.visit(statement, position);
  }
}

/** Dash parses a whole statement before it runs any of it, even a function that is never called. */
function dashParser({ conduct }: Trace, code: ShellCode) {
  let isDone = false;
  return (statement: Statement) => {
    const found = !isDone && unparsableByDash(statement, code.text);
    if (found) conduct.flaws.push({ kind: "bash-only", code, ...found });
    const text = code.text.slice(statement.pos, statement.end);
    // Code that asks which shell it is in and then leaves has the rest read by bash alone.
    isDone ||= !!found || (ASKS_WHICH_SHELL.test(text) && /\b(exec|exit|return)\b/.test(text));
  };
}

/** Follows shell text in the current process. */
export function runShellCode(trace: Trace, code: ShellCode, outer: Position): void {
  const { conduct, context: { host } } = trace;
  if (!conduct.codes.includes(code)) conduct.codes.push(code);
  if (TRIVIAL.test(code.text)) return setStatus(trace, 0);
  conduct.usesFolder ||= code.text.includes("CLAUDE_PROJECT_DIR");
  // Code that asks which shell it is in takes care to run only what that shell has.
  const isDash = outer.isDash && !ASKS_WHICH_SHELL.test(code.text);
  const position = { ...outer, code, isDash, depth: outer.depth + 1 };
  // A stray CR further down may be data. One on the first line of code is the file's line end.
  const firstLine = code.file ? /(?<=^|\n)(?![ \t]*#)[^\n]+\n/.exec(code.text) : null;
  if (firstLine?.[0].endsWith("\r\n")) {
    const flaw = { kind: "crlf", code, offset: firstLine.index } as const;
    if (host.platform !== "windows") conduct.flaws.push(flaw);
    return loadUnknown(trace, position, gapAt(position, firstLine.index, "unparsed"));
  }
  const before = outer.isDash ? dashParser(trace, code) : undefined;
  runScript(trace, parseShell(code.text, host), position, before);
}

/** Follows `.` or `source`. */
export function runSourced(trace: Trace, invocation: Invocation, position: Position): void {
  const { file, args, offset } = invocation;
  const mayRead = trace.enter && position.depth < LIMITS.scriptDepth;
  const code = mayRead && file && scriptAt(trace.context.host, file);
  if (!code) {
    return runUnknown(trace, position, gapAt(position, offset, file ? "unread" : "chosen"));
  }
  invocation.insight = "followed";
  const outer = trace.shell.variables.get("BASH_SOURCE") ?? HOLE;
  trace.shell.variables.set("BASH_SOURCE", file);
  if (args.length > 0) setArguments(trace.shell, [HOLE]);
  inFrame(trace, position, "returned", (inner) => runShellCode(trace, code, inner));
  trace.shell.variables.set("BASH_SOURCE", outer);
}

/** A shell that an invocation starts, with the variables that are set for it alone. */
export interface NewShell {
  code: ShellCode;
  isDash: boolean;
  options: readonly string[];
  variables: ReadonlyMap<string, string>;
}

export function runInNewShell(
  trace: Trace,
  invocation: Invocation,
  { code, isDash, options, variables }: NewShell,
  position: Position,
): void {
  const { carried, context } = trace;
  const inherited = [...trace.shell.variables].filter(([name]) => context.variables.has(name))
    .map(([name, value]) => [name, isCleared(invocation, name) ? HOLE : value] as const);
  const self = code.file ?? HOLE;
  trace.carried = new Map(carried);
  inProcess(trace, { ...position, isTested: false, isDash, locals: undefined }, (inner) => {
    const { shell } = trace;
    shell.variables = new Map([...inherited, ...variables, ["0", self], ["BASH_SOURCE", self]]);
    shell.variables.set("PATH", invocation.searchPath ?? HOLE);
    shell.stopsOnError = hasErrexit(options);
    trace.conduct.stopsOnError ||= shell.stopsOnError;
    setArguments(shell, code.file ? invocation.args.map(({ value }) => value ?? HOLE) : [HOLE]);
    runShellCode(trace, code, inner);
  });
  trace.carried = carried;
}
