/** What the runtimes and their standard libraries do, as far as it bears on a hook's result. */

import { kept } from "../../host/kept.ts";
import { type Call, callUnknown, construct } from "../evaluator/calls.ts";
import { forEachAlternative } from "../evaluator/conditions.ts";
import type { Run } from "../evaluator/run.ts";
import {
  derived,
  library,
  originsOf,
  STDIN,
  type Value,
  type ValueOf,
} from "../evaluator/values.ts";
import { HOLE } from "../facts.ts";
import { NODE_LOADING } from "../modules/node_imports.ts";
import { PYTHON_LOADING } from "../modules/python_imports.ts";
import { block } from "../syntax/tree.ts";
import { BUILT_INS } from "./builtins.ts";
import { argumentList, constantNamed, ENVIRONMENT, readVariable } from "./environment.ts";
import { callOnStdin } from "./input.ts";
import { JSON_FUNCTIONS } from "./json.ts";
import { SEARCHES } from "./methods.ts";
import { blurOutput, OUTPUT, setExitCode, streamOf } from "./output.ts";
import { PATHS } from "./paths.ts";
import { PROCESSES } from "./processes.ts";

type LibraryFunction = (run: Run, call: Call) => Value;

/** Each key has the names of one function, with spaces between them. */
export type Functions = Readonly<Record<string, LibraryFunction>>;

/** Names for one thing, which the tables know by the shortest. */
const ALIASES: readonly (readonly [RegExp, string])[] = [
  [
    /^(?:sys|process|Bun|Deno)\.(?:__)?(std(?:in|out|err))(?:__)?$|^(std(?:out|err))\.(?:buffer|fd)$/,
    "$1$2",
  ],
  [/^(os\.environ|process\.env|Bun\.env|Deno\.env)$/, "env"],
  [/^(sys|process|Bun)\.argv$/, "argv"],
  [/^(fs)\.promises$|^(path)\.posix$|^(?:globalThis|global|builtins)\.(\w+)$/, "$1$2$3"],
];

/** Packages that hooks use for chores, and that neither print a hook's answer nor exit for it. */
const CHORES =
  /^(dotenv|yaml|js-yaml|toml|tomli|requests|httpx|aiohttp|axios|node-fetch|anthropic|@anthropic-ai|openai|chalk|zod|glob|minimatch|psutil|pydantic)\b/;

/** Library functions that leave their arguments as they are. */
const HARMLESS =
  /^(re|json|os|fs|path|logging|hashlib|file|console|Math|Date|Object|Array)\b|^\w+$/;

const MAX_NAME = 200;

let functions: Map<string, LibraryFunction> | undefined;

export function functionNamed(name: string): LibraryFunction | undefined {
  functions ??= new Map(
    [OUTPUT, JSON_FUNCTIONS, ENVIRONMENT, PATHS, PROCESSES, BUILT_INS, NODE_LOADING, PYTHON_LOADING]
      .flatMap(Object.entries)
      .flatMap(([names, one]) => names.split(" ").map((name) => [name, one] as const)),
  );
  return functions.get(name);
}

const spellings = new Map<string, string>();

function canonical(name: string): string {
  return kept(
    spellings,
    name,
    () => ALIASES.reduce((text, [from, to]) => text.replace(from, to), name),
  );
}

export function libraryMember(
  run: Run,
  owner: ValueOf<"library">,
  key: string | undefined,
  at: number,
): Value {
  if (owner.name === "env" && !functionNamed(`env.${key}`)) return readVariable(run, key, at);
  if (key === undefined || owner.name.length > MAX_NAME) return derived([owner]);
  run.setsEncoding ||= owner.name === "stdout" && (key === "buffer" || key === "reconfigure");
  const name = canonical(`${owner.name}.${key}`);
  if (name === "argv") return argumentList(run, at);
  return run.runtime.get(name) ?? constantNamed(run, name) ?? { ...owner, name };
}

export function writeLibraryMember(
  run: Run,
  { name }: ValueOf<"library">,
  key: string | undefined,
  value: Value,
  at: number,
): void {
  if (name === "env") run.facts.assigned.add(key ?? HOLE);
  const whole = canonical(`${name}.${key}`);
  if (whole === "process.exitCode") {
    forEachAlternative(run, value, (one) => setExitCode(run, one, at));
  }
  // Where output is sent elsewhere, what the code seems to print says nothing.
  const isMoved = /^(stdout(\.write)?|console\.log)$/.test(whole) && streamOf(value) !== "stdout";
  run.setsEncoding ||= whole === "stdout";
  if (isMoved) run.gap("computed", at);
  if (whole === "sys.path") run.runtime.set(whole, value);
}

/** A built-in error, as an object of a class with that name. */
function newError(run: Run, name: string, call: Call): Value {
  const node = { kind: "class", at: call.at, name, body: block(call.at, []), fields: [] } as const;
  return construct(run, { kind: "class", node, scope: run.ownScope(run.scope) }, call);
}

/** The streams among a call's arguments, or in an object of options. */
function streamsIn({ args, named }: Call): string[] {
  return [...args, ...named?.values() ?? []]
    .flatMap((one) => one.kind === "box" ? [...one.contents.value?.members.values() ?? []] : one)
    .flatMap((one) => one.kind === "library" && /^std(in|out|err)$/.test(one.name) ? one.name : []);
}

export function callLibrary(run: Run, callee: ValueOf<"library">, call: Call): Value {
  const { name, isPackage } = callee;
  const known = functionNamed(name);
  if (known) return known(run, call);
  const method = name.slice(name.lastIndexOf(".") + 1);
  if (name.startsWith("stdin.")) return callOnStdin(run, method, call);
  if (/^\w*(Error|Exception)$/.test(name)) return newError(run, name, call);
  const streams = streamsIn(call);
  // A reader or writer that is put around a stream stands for that stream.
  if ((streams.includes("stdin") && !name.startsWith("select.")) || name === "fileinput.input") {
    return STDIN;
  }
  if (streams[0] && /Wrapper$|getwriter\(\)$/.test(name)) return library(streams[0]);
  if (streams.includes("stdout")) blurOutput(run);
  if (isPackage && !CHORES.test(name)) {
    run.packageCall ??= run.spot(call.at);
    run.facts.hasOtherRoutes = true;
    blurOutput(run);
  }
  const given = callUnknown(run, call, !HARMLESS.test(name));
  if (SEARCHES.test(method)) return derived([callee, given], true);
  // What a schema has checked is still the input.
  const [first] = call.args;
  if (isPackage && first && /^(parse|model_validate)$/.test(method)) return first;
  return { ...callee, name: `${name.slice(0, MAX_NAME)}()`, origins: originsOf([callee, given]) };
}
