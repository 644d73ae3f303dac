import { parse } from "unbash";
import { once } from "../../host/cached.ts";
import { LIMITS } from "../../host/limits.ts";
import { absolute, baseName, isAbsolute, splitPathList } from "../../host/paths.ts";
import { launchOf, SHELL } from "../launch.ts";
import type { Word } from "../model.ts";
import { programObstacle } from "../obstacles.ts";
import { findOnPath } from "../programs.ts";
import { INERT, oneOf } from "../reach/kinds.ts";
import { filesWrittenBy } from "../writers.ts";
import { hasErrexit, setArguments } from "./commands.ts";
import { isDash } from "./dialect.ts";
import { readForeign } from "./foreign.ts";
import { type Code, HOLE, INPUT, type Invocation, isKnown } from "./model.ts";
import { jqCall, jqPaths, outputOf } from "./printing.ts";
import { scriptAt, shebangProgram, shebangWords } from "./scripts.ts";
import {
  inFrame,
  inProcess,
  loadUnknown,
  mayFail,
  type Position,
  runUnknown,
  setStatus,
  spotOf,
  type Trace,
  workingFolder,
  write,
} from "./state.ts";

/** Programs that print nothing on stdout when all is well. */
const SILENT = oneOf("mkdir touch rm cp mv ln chmod sleep logger notify-send afplay paplay say");

/** Programs that do just what their arguments say, so that no code of the hook's hides in them. */
const UTILITY = oneOf("mkdir touch rm tee find xargs osascript");

const INSTALLS = /\b(install|add|sync|ci)\b/;

