import { once } from "../host/cached.ts";
import { kept } from "../host/kept.ts";
import type { JsonObject } from "../text/json.ts";
import type { Occasion } from "../code/facts.ts";
import { contextFor } from "../shell/conduct/command.ts";
import { conductOf } from "../shell/conduct/conduct.ts";
import type { Conduct } from "../shell/conduct/model.ts";
import type { ShellContext } from "../shell/model.ts";
import { fileOf } from "../shell/targets.ts";
import { perCommand } from "./commands.ts";
import type { Hook, Settings } from "./model.ts";

const readers = new WeakMap<Settings, (hook: Hook) => Conduct | undefined>();

/** Code that makes no use of the start folder is followed once for all folders. */
function sharedConduct(
  handler: JsonObject,
  context: ShellContext,
  occasion: Occasion,
  key: string,
) {
  const { host, cwd, variables, runtimeVariables = [], searchPath, gitBash, withoutShell } =
    context;
  const others = [...variables, ...runtimeVariables].filter(([name]) =>
    name !== "CLAUDE_PROJECT_DIR"
  );
  const surroundings = JSON.stringify([others, searchPath, gitBash, withoutShell?.searchPath]);
  const follow = () => ({ cwd, conduct: conductOf(handler, context, occasion) });
  const { conduct, cwd: first } = once(host, `conduct ${surroundings} ${key}`, follow);
  if (first === cwd) return conduct;
  if (!conduct || conduct.usesFolder) return follow().conduct;
  return {
    ...conduct,
    context: contextFor(handler, context) ?? context,
    invocations: conduct.invocations.map((one) => ({ ...one, folder: one.folder && cwd })),
  };
}

/**
 * What a hook's command and scripts do. Undefined for other handlers, and past the limits. It may
 * need a parser, so call it inside `whenLoaded`.
 */
export function conductOfHook(settings: Settings, hook: Hook): Conduct | undefined {
  return kept(readers, settings, () => perCommand(settings, sharedConduct))(hook);
}

/** The programs, scripts and modules that a hook starts or loads. Call it inside `whenLoaded`. */
export function filesRunBy(settings: Settings, hook: Hook): Set<string> {
  const { codes = [], invocations = [] } = conductOfHook(settings, hook) ?? {};
  return new Set([
    ...codes.flatMap(({ file }) => file ?? []),
    ...invocations.flatMap(({ targets }) => targets).flatMap((target) => fileOf(target) ?? []),
  ]);
}
