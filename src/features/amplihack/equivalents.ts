import { isMissing } from "../../host/files.ts";
import { canonical } from "../../text/json.ts";
import { defaultTimeout } from "../../client/events.ts";
import { shellFault } from "../../client/hook_shell.ts";
import { commandAsWritten } from "../../shell/conduct/command.ts";
import {
  commandTargets,
  type Conduct,
  type Invocation,
  isSplit,
} from "../../shell/conduct/model.ts";
import { nameOf, spelled } from "../../shell/launch.ts";
import type { Obstacle } from "../../shell/obstacles.ts";
import { obstacleTo } from "../../shell/targets.ts";
import { commandOfHook, perCommand } from "../../inventory/commands.ts";
import type { Hook, Settings } from "../../inventory/model.ts";

/** Each row is one hook: its subcommand of `amplihack-hooks`, the aliases, and its script. */
const HOOKS: readonly (readonly string[])[] = [
  ["session-start", "session_start.py"],
  ["stop", "agentStop", "stop.py"],
  ["pre-tool-use", "pre_tool_use.py"],
  ["post-tool-use", "post_tool_use.py"],
  ["workflow-classification-reminder", "workflow_classification_reminder.py"],
  ["user-prompt-submit", "user-prompt", "user_prompt_submit.py"],
  ["pre-compact", "pre_compact.py"],
  ["session-stop-event", "session-end", "session-stop", "sessionEnd", "session_stop.py"],
];

const SCRIPT_PATH = /tools[\\/]+amplihack[\\/]+hooks[\\/]+[^\\/]+$/;

const OBSTACLES: Readonly<Record<Obstacle, string>> = {
  "missing": "names a file that does not exist",
  "not-a-file": "names a folder",
  "empty": "names an empty file",
  "not-on-path": "names a program that is not on PATH",
  "not-executable": "names a file with no execute bit for this user",
  "unreadable": "names a file that this user may not read",
  "noexec": "names a file on a noexec mount",
  "wrong-platform": "names a program for another system or processor",
  "missing-loader": "names a program whose loader is missing or cannot start",
  "not-a-program": "names a file that is cut off or is not a program",
  "needs-shell": "names a file that Windows starts only through a shell",
  "lfs-pointer": "names a Git LFS pointer",
  "crlf-shebang": "names a script whose #! line ends in CRLF",
  "no-shebang": "names a script with no #! line",
  "missing-interpreter": "names a script whose interpreter does not exist",
  "broken-interpreter": "names a script whose interpreter cannot start",
  "interpreter-not-on-path": "names a script whose interpreter is not on PATH",
  "unknown": "cannot be shown to start",
};

/**
 * Equal for two starts of the same amplihack hook with the same arguments, however it is spelled.
 */
function amplihackIdentity({ program, script, args }: Invocation): string | undefined {
  const isBinary = !script && nameOf(program) === "amplihack-hooks";
  const file = script ?? program;
  if (!isBinary && !SCRIPT_PATH.test(file.text.replace(/["']/g, ""))) return undefined;
  const words = args.map(spelled);
  const [name, ...rest] = isBinary ? words : [nameOf(file), ...words];
  return name && canonical([HOOKS.find((names) => names.includes(name))?.[0] ?? name, rest]);
}

function weakness({ handler: copy }: Hook, { handler: global, event }: Hook): string | undefined {
  const [copyTimeout = 0, globalTimeout = 0] = [copy, global]
    .map(({ timeout }) => typeof timeout === "number" ? timeout : defaultTimeout(event));
  const [copyIsAsync, globalIsAsync] = [copy, global].map((one) => one.async || one.asyncRewake);
  if (copyIsAsync && (!globalIsAsync || (global.asyncRewake && !copy.asyncRewake))) {
    return "runs in the background";
  }
  if (copyTimeout < globalTimeout) return "has a shorter timeout";
  const losesBlock = global.onFailure === "block" && copy.onFailure !== "block";
  return losesBlock ? "does not block on failure" : undefined;
}

/** Why a command is not sure to start. Anything short of certainty counts. */
function startingTrouble({ isSimple, invocations: [start], calls }: Conduct): string | undefined {
  if (!isSimple || !start || start.wrappers.length > 0) return "is not one simple command";
  if (calls.flat().some(isSplit)) {
    return "has an unquoted variable that holds a space";
  }
  if (start.script && !/^(python[\d.]*|py|uv)$/.test(nameOf(start.program))) {
    return OBSTACLES.unknown;
  }
  for (const target of start.targets) {
    if (target.isRelative) return "has a path that depends on the working folder";
    const obstacle = obstacleTo(target);
    if (obstacle) return OBSTACLES[obstacle];
  }
  return undefined;
}

/** Whether the command names, in a way that holds in every folder, a file that is not there. */
function isDeadEverywhere({ invocations: [start], context, usesFolder }: Conduct): boolean {
  const target = start?.targets.at(-1);
  return !!target?.path && !usesFolder &&
    isMissing(context.host, target.path) && obstacleTo(target) === "missing";
}

/** Compares hooks that are the same amplihack hook, but spelled differently. */
export interface Equivalence {
  sameHookAs(global: Hook, most: number): Hook[];
  /** Why `hook` cannot be trusted to do the global one's work, if so. */
  shortfall(hook: Hook, global: Hook): string | undefined;
  /** False only when the command is sure to fail. */
  mayStart(hook: Hook): boolean;
}

export function equivalenceIn(settings: Settings, project: readonly Hook[]): Equivalence {
  const commandOf = (hook: Hook) => commandOfHook(settings, hook);
  const asWritten = perCommand(settings, commandAsWritten);
  const meant = (hook: Hook) => commandOf(hook) ?? asWritten(hook);
  const faultOf = perCommand(settings, shellFault);
  const identitiesOf = (hook: Hook) => meant(hook)?.invocations.map(amplihackIdentity) ?? [];
  const byIdentity = Map.groupBy(
    project.flatMap((hook) => identitiesOf(hook).map((identity) => ({ hook, identity }))),
    ({ hook, identity }) => hook.event + identity,
  );
  const targetsOf = (hook: Hook) => commandTargets(commandOf(hook));
  return {
    mayStart: (hook) =>
      !faultOf(hook) &&
      targetsOf(hook).every((one) => (obstacleTo(one) ?? "unknown") === "unknown"),
    sameHookAs(global, most) {
      // A global command that does more than start the hook has no equal but itself.
      const identity = commandOf(global)?.isSimple && identitiesOf(global)[0];
      const found = identity ? byIdentity.get(global.event + identity) : undefined;
      return found?.slice(0, most).map(({ hook }) => hook) ?? [];
    },
    shortfall(hook, global) {
      const [copy, original] = [commandOf(hook), commandOf(global)];
      if (original && isDeadEverywhere(original)) return undefined;
      if (faultOf(hook)) return `cannot start: ${faultOf(hook)}`;
      return weakness(hook, global) ?? (copy ? startingTrouble(copy) : OBSTACLES.unknown);
    },
  };
}