/** A script with nothing in it but comments and a last `exit 0`, which needs no parser. */
const TRIVIAL = /^(?:#[^\n]*\n|\n)*(?:exit 0\n*)?$/;

function searchPathOf({ context, conduct }: Trace, value: string | undefined): string | undefined {
  const { platform } = context.host;
  // In Git Bash, code writes a `PATH` with colons and with folders that only that shell can place.
  const isSure = value === context.searchPath ||
    (platform !== "windows" && value !== undefined && isKnown(value) &&
      splitPathList(platform, value).every((folder) => isAbsolute(platform, folder)));
  return isSure && !conduct.loadsUnknown ? value : undefined;
}

function fileAt(trace: Trace, path: string | undefined): string | undefined {
  const { host } = trace.context;
  if (!path || (host.platform === "windows" && path.startsWith("/"))) return undefined;
  if (/^[a-z]:|\\/i.test(path) && host.platform !== "windows") return undefined;
  const base = isAbsolute(host.platform, path) ? "/" : workingFolder(trace);
  return base && absolute(host.platform, base, path);
}

function commandOfXargs(args: readonly Word[]): readonly Word[] {
  const start = args.findIndex(({ text }, index) =>
    !text.startsWith("-") &&
    !/^-\w*[adEILnPs]$|^--(max|delim|arg)[\w-]*$/.test(args[index - 1]?.text ?? "")
  );
  return start < 0 ? [] : args.slice(start);
}

/** Follows shell text in the current process. */
export function runShellCode(trace: Trace, code: Code, position: Position): void {
  const { conduct, context: { host } } = trace;
  if (!conduct.codes.includes(code)) conduct.codes.push(code);
  if (TRIVIAL.test(code.text)) return setStatus(trace, 0);
  conduct.usesFolder ||= code.text.includes("CLAUDE_PROJECT_DIR");
  // A stray CR further down may be data. One on the first line of code is the file's line end.
  const firstLine = code.file ? /(?<=^|\n)(?![ \t]*#)[^\n]+\n/.exec(code.text) : null;
  if (firstLine?.[0].endsWith("\r\n")) {
    const flaw = { kind: "crlf", code, offset: firstLine.index } as const;
    if (host.platform !== "windows") conduct.flaws.push(flaw);
    return loadUnknown(trace);
  }
  // Code that asks which shell it is in looks after itself.
  const isDash = position.isDash && !/BASH_VERSION|\$\{?BASH\b|\bexec\s+\S*bash/.test(code.text);
  const script = once(host, `shell ${code.text}`, () => parse(code.text));
  trace.visit(script, { ...position, code, isDash, depth: position.depth + 1 });
}

function source(trace: Trace, { file, args }: Invocation, position: Position): void {
  const code = file && position.depth < LIMITS.scriptDepth && scriptAt(trace.context.host, file);
  if (!code) return runUnknown(trace, position);
  const outer = trace.shell.variables.get("BASH_SOURCE") ?? HOLE;
  trace.shell.variables.set("BASH_SOURCE", file);
  if (args.length > 0) setArguments(trace.shell, [HOLE]);
  inFrame(trace, position, "returned", (inner) => runShellCode(trace, code, inner));
  trace.shell.variables.set("BASH_SOURCE", outer);
}

/** The code that a step runs, and the name or path of its interpreter. */
function codeOf({ context }: Trace, step: Invocation): { code: Code; runner: string } | undefined {
  const { name, file, script, inline, args, searchPath } = step;
  const given = inline ?? (/^-[ce]$/.test(args[0]?.text ?? "") && !script ? args[1] : undefined);
  if (given?.value !== undefined) {
    const placeAt = () => step.code.placeAt(step.offset);
    return { code: { text: given.value, placeAt }, runner: name };
  }
  const code = file && scriptAt(context.host, file);
  if (!code) return undefined;
  if (script) return { code, runner: name };
  const obstacle = programObstacle(file, { ...context, searchPath });
  if (obstacle === "crlf-shebang") return undefined;
  if (obstacle === "no-shebang" && /\.(?!(ba)?sh$)\w+$/.test(file)) return undefined;
  return { code, runner: shebangProgram(code.text) };
}

/** Follows a step into the code that it runs, if that can be read. `options` are its interpreter's. */
function enter(
  trace: Trace,
  step: Invocation,
  options: readonly string[],
  own: ReadonlyMap<string, string>,
  position: Position,
) {
  const { host, variables } = trace.context;
  const { code, runner = "" } = position.depth < LIMITS.scriptDepth && codeOf(trace, step) || {};
  if (!code) return false;
  const program = baseName(runner);
  if (!SHELL.test(program)) return readForeign(trace, code, program, step, position);
  // The parser reads neither zsh nor ksh.
  if (/^[kz]/.test(program)) return false;
  const shell = runner.includes("/") ? runner : findOnPath(host, step.searchPath ?? "", runner);
  inProcess(
    trace,
    { ...position, isTested: false, isDash: isDash(host, shell), locals: undefined },
    (inner) => {
      const inherited = [...trace.shell.variables].filter(([name]) => variables.has(name));
      const self = code.file ?? HOLE;
      trace.shell.variables = new Map([...inherited, ...own, ["0", self], ["BASH_SOURCE", self]]);
      trace.shell.variables.set("PATH", step.searchPath ?? HOLE);
      trace.shell.stopsOnError = hasErrexit(
        step.script || step.inline ? options : shebangWords(code.text),
      );
      setArguments(trace.shell, code.file ? step.args.map(({ value }) => value ?? HOLE) : [HOLE]);
      runShellCode(trace, code, inner);
    },
  );
  return true;
}

/** Follows the start of a program, with the variables that are set for it alone. */
export function startProgram(
  trace: Trace,
  given: readonly { text: string; value: string }[],
  variables: ReadonlyMap<string, string>,
  position: Position,
  offset: number,
): void {
  const { conduct, shell, written } = trace;
  const words = given.map(({ text, value }): Word => (
    { text, value: isKnown(value) ? value : undefined, unquoted: [], losesBackslashes: false }
  ));
  const launch = launchOf(words);
  const spot = spotOf(trace, position, offset);
  const start = launch ? words.indexOf(launch.program) : 0;
  const [name = HOLE, ...args] = given.slice(start).map(({ value }) => value);
  const own = new Map(variables);
  for (const { value } of given.slice(0, start)) {
    const [, key, text = ""] = /^(\w+)=([^]*)/.exec(value) ?? [];
    if (key) own.set(key, text);
  }
  for (const key of own.keys()) conduct.assigned.add(key);
  const isSourced = name === "." || name === "source";
  const path = isSourced ? words[1]?.value : (launch?.script ?? launch?.program)?.value;
  const file = path?.includes("/") || (launch?.script && !isSourced)
    ? fileAt(trace, path)
    : undefined;
  const step = launch && {
    ...spot,
    ...launch,
    ...isSourced && { script: words[1], args: words.slice(2) },
    name: isKnown(name) ? name : "",
    file,
    searchPath: searchPathOf(trace, own.get("PATH") ?? shell.variables.get("PATH")),
    folder: shell.folder,
    isCaught: position.isCaught || (position.isTested && position.stderr === "lost"),
    isPrepared: written.has("") || written.has(baseName(file ?? name)),
    hasOwnVariables: own.size > 0,
  };
  if (step) conduct.steps.push(step);
  const handed = step?.name === "xargs" && launchOf(commandOfXargs(step.args));
  if (handed) conduct.steps.push({ ...step, ...handed, name: handed.program.value ?? "" });
  if (step && isSourced) return source(trace, step, position);
  const operand = step?.script ?? step?.inline;
  const options = operand ? args.slice(0, words.indexOf(operand) - start - 1) : [];
  if (step && enter(trace, step, options, own, position)) return;
  const program = baseName(name);
  for (const one of filesWrittenBy(program, args)) written.add(one);
  if (written.has("") && INSTALLS.test(args.join(" "))) shell.variables.set("PATH", HOLE);
  const jq = program === "jq" && position.stdin.trim() === INPUT ? jqCall(args) : undefined;
  const paths = jq?.takesStdin ? jqPaths(jq.filter) : [];
  if (paths.length > 0) conduct.fields.push({ ...spot, paths });
  const text = outputOf(trace, program, args, position);
  const isSilent = SILENT.test(program) || (program === "grep" && /^-\w*q/.test(args[0] ?? ""));
  if (!isSilent) write(trace, position.stdout, spot, text);
  setStatus(trace, text === undefined ? undefined : 0);
  const isPlain = INERT.test(program) || UTILITY.test(program);
  conduct.isPartial ||= !isPlain;
  if (!isPlain || /grep|git|diff|cmp/.test(program)) mayFail(trace);
}
