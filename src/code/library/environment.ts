/** Environment variables, and what else a process is given. */

import { withSlashes } from "../../host/paths.ts";
import { mapChoice } from "../evaluator/choices.ts";
import { keyName } from "../evaluator/members.ts";
import type { Run } from "../evaluator/run.ts";
import {
  alternativesOf,
  derived,
  fromOrigin,
  NOTHING,
  plain,
  STDIN,
  UNKNOWN,
  type Value,
} from "../evaluator/values.ts";
import { HOLE, isKnown, type VariableRead } from "../facts.ts";
import { OWN_INTERPRETER } from "./delegates.ts";
import type { Functions } from "./library.ts";

export function readVariable(run: Run, name: string | undefined, at: number): Value {
  const { facts, start: { variables } } = run;
  if (name === undefined) return fromOrigin("environment");
  facts.usesFolder ||= name === "CLAUDE_PROJECT_DIR";
  facts.knowsItsPlace ||= name.startsWith("CLAUDE_PLUGIN");
  const known = facts.assigned.has(name) ? undefined : variables.get(name);
  if (known !== undefined) return plain(known);
  facts.variables.push({ code: run.scope.code, offset: at, name, care: "empty-default" });
  // A variable of the hook's own is a setting, which is most likely off.
  return derived([fromOrigin("environment")], !name.startsWith("CLAUDE") || undefined);
}

/** A fallback makes up for an empty variable, unless it is a mere constant or another variable. */
export function allowForEmpty(reads: readonly VariableRead[], fallback: Value): void {
  const isOfUse = alternativesOf(fallback).some(({ value }) =>
    value.kind === "plain"
      ? !isKnown(String(value.value)) || String(value.value).includes("/")
      : value.kind !== "box" && value.origins?.join() !== "environment"
  );
  if (isOfUse) { for (const read of reads) read.care = "default"; }
}

/** `sys.argv` or `process.argv`, which has the interpreter first. */
export function argumentList(run: Run, at: number): Value {
  const { args, code: { file } } = run.start;
  const own = run.isPython ? [file ?? "-c"] : [HOLE, ...file ? [file] : []];
  const isOpen = args.includes(HOLE);
  const list = run.list([...own, ...args].map((arg) => plain(arg)), isOpen);
  if (args.length > 0) return list;
  run.argumentsRead ??= run.spot(at);
  return { ...list, origins: ["arguments"] };
}

export function workingFolder(run: Run): Value {
  run.facts.usesFolder = true;
  return plain(run.folder ?? HOLE);
}

export function homeFolder({ start: { host, variables } }: Run): Value {
  return plain(withSlashes(host.platform, variables.get("HOME") ?? HOLE));
}

/** The members of libraries that are values, and not functions. */
export function constantNamed(run: Run, name: string): Value | undefined {
  const { platform } = run.start.host;
  switch (name) {
    case "sys.platform":
    case "process.platform":
      return plain(platform === "windows" ? "win32" : platform);
    case "os.name":
      return plain(platform === "windows" ? "nt" : "posix");
    case "sys.executable":
    case "process.execPath":
      return plain(OWN_INTERPRETER);
    case "os.sep":
    case "path.sep":
      return plain("/");
    case "os.EOL":
    case "os.linesep":
      return plain("\n");
    case "sys.version_info":
    case "process.versions":
      return fromOrigin("machine");
    case "stdin.isTTY":
      return NOTHING;
    case "stdin.fd":
    case "stdin.buffer":
    case "stdin.readable":
      return STDIN;
    default:
      return undefined;
  }
}

export const ENVIRONMENT: Functions = {
  "env.get os.getenv env.pop": (run, { args: [name = UNKNOWN, fallback], at }) => {
    const { variables } = run.facts;
    const { length } = variables;
    const value = mapChoice(name, (one) => readVariable(run, keyName(one), at));
    if (fallback) allowForEmpty(variables.slice(length), fallback);
    return value;
  },
  "env.setdefault env.set os.putenv": (run, { args: [name] }) => {
    run.facts.assigned.add(keyName(name) ?? HOLE);
    return UNKNOWN;
  },
  "os.getcwd process.cwd Deno.cwd pathlib.Path.cwd": workingFolder,
  "os.homedir pathlib.Path.home": homeFolder,
  "platform.system": (run) =>
    plain({ linux: "Linux", darwin: "Darwin", windows: "Windows" }[run.start.host.platform]),
  "os.platform": (run) => constantNamed(run, "sys.platform") ?? UNKNOWN,
  // What a parser of options gives is not followed, and counts as one more thing from outside.
  "argparse.ArgumentParser().parse_args argparse.ArgumentParser().parse_known_args util.parseArgs":
    () => fromOrigin("environment"),
};
