import { isMissing } from "../host/files.ts";
import { conditionCovers } from "../client/conditions.ts";
import { defaultTimeout } from "../client/events.ts";
import { actionKey, ruleOf } from "../client/handlers.ts";
import { covers, parseMatcher } from "../client/matchers.ts";
import { type Analysis, isSplit, type Obstacle, obstacleTo } from "../shell/analysis.ts";
import { nameOf } from "../shell/launch.ts";
import type { Analyser } from "../inventory/analyses.ts";
import { type Hook, isLive } from "../inventory/model.ts";
import { amplihackIdentity } from "./amplihack.ts";

/** A project handler that stands in for a global one, or why there is none. */
export type CopySearch = { copy: Hook } | { lack: string };

const OBSTACLES: Readonly<Record<Obstacle, string>> = {
  "missing": "names a file that does not exist",
  "not-a-file": "names a folder",
  "empty": "names an empty file",
  "not-on-path": "names a program that is not on PATH",
  "not-executable": "names a file with no execute bit",
  "crlf-shebang": "names a script whose #! line ends in CRLF",
  "no-shebang": "names a script with no #! line",
  "missing-interpreter": "names a script whose interpreter does not exist",
  "interpreter-not-on-path": "names a script whose interpreter is not on PATH",
  "unknown": "cannot be shown to start",
};

function isAsWide(copy: Hook, global: Hook): boolean {
  const { event } = global;
  return covers(event, parseMatcher(event, copy.matcher), parseMatcher(event, global.matcher)) &&
    conditionCovers(ruleOf(copy.handler), ruleOf(global.handler));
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
function startingTrouble({ isSimple, starts: [start], context }: Analysis): string | undefined {
  if (!isSimple || !start || start.isWrapped) return "is not one simple command";
  if (start.call.words.some((word) => isSplit(word, context))) {
    return "has an unquoted variable that holds a space";
  }
  if (start.script && !/^(python[\d.]*|py|uv)$/.test(nameOf(start.program))) {
    return OBSTACLES.unknown;
  }
  for (const target of start.targets) {
    if (target.isRelative) return "has a path that depends on the working folder";
    const obstacle = obstacleTo(target, context);
    if (obstacle) return OBSTACLES[obstacle];
  }
  return undefined;
}

/** Whether the command names, in a way that holds in every folder, a file that is not there. */
function isDeadEverywhere({ starts: [start], context }: Analysis): boolean {
  const target = start?.targets.at(-1);
  return !!target?.path && !target.isRelative && !target.word.text.includes("CLAUDE_PROJECT_DIR") &&
    isMissing(context.host, target.path);
}

/** The client has loaded it, though it may yet refuse to start it. */
function isLoaded(hook: Hook): boolean {
  return isLive(hook) || hook.reason?.code === "placeholder";
}

/** Returns a function that looks among a project's amplihack hooks for a copy of a global one. */
export function copyFinder(project: readonly Hook[], analyse: Analyser) {
  const identitiesOf = (hook: Hook) => analyse(hook)?.starts.map(amplihackIdentity) ?? [];
  const byAction = Map.groupBy(project, ({ event, handler }) => event + actionKey(handler));
  let byIdentity: Map<string, { hook: Hook }[]> | undefined;

  return (global: Hook): CopySearch => {
    const identical = byAction.get(global.event + actionKey(global.handler)) ?? [];
    const twin = identical.find((hook) => isLoaded(hook) && isAsWide(hook, global));
    if (twin) return { copy: twin };

    const original = analyse(global);
    // A global command that does more than start the hook has no equal but itself.
    const identity = original?.isSimple ? identitiesOf(global)[0] : undefined;
    byIdentity ??= Map.groupBy(
      project.flatMap((hook) => identitiesOf(hook).map((name) => ({ hook, name }))),
      ({ hook, name }) => hook.event + name,
    );
    const same = identity ? byIdentity.get(global.event + identity) ?? [] : [];
    let lack: string | undefined;
    for (const hook of new Set([...identical, ...same.map(({ hook }) => hook)])) {
      if (hook.status === "merged") continue;
      const analysis = analyse(hook);
      const trouble = !isLoaded(hook)
        ? "does not run"
        : !isAsWide(hook, global)
        ? 'has a narrower matcher or "if"'
        : original && isDeadEverywhere(original)
        ? undefined
        : weakness(hook, global) ?? (analysis ? startingTrouble(analysis) : OBSTACLES.unknown);
      if (!trouble) return { copy: hook };
      lack ??= `the project's version ${trouble}`;
    }
    return { lack: lack ?? "the project has no copy" };
  };
}
