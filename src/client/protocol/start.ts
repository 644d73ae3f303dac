import { child } from "../../host/paths.ts";
import { asText, type JsonObject, own } from "../../text/json.ts";
import { quoted } from "../../text/quote.ts";
import { variableText } from "../environment.ts";
import {
  CLIENT_VERSION,
  defaultTimeout,
  type EventName,
  isAmong,
  type NamedEvent,
} from "../events.ts";
import { argsOf } from "../handlers.ts";
import {
  findPowerShell,
  NO_GIT_BASH,
  pathForGitBash,
  shellOf,
  type Shells,
  variableForHooks,
} from "../hook_shell.ts";
import type { Layer } from "../restrictions.ts";
import { ROOT_VARIABLES, unfilledPlaceholder } from "../variables.ts";
import { isInModelTurn } from "./payloads.ts";
import { isBackground, type Speaker } from "./result.ts";

/** Whose hook it is, as far as that changes how it starts. */
export interface Owner {
  /** The folder of its plugin or skill. */
  root?: string;
  plugin?: { data: string; options: JsonObject };
}

/** A process, as the client would start it. */
export interface Startup {
  program: string;
  args: string[];
  /** It is given as `args`, so no shell stands between. */
  isExecForm: boolean;
}

/** The events on which a hook may leave exports for later Bash calls. */
const WITH_ENV_FILE: readonly EventName[] = ["SessionStart", "Setup", "CwdChanged", "FileChanged"];

export function pluginDataDir(pluginsDir: string, id: string): string {
  return child(pluginsDir, `data/${id.replace(/[^\w-]/g, "-")}`);
}

/** The variables that the client adds to its own and the settings'. None carries the hook's input. */
export function hookVariables(
  event: NamedEvent,
  { root, plugin }: Owner,
  session: { cwd: string; id: string; pid: number; envFile: string },
): Record<string, string> {
  const options = Object.entries(plugin?.options ?? {})
    .map((
      [key, value],
    ) => [`CLAUDE_PLUGIN_OPTION_${key.replace(/\W/g, "_").toUpperCase()}`, variableText(value)]);
  return {
    CLAUDE_PROJECT_DIR: session.cwd,
    CLAUDECODE: "1",
    CLAUDE_CODE_SESSION_ID: session.id,
    CLAUDE_CODE_ENTRYPOINT: "sdk-cli",
    CLAUDE_PID: String(session.pid),
    AI_AGENT: `claude-code_${CLIENT_VERSION.replaceAll(".", "-")}_harness`,
    ...isInModelTurn(event) && { CLAUDE_EFFORT: "medium" },
    ...isAmong(WITH_ENV_FILE, event) && { CLAUDE_ENV_FILE: session.envFile },
    ...root && { CLAUDE_PLUGIN_ROOT: root },
    ...plugin && { CLAUDE_PLUGIN_DATA: plugin.data },
    ...Object.fromEntries(options),
  };
}

/** Sets how many milliseconds the end of a session waits for hooks. */
export const END_WAIT_VARIABLE = "CLAUDE_CODE_SESSIONEND_HOOKS_TIMEOUT_MS";

/** In seconds. A plugin cannot lengthen the time that the end of a session waits for it. */
export function timeoutOf(speaker: Speaker): number {
  const { event, handler: { timeout }, isPlugin } = speaker;
  const usual = (event === "SessionEnd" && speaker.endWaitSeconds) || defaultTimeout(event);
  if (typeof timeout !== "number" || isBackground(speaker)) return usual;
  return event === "SessionEnd" && isPlugin ? Math.min(timeout, usual) : timeout;
}

/** PowerShell would report a program's exit code 2, which blocks, as 1. */
const PASS_ON_BLOCK = "\nif (-not $? -and $LASTEXITCODE -eq 2) { exit 2 }";

/** A command whose first word ends in `.sh`. On Windows the client puts `bash` in front of it. */
const STARTS_WITH_SCRIPT = /^\s*(?:"[^"]*"|'[^']*'|[^\s"'])*(?<=\.sh["']?)(?:\s|$)/;

const SHELL_PREFIX = "CLAUDE_CODE_SHELL_PREFIX";

/** The prefix gets the command as one argument. All of it before its last ` -` is the program. */
function withPrefix(command: string, { host }: Shells, layers: readonly Layer[]): string {
  const prefix = variableForHooks(host, layers, SHELL_PREFIX)?.value ?? host.env(SHELL_PREFIX);
  if (!prefix) return command;
  const [, program = prefix, options = ""] = /^(.+)( -.*)$/s.exec(prefix) ?? [];
  return `${quoted(program)}${options} ${quoted(command)}`;
}

function shellStartup(
  handler: JsonObject,
  shells: Shells,
  layers: readonly Layer[],
): Startup | { refusal: string } {
  const command = asText(handler.command) ?? "";
  const through = (program: string, ...args: string[]) => ({ program, args, isExecForm: false });
  const shell = shellOf(handler, shells);
  if (shell === "missing-bash") return { refusal: NO_GIT_BASH };
  if (shell === "powershell") {
    const text = command.replace(
      /\$\{(\w+)\}/g,
      (all, name) => ROOT_VARIABLES.includes(name) ? `\${env:${name}}` : all,
    );
    const options = ["-NoProfile", "-NonInteractive", "-ExecutionPolicy", "Bypass", "-Command"];
    return through(findPowerShell(shells.host, layers), ...options, text + PASS_ON_BLOCK);
  }
  const line = shells.gitBash && STARTS_WITH_SCRIPT.test(command) ? `bash ${command}` : command;
  return through(shells.gitBash ?? "/bin/sh", "-c", withPrefix(line, shells, layers));
}

/** What Windows changes in a hook's variables: Git Bash gets its folder, and the rest backslashes. */
export function windowsVariables(
  handler: JsonObject,
  shells: Shells,
  variables: Readonly<Record<string, string>>,
  path: string,
): Record<string, string> {
  if (shells.gitBash && shellOf(handler, shells) === "git-bash") {
    return { PATH: pathForGitBash(shells.gitBash, path) };
  }
  return Object.fromEntries(
    Object.entries(variables).filter(([name]) => ROOT_VARIABLES.includes(name))
      .map(([name, folder]) => [name, folder.replaceAll("/", "\\")]),
  );
}

/** How the client starts a `command` handler, or why it refuses to. */
export function startupOf(
  handler: JsonObject,
  { root, plugin }: Owner,
  variables: Readonly<Record<string, string>>,
  shells: Shells,
  layers: readonly Layer[],
): Startup | { refusal: string } {
  const refusal = unfilledPlaceholder(handler, plugin ? "plugin" : root ? "skill" : "other");
  if (refusal) return { refusal };
  const command = asText(handler.command) ?? "";
  const args = argsOf(handler);
  if (!args) return shellStartup(handler, shells, layers);
  let isUnsaved = false;
  const [program = "", ...rest] = [command, ...args].map((word) =>
    word.replace(
      /\$\{(?:user_config\.([^}]+)|(\w+))\}/g,
      (placeholder, key?: string, name = "") => {
        if (key === undefined || !plugin) {
          return ROOT_VARIABLES.includes(name) && variables[name] || placeholder;
        }
        const value = own(plugin.options, key);
        isUnsaved ||= value === undefined;
        return variableText(value);
      },
    )
  );
  return isUnsaved
    ? { refusal: "a ${user_config.…} that it names has no saved value" }
    : { program, args: rest, isExecForm: true };
}
