/** Hands Python, JavaScript and TypeScript to their own evaluator, and goes on from its result. */

import { lazy } from "../../host/lazy.ts";
import { absolute, splitPathList } from "../../host/paths.ts";
import { RUNTIME_VARIABLES } from "../../client/variables.ts";
import {
  addFacts,
  type Code,
  type Gap,
  HOLE,
  INPUT,
  isKnown,
  type Print,
  type Route,
} from "../../code/facts.ts";
import type { Followed } from "../../code/follow.ts";
import { findModule, lacksPackage, moduleFile } from "../../code/modules/python.ts";
import { scriptAt } from "../../code/scripts.ts";
import { distinct, withPrints } from "../../code/routes.ts";
import type { Language } from "../../code/syntax/tree.ts";
import { interpreterNamed, programName } from "../known_programs.ts";
import { spelled } from "../launch.ts";
import { findOnPath } from "../programs.ts";
import { startFromCode } from "./from_code.ts";
import type { Invocation } from "./model.ts";
import { note } from "./origins.ts";
import {
  hasClientsStdin,
  mayFail,
  type Position,
  type Trace,
  workingFolder,
  write,
} from "./state.ts";

const evaluator = lazy(() => import("../../code/follow.ts"));

/** Some code, with the name or path of what runs it, and that program's options. */
export interface Runnable {
  code: Code;
  runner: string;
  options: readonly string[];
}

/** Options of Python and Node that have no bearing on which modules they find. */
const HARMLESS_OPTION = /^(-[uBOqbc]+|-[ep]|-[WX].*|utf8|ignore.*|--no-(warnings|deprecation))$/;

function languageOf({ code: { file = "" }, runner }: Runnable): Language | undefined {
  const name = programName(runner);
  const known = interpreterNamed(name)?.language;
  if (known) return known === "python" ? known : known === "node" ? "javascript" : undefined;
  // Otherwise it is a package runner, which goes by the script.
  return name === "uv" || file.endsWith(".py")
    ? "python"
    : /\.[cm]?[jt]sx?$/.test(file)
    ? "javascript"
    : undefined;
}

/** The path of Python or Node, where nothing stands before it that could bring modules of its own. */
function plainInterpreter(
  { context }: Trace,
  invocation: Invocation,
  { runner, options }: Runnable,
) {
  const { searchPath, runner: packageRunner } = invocation;
  const isPlain = !packageRunner && /^(python[\d.]*|node)$/.test(programName(runner)) &&
    options.every((option) => HARMLESS_OPTION.test(option) || /^(\/|-S$|python|node)/.test(option));
  if (!isPlain || runner.includes(HOLE)) return undefined;
  return runner.startsWith("/") ? runner : findOnPath(context.host, searchPath ?? "", runner);
}

function variablesFor(
  { context, shell }: Trace,
  own: ReadonlyMap<string, string>,
): Map<string, string> {
  const inherited = [...shell.variables]
    .filter(([name]) => context.variables.has(name) || RUNTIME_VARIABLES.includes(name));
  return new Map([...context.runtimeVariables ?? [], ...inherited, ...own]);
}

/** What a pipe or a substitution gets of a stream: a text only if every route prints the same. */
function commonText(routes: readonly Route[], stream: Print["stream"]): string | undefined {
  const [text, other] = new Set(
    routes.map(({ prints, isOpaque }) =>
      isOpaque ? HOLE : prints.map((print) => print.stream === stream ? print.text : "").join("")
    ),
  );
  return other === undefined ? text : undefined;
}

