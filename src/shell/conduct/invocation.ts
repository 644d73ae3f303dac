/** Works out which files one simple command starts, from where the shell stands. */

import { statOf } from "../../host/files.ts";
import {
  absolute,
  baseName,
  child,
  driveOf,
  isAbsolute,
  splitPathList,
  withSlashes,
} from "../../host/paths.ts";
import { HOLE, isKnown } from "../../code/facts.ts";
import { isBuiltIn } from "../known_programs.ts";
import { type Launch, nameOf } from "../launch.ts";
import type { ShellContext, Word } from "../model.ts";
import { findOnPath } from "../programs.ts";
import type { Target } from "../targets.ts";
import { isDash } from "./dialect.ts";
import type { Invocation } from "./model.ts";
import { isInCommand, type Position, spotOf, type Trace, workingFolder } from "./state.ts";

export function isSourcing({ interpreter }: Launch): boolean {
  return interpreter?.name === "." || interpreter?.name === "source";
}

/** Whether a wrapper keeps this variable from the program. */
export function isCleared({ wrappers }: Launch, name: string): boolean {
  return wrappers.some(({ unset }) => unset.includes("*") || unset.includes(name));
}

/** Whether the shell of this name or path is dash. */
export function namesDash({ host, searchPath = "" }: ShellContext, shell: string): boolean {
  return isDash(host, shell.includes("/") ? shell : findOnPath(host, searchPath, shell));
}

function searchPathOf({ context, conduct }: Trace, value: string | undefined): string | undefined {
  const { platform } = context.host;
  // In Git Bash, code writes a `PATH` with colons and with folders that only that shell can place.
  const isSure = value === context.searchPath ||
    (platform !== "windows" && value !== undefined && isKnown(value) &&
      splitPathList(platform, value).every((folder) => isAbsolute(platform, folder)));
  return isSure && !conduct.loadsUnknown ? value : undefined;
}

function targetOf(trace: Trace, role: Target["role"], word: Word, context: ShellContext): Target {
  const { platform } = context.host;
  const value = word.value && withSlashes(platform, word.value);
  const isPath = role === "script" || (value ?? word.text).includes("/");
  const prepared = trace.written.get("") ?? trace.written.get(baseName(value ?? nameOf(word)));
  const target = { role, word, context, isPath, prepared };
  // Git Bash maps a path such as /c/tools or /usr/bin to a place that only it knows.
  if (!value || !isPath || (platform === "windows" && value.startsWith("/"))) return target;
  if (isAbsolute(platform, value)) return { ...target, path: value };
  const folder = workingFolder(trace);
  const path = folder && child(folder, value.replace(/^\.\//, ""));
  return { ...target, path, isRelative: trace.shell.isAdrift && !driveOf(value) };
}

/**
 * A shell looks for a script with no `/` on `PATH`: `.` does so first, and bash as a last resort.
 */
function searchedScript(target: Target, launch: Launch): Target {
  const { word: { value }, context, path } = target;
  const { host, searchPath } = context;
  if (launch.interpreter?.language !== "shell" || !value || /[\\/]/.test(value)) return target;
  const isHere = path && statOf(host, path);
  if (!isSourcing(launch) && (isHere || namesDash(context, launch.program.value ?? ""))) {
    return target;
  }
  const found = splitPathList(host.platform, searchPath ?? "")
    .filter((folder) => isAbsolute(host.platform, folder))
    .map((folder) => absolute(host.platform, folder, value))
    .find((file) => statOf(host, file)?.isFile);
  return found || !searchPath ? { ...target, path: found, isRelative: false } : target;
}

function targetsOf(trace: Trace, launch: Launch, context: ShellContext): Target[] {
  const { program, script, wrappers } = launch;
  if (wrappers.some(({ isSure }) => !isSure)) return [];
  const isExec = !trace.conduct.usesShell && program === trace.conduct.calls[0]?.[0];
  const isWindowsExec = isExec && context.host.platform === "windows";
  return [
    ...!isExec && isBuiltIn(program.value ?? "")
      ? []
      : [{ ...targetOf(trace, "program", program, context), isWindowsExec }],
    ...script ? [searchedScript(targetOf(trace, "script", script, context), launch)] : [],
  ];
}

/**
 * A Windows path names no file of another system, and nor does one that has lost its backslashes.
 */
function scriptFile(target: Target | undefined): string | undefined {
  if (!target?.path || target.word.losesBackslashes) return undefined;
  const { platform } = target.context.host;
  const isForeign = platform !== "windows" && /^[a-z]:|\\/i.test(target.word.value ?? "");
  return isForeign ? undefined : absolute(platform, "/", target.path);
}

/** `own` has the variables that are set for this command alone. */
export function invocationOf(
  trace: Trace,
  launch: Launch,
  own: ReadonlyMap<string, string>,
  position: Position,
  offset: number,
): Invocation {
  const { shell, context } = trace;
  const inherited = isCleared(launch, "PATH") ? HOLE : shell.variables.get("PATH");
  const searchPath = searchPathOf(trace, own.get("PATH") ?? inherited);
  const there = searchPath === context.searchPath ? context : { ...context, searchPath };
  const targets = targetsOf(trace, launch, there);
  const isCaught = position.isCaught || (position.isTested && position.stderr === "lost");
  return {
    ...spotOf(trace, position, offset),
    ...launch,
    name: targets.length > 0 && launch.program.value || "",
    targets,
    file: scriptFile(targets.at(-1)),
    searchPath,
    folder: shell.folder,
    isInCommand: isInCommand(position.code),
    isRequired: !isCaught && !position.isAsked && shell.guards.every(({ isSuccess }) => isSuccess),
    isCaught,
    isFallback: !!position.isFallback,
    hasOwnVariables: own.size > 0,
  };
}
