import { kept } from "../host/kept.ts";
import { asText, type JsonObject } from "../text/json.ts";
import { actionKey } from "../client/handlers.ts";
import { isToolEvent } from "../client/events.ts";
import { parseMatcher } from "../client/matchers.ts";
import { namesOfTool } from "../client/tools.ts";
import type { Occasion } from "../code/facts.ts";
import { commandOf } from "../shell/conduct/command.ts";
import type { Conduct } from "../shell/conduct/model.ts";
import type { ShellContext } from "../shell/model.ts";
import type { Hook, Settings } from "./model.ts";
import { shellContextOf } from "./shell_context.ts";

/** More names than this are not told apart. */
const MAX_TOOLS = 4;

function occasionOf({ event, matcher }: Hook): Occasion {
  const parsed = isToolEvent(event) ? parseMatcher(event, matcher) : undefined;
  const tools = parsed?.kind === "names" ? [...parsed.names].flatMap(namesOfTool) : [];
  return tools.length > 0 && tools.length <= MAX_TOOLS ? { event, tools } : { event };
}

/** Returns a function that works something out once for each distinct command and occasion. */
export function perCommand<T>(
  settings: Settings,
  workOut: (
    handler: JsonObject,
    context: ShellContext,
    occasion: Occasion,
    key: string,
  ) => T | undefined,
): (hook: Hook) => T | undefined {
  const byRoot = new Map<string | undefined, {
    context: ShellContext;
    known: Map<string, T | undefined>;
  }>();
  const ofCommand = (hook: Hook) => {
    const { set, handler, defaultShell } = hook;
    if ((asText(handler.type) ?? "command") !== "command") return undefined;
    const { context, known } = kept(
      byRoot,
      set.root,
      () => ({ context: shellContextOf(settings, set), known: new Map() }),
    );
    const occasion = occasionOf(hook);
    const key = `${occasion.event} ${occasion.tools} ${actionKey(handler, defaultShell)}`;
    return kept<string, T | undefined>(known, key, () => workOut(handler, context, occasion, key));
  };
  // Each check asks about each hook, and a command's key takes longer to make than most checks do.
  const byHook = new Map<Hook, T | undefined>();
  return (hook) => kept(byHook, hook, () => ofCommand(hook));
}

const readers = new WeakMap<Settings, (hook: Hook) => Conduct | undefined>();

/** What a hook's own text would start. No script is read. */
export function commandOfHook(settings: Settings, hook: Hook): Conduct | undefined {
  return kept(readers, settings, () => perCommand(settings, commandOf))(hook);
}
