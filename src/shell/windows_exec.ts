/** The exec form on Windows, where the client looks for the file and the system starts it. */

import { statOf } from "../host/files.ts";
import { windowsEndings } from "../client/hook_shell.ts";
import { headerOf } from "./header.ts";
import type { ShellContext } from "./model.ts";
import { BATCH_FILE, type Obstacle, programObstacle } from "./obstacles.ts";
import { findOnPath, programFile } from "./programs.ts";

export interface Located {
  file?: string;
  obstacle?: Obstacle;
}

function obstacleOf(file: string, context: ShellContext): Obstacle | undefined {
  const { host } = context;
  const obstacle = programObstacle(file, context);
  const { kind } = headerOf(host, file, statOf(host, file)?.size ?? 0);
  return obstacle === "unknown" && (kind === "plain" || kind === "shebang")
    ? "needs-shell"
    : obstacle;
}

export function locateExecPath(path: string, context: ShellContext): Located {
  const file = programFile(context.host, path, windowsEndings(path));
  if (file) return { file, obstacle: obstacleOf(file, context) };
  // A file with no ending is never started, even if it is a program.
  return { file: path, obstacle: obstacleOf(path, context) ?? "needs-shell" };
}

export function locateExecName(name: string, searchPath: string, context: ShellContext): Located {
  const file = findOnPath(context.host, searchPath, name, windowsEndings(name));
  if (!file) return { obstacle: "not-on-path" };
  // The client was seen to start a batch file by its bare name, which its manual rules out.
  const isDoubtful = BATCH_FILE.test(file) && !BATCH_FILE.test(name);
  return { file, obstacle: isDoubtful ? "unknown" : obstacleOf(file, context) };
}