/** Adds each of the script's routes to each of the shell's, through the shell's redirections. */
function continueFrom(
  trace: Trace,
  spot: Invocation,
  { routes, facts }: Followed,
  position: Position,
): void {
  const { conduct, shell } = trace;
  const [gap] = facts.gaps;
  const redirected = new Map<Print, Print>();
  for (const print of routes.flatMap(({ prints }) => prints)) {
    const stream = position[print.stream];
    if (stream === "stdout" || stream === "stderr") redirected.set(print, { ...print, stream });
  }
  for (const stream of ["stdout", "stderr"] as const) {
    if (typeof position[stream] === "object") {
      write(trace, position[stream], spot, commonText(routes, stream));
    }
  }
  if (position.stdout === "stdout") conduct.gaps.push(...facts.gaps.slice(0, 1));
  else {
    // If the shell prints what it has captured, that is the hook's answer, and it is not known.
    const hasJson = routes.some(({ prints }) => prints.some(({ text }) => text.startsWith("{")));
    const computed: Gap = { code: spot.code, offset: spot.offset, cause: "computed" };
    note(trace, ...gap ? [gap] : hasJson ? [computed] : []);
  }
  const joined = shell.routes.flatMap((before) =>
    routes.map(({ prints, isOpaque, status, exit }): Route => {
      const after = withPrints(before, prints.flatMap((print) => redirected.get(print) ?? []));
      const isBlurred = isOpaque && position.stdout === "stdout";
      return {
        prints: after.prints,
        isOpaque: after.isOpaque || isBlurred,
        status,
        exit,
        statusGap: gap,
      };
    })
  );
  shell.routes = distinct(conduct, joined);
  if (routes.some(({ status }) => status !== 0)) mayFail(trace);
}

/** Follows code that is no shell's. Says whether it is in a language that is read. */
export function runInOtherLanguage(
  trace: Trace,
  invocation: Invocation,
  runnable: Runnable,
  own: ReadonlyMap<string, string>,
  position: Position,
): boolean {
  const { conduct, shell, occasion, context: { host } } = trace;
  const language = languageOf(runnable);
  if (!language) return false;
  const hasInput = position.stdin.trim() === INPUT;
  const variables = variablesFor(trace, own);
  if (runnable.options.some((option) => option.endsWith("utf8"))) variables.set("PYTHONUTF8", "1");
  const followed = evaluator().followScript({
    host,
    code: runnable.code,
    module: invocation.module,
    language,
    interpreter: plainInterpreter(trace, invocation, runnable),
    args: invocation.args.map(({ value }) => value ?? HOLE),
    variables,
    folder: shell.folder,
    isAdrift: shell.isAdrift,
    guards: shell.guards,
    hasInput,
    hasClientsStdin: hasClientsStdin(position),
    occasion,
  });
  const { facts, children } = followed;
  addFacts(conduct, facts);
  if (facts.readsInput && position.stdin.includes(INPUT)) {
    conduct.readsInput = true;
    note(trace, "input");
  }
  for (const child of children) startFromCode(trace, invocation, child, facts.assigned, position);
  continueFrom(trace, invocation, followed, position);
  return true;
}

/** Follows `python -m` into a module of the hook's own, or notes that there is none of that name. */
export function runPythonModule(
  trace: Trace,
  invocation: Invocation,
  own: ReadonlyMap<string, string>,
  position: Position,
): boolean {
  const { conduct, context: { host } } = trace;
  const { module = "", program, interpreter, code, offset, isRequired } = invocation;
  const variables = variablesFor(trace, own);
  const folders = [
    workingFolder(trace) ?? HOLE,
    ...splitPathList(host.platform, variables.get("PYTHONPATH") ?? ""),
  ]
    .map((folder) => absolute(host.platform, trace.shell.folder ?? HOLE, folder));
  const file = moduleFile(host, folders, module);
  const script = file && scriptAt(host, file);
  const options = interpreter?.options.map(spelled).filter((option) => option !== "-m") ?? [];
  const runnable = {
    code: script || code,
    runner: invocation.runner ? "python" : spelled(program),
    options,
  };
  if (script) return runInOtherLanguage(trace, invocation, runnable, own, position);
  const [what = ""] = module.split(".");
  const start = { host, variables, interpreter: plainInterpreter(trace, invocation, runnable) };
  if (
    isRequired && folders.every(isKnown) && !findModule(host, folders, what) &&
    lacksPackage(start, what)
  ) {
    conduct.flaws.push({ kind: "missing-module", what, code, offset });
  }
  return false;
}
