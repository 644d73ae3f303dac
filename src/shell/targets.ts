/** Finds the files that a command starts, and asks whether they can start. */

import { kept } from "../host/kept.ts";
import type { ShellContext, Word } from "./model.ts";
import { type Obstacle, programObstacle, scriptObstacle } from "./obstacles.ts";
import { findOnPath } from "./programs.ts";
import { type Located, locateExecName, locateExecPath } from "./windows_exec.ts";

/** A file that a command would start or hand to an interpreter. */
export interface Target {
  role: "program" | "script";
  word: Word;
  /** With the `PATH` as it is at that point, if that is known. */
  context: ShellContext;
  /** Where it is, or should be. Undefined for a word or a bare name that cannot be resolved. */
  path?: string;
  /** The word is a path, not a name to look up on `PATH`. */
  isPath: boolean;
  /** It is found from wherever the session happens to be. */
  isRelative?: boolean;
  /** Windows itself is asked to start it, with no shell between. */
  isWindowsExec?: boolean;
  /** What of the file an earlier command may have changed. */
  prepared?: "mode" | "content";
}

function locate({ role, path, isPath, word, isWindowsExec, context }: Target): Located {
  const obstacleOf = role === "program" ? programObstacle : scriptObstacle;
  if (path && isWindowsExec) return locateExecPath(path, context);
  if (path) return { file: path, obstacle: obstacleOf(path, context) };
  if (isPath || !word.value || !context.searchPath) return { obstacle: "unknown" };
  if (isWindowsExec) return locateExecName(word.value, context.searchPath, context);
  const file = findOnPath(context.host, context.searchPath, word.value);
  return { file, obstacle: file ? obstacleOf(file, context) : "not-on-path" };
}

/** Finds the program of the exec form, given by its absolute path or its bare name. */
export function locateProgram(value: string, context: ShellContext): Located {
  const isPath = value.includes("/");
  return locate({
    role: "program",
    word: { text: value, value },
    context,
    path: isPath ? value : undefined,
    isPath,
    isWindowsExec: context.host.platform === "windows",
  });
}

const answers = new WeakMap<ShellContext, Map<string, Located>>();

/** Asks the disk about a target. Many hooks share a program, so the answers are kept. */
function lookUp(target: Target): Located {
  const { role, isPath, isWindowsExec, path, word, context } = target;
  const known = kept(answers, context, () => new Map<string, Located>());
  const key = `${role} ${isPath} ${!isWindowsExec} ${path ?? word.value}`;
  return kept(known, key, () => locate(target));
}

/** What keeps a target from starting, if anything. */
export function obstacleTo(target: Target): Obstacle | undefined {
  return lookUp(target).obstacle;
}

/** The target's path, with a bare name looked up on `PATH`. */
export function fileOf(target: Target): string | undefined {
  return lookUp(target).file;
}
