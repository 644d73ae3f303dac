import { once } from "../host/cached.ts";
import { kept } from "../host/kept.ts";
import type { JsonObject } from "../text/json.ts";
import { conductOf } from "../shell/conduct/conduct.ts";
import type { Conduct } from "../shell/conduct/model.ts";
import type { ShellContext } from "../shell/model.ts";
import { perCommand } from "./analyses.ts";
import type { Hook, Settings } from "./model.ts";

const readers = new WeakMap<Settings, (hook: Hook) => Conduct | undefined>();

/** Code that makes no use of the start folder is followed once for all folders. */
function sharedConduct(handler: JsonObject, context: ShellContext, key: string) {
  const { host, cwd, variables, searchPath, gitBash, withoutShell } = context;
  const others = [...variables].filter(([name]) => name !== "CLAUDE_PROJECT_DIR");
  const surroundings = JSON.stringify([others, searchPath, gitBash, withoutShell?.searchPath]);
  const follow = () => ({ cwd, conduct: conductOf(handler, context) });
  const { conduct, cwd: first } = once(host, `conduct ${surroundings} ${key}`, follow);
  if (first === cwd) return conduct;
  return conduct && !conduct.usesFolder
    ? { ...conduct, steps: conduct.steps.map((step) => ({ ...step, folder: cwd })) }
    : follow().conduct;
}

/** What a hook's command and scripts do. Undefined for other handlers, and past the limits. */
export function conductOfHook(settings: Settings, hook: Hook): Conduct | undefined {
  return kept(readers, settings, () => perCommand(settings, sharedConduct))(hook);
}

/** Whether a command hook leaves work to code that was not read through. */
export function isUnexamined(settings: Settings, hook: Hook): boolean {
  return (hook.handler.type ?? "command") === "command" &&
    (conductOfHook(settings, hook)?.isPartial ?? true);
}
