/** What stands between the client and a hook's command. Only on Windows does that vary by machine. */

import { statOf } from "../host/files.ts";
import type { Host } from "../host/host.ts";
import {
  absolute,
  baseName,
  child,
  isAbsolute,
  parent,
  splitPathList,
  withSlashes,
} from "../host/paths.ts";
import { asObject, asText, type JsonObject } from "../text/json.ts";
import { argsOf, type ShellName } from "./handlers.ts";
import { isProjectLayer, type Layer, settingsVariable } from "./restrictions.ts";
import type { Session } from "./session.ts";

export type HookShell =
  /** The exec form: the handler has `args`. */
  | "none"
  | "sh"
  | "git-bash"
  | "powershell"
  /** The handler asks for Bash, and the client refuses to start it without Git Bash. */
  | "missing-bash";

/** A machine, with the Git Bash that the client would find on it. */
export interface Shells {
  host: Host;
  gitBash?: string;
}

export const GIT_BASH_VARIABLE = "CLAUDE_CODE_GIT_BASH_PATH";

export const NO_GIT_BASH = 'its "shell" is bash, and there is no Git Bash';

/** The client does not ask `%ProgramFiles%` for these. */
const USUAL_GIT_BASH = ["C:/Program Files", "C:/Program Files (x86)"]
  .map((folder) => `${folder}/Git/bin/bash.exe`);

/** What the client adds to the name of a program that it starts itself, in the order of trying. */
export function windowsEndings(name: string): string[] {
  return [...baseName(name).includes(".") ? [""] : [], ".com", ".exe", ".bat", ".cmd"];
}

/** A variable that settings give to hooks. Windows ignores the case of its name. */
export function variableForHooks<L extends Layer>(host: Host, layers: readonly L[], name: string) {
  const spelling = host.platform === "windows" &&
    layers.flatMap(({ settings }) => Object.keys(asObject(settings.env)))
      .findLast((key) => key.toUpperCase() === name);
  return settingsVariable(layers, spelling || name);
}

/** A project's `env` has no say in the search, though hookwarden inherits it when run as a hook. */
function clientVariable(host: Host, layers: readonly Layer[], name: string): string | undefined {
  const own = variableForHooks(host, layers.filter((layer) => !isProjectLayer(layer)), name);
  const inherited = host.env(name);
  const isProjects =
    inherited === variableForHooks(host, layers.filter(isProjectLayer), name)?.value;
  return own?.value ?? (isProjects ? undefined : inherited);
}

function firstFile(host: Host, paths: readonly string[]): string | undefined {
  return paths.find((path) => statOf(host, path)?.isFile);
}

function onClientPath(host: Host, layers: readonly Layer[], name: string): string | undefined {
  const folders = splitPathList("windows", clientVariable(host, layers, "PATH") ?? "")
    .filter((folder) => isAbsolute("windows", folder));
  return firstFile(
    host,
    folders.flatMap((folder) =>
      windowsEndings(name).map((ending) => absolute("windows", folder, name + ending))
    ),
  );
}

/** The variable, then the usual places, then beside the first `git`. A `bash` on `PATH` is not it. */
export function findGitBash({ host, cwd }: Session, layers: readonly Layer[]): string | undefined {
  if (host.platform !== "windows") return undefined;
  const named = absolute("windows", cwd, clientVariable(host, layers, GIT_BASH_VARIABLE) ?? "");
  const isShell = /\/(ba)?sh(\.exe)?$/i.test(named);
  const found = firstFile(host, [...isShell ? [named] : [], ...USUAL_GIT_BASH]);
  if (found) return found;
  const git = onClientPath(host, layers, "git");
  return git && firstFile(host, [child(parent(parent(git)), "bin/bash.exe")]);
}

export function shellsOf(
  { session, layers }: { session: Session; layers: readonly Layer[] },
): Shells {
  return { host: session.host, gitBash: findGitBash(session, layers) };
}

/** PowerShell 7 where there is one, and otherwise the one that comes with Windows. */
export function findPowerShell(host: Host, layers: readonly Layer[]): string {
  if (host.platform !== "windows") return "pwsh";
  const under = (variable: string, path: string) => {
    const folder = host.env(variable);
    return folder ? [child(withSlashes("windows", folder), path)] : [];
  };
  return onClientPath(host, layers, "pwsh") ?? firstFile(host, [
    ...under("PROGRAMFILES", "PowerShell/7/pwsh.exe"),
    ...under("SYSTEMROOT", "System32/WindowsPowerShell/v1.0/powershell.exe"),
  ]) ?? "powershell";
}

/** The `shell` that the client reads into a handler that names none, even one in the exec form. */
export function defaultShell({ host, gitBash }: Shells): ShellName {
  return host.platform === "windows" && !gitBash ? "powershell" : "bash";
}

export function shellOf(handler: JsonObject, { host, gitBash }: Shells): HookShell {
  if (argsOf(handler)) return "none";
  if (handler.shell === "powershell") return "powershell";
  if (host.platform !== "windows") return "sh";
  if (gitBash) return "git-bash";
  return handler.shell === "bash" ? "missing-bash" : "powershell";
}

/** The client puts Git Bash's folder ahead of a hook's `PATH`. */
export function pathForGitBash(gitBash: string, path: string): string {
  return `${parent(gitBash)};${path}`;
}

/** To PowerShell a string is a value, and a word after it is a syntax error. */
const STRING_THEN_WORD = /^\s*("(?:[^"`$]|\$(?!\())*"|'[^']*')(\s+(--)?[a-z]|\/[.a-z])/i;

/** Why the shell is sure to run nothing of this command, if it is. */
export function shellFault(handler: JsonObject, shells: Shells): string | undefined {
  const shell = shellOf(handler, shells);
  if (shell === "missing-bash") return NO_GIT_BASH;
  if (shell !== "powershell" || !STRING_THEN_WORD.test(asText(handler.command) ?? "")) return;
  const fault = "PowerShell takes its quoted program for a string";
  return handler.shell ? fault : `there is no Git Bash, and ${fault}`;
}
