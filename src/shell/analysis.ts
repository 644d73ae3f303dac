import { kept } from "../host/kept.ts";
import { child, isAbsolute, withSlashes } from "../host/paths.ts";
import { asText, type JsonObject } from "../text/json.ts";
import { argsOf } from "../client/handlers.ts";
import { shellOf } from "../client/hook_shell.ts";
import { isBuiltIn, type Launch, launchOf } from "./launch.ts";
import type { Call, CommandLine, ShellContext, Word } from "./model.ts";
import { type Obstacle, programObstacle, scriptObstacle } from "./obstacles.ts";
import { parseArguments, parseShell } from "./parse.ts";
import { findOnPath } from "./programs.ts";
import { type Located, locateExecName, locateExecPath } from "./windows_exec.ts";

export type { Obstacle };

/** A file that a command would start or hand to an interpreter. */
export interface Target {
  role: "program" | "script";
  word: Word;
  /** Where it is, or should be. Undefined for a word or a bare name that cannot be resolved. */
  path?: string;
  /** The word is a path, not a name to look up on `PATH`. */
  isPath: boolean;
  /** It is found from wherever the session happens to be. */
  isRelative: boolean;
  /** Windows itself is asked to start it, with no shell between. */
  isWindowsExec?: boolean;
}

export interface Start extends Launch {
  call: Call;
  targets: Target[];
}

export interface Analysis extends CommandLine {
  starts: Start[];
  usesShell: boolean;
  context: ShellContext;
}

function targetOf(role: Target["role"], word: Word, call: Call, context: ShellContext): Target {
  const { platform } = context.host;
  const value = word.value && withSlashes(platform, word.value);
  const isPath = role === "script" || (value ?? word.text).includes("/");
  // Git Bash maps a path such as /c/tools or /usr/bin to a place that only it knows.
  if (!value || !isPath || (platform === "windows" && value.startsWith("/"))) {
    return { role, word, isPath, isRelative: false };
  }
  if (isAbsolute(platform, value)) return { role, word, isPath, isRelative: false, path: value };
  const path = call.folder && child(call.folder, value.replace(/^\.\//, ""));
  return { role, word, isPath, isRelative: !call.isAnchored, path };
}

/** The surroundings of a handler's command. Undefined when its shell is none that we can read. */
export function contextFor(handler: JsonObject, context: ShellContext): ShellContext | undefined {
  const shell = shellOf(handler, context);
  if (shell === "none") return context.withoutShell ?? context;
  return shell === "sh" || shell === "git-bash" ? context : undefined;
}

/** Works out what a `command` handler would start. Gives undefined when that cannot be told. */
export function analyse(handler: JsonObject, context: ShellContext): Analysis | undefined {
  const own = contextFor(handler, context);
  return own && analyseAsWritten(handler, own);
}

/** What a handler means to start, even on a machine that lacks the POSIX shell it was written for. */
export function analyseAsWritten(handler: JsonObject, context: ShellContext): Analysis | undefined {
  const command = asText(handler.command);
  const args = argsOf(handler);
  if (command === undefined || (!args && handler.shell === "powershell")) return undefined;
  const line = args ? parseArguments([command, ...args], context) : parseShell(command, context);
  if (!line) return undefined;
  const starts = line.calls.flatMap((call): Start[] => {
    const launch = launchOf(call.words);
    if (!launch) return [];
    const isInShell = !args && isBuiltIn(launch.program.value ?? "");
    const isWindowsExec = !!args && context.host.platform === "windows" &&
      launch.program === line.calls[0]?.words[0];
    const targets = [
      ...isInShell
        ? []
        : [{ ...targetOf("program", launch.program, call, context), isWindowsExec }],
      ...launch.script ? [targetOf("script", launch.script, call, context)] : [],
    ];
    return targets.length > 0 ? [{ ...launch, call, targets }] : [];
  });
  return { ...line, starts, usesShell: !args, context };
}

function fileObstacle(role: Target["role"], path: string, context: ShellContext) {
  return role === "program" ? programObstacle(path, context) : scriptObstacle(path, context);
}

const answers = new WeakMap<ShellContext, Map<string, Located>>();

function locate(
  { role, path, isPath, word, isWindowsExec }: Target,
  context: ShellContext,
): Located {
  if (path && isWindowsExec) return locateExecPath(path, context);
  if (path) return { file: path, obstacle: fileObstacle(role, path, context) };
  if (isPath || !word.value || !context.searchPath) return { obstacle: "unknown" };
  if (isWindowsExec) return locateExecName(word.value, context.searchPath, context);
  const file = findOnPath(context.host, context.searchPath, word.value);
  return { file, obstacle: file ? fileObstacle(role, file, context) : "not-on-path" };
}

/** Finds the program of the exec form, given by its absolute path or its bare name. */
export function locateProgram(value: string, context: ShellContext): Located {
  const isPath = value.includes("/");
  return locate({
    role: "program",
    word: { text: value, value, unquoted: [], losesBackslashes: false },
    path: isPath ? value : undefined,
    isPath,
    isRelative: false,
    isWindowsExec: context.host.platform === "windows",
  }, context);
}

/** Asks the disk about a target. Many hooks share a program, so the answers are kept. */
function lookUp(target: Target, context: ShellContext) {
  const known = kept(answers, context, () => new Map<string, Located>());
  const key = `${target.role} ${target.isPath} ${!target.isWindowsExec} ${
    target.path ?? target.word.value
  }`;
  return kept(known, key, () => locate(target, context));
}

/** What keeps a target from starting, if anything. */
export function obstacleTo(target: Target, context: ShellContext): Obstacle | undefined {
  return lookUp(target, context).obstacle;
}

/** The target's path, with a bare name looked up on `PATH`. */
export function fileOf(target: Target, context: ShellContext): string | undefined {
  return lookUp(target, context).file;
}

/** Whether the shell would cut this word apart, at a space in one of its unquoted variables. */
export function isSplit(word: Word, { variables }: ShellContext): boolean {
  return word.unquoted.some((name) => /\s/.test(variables.get(name) ?? ""));
}
