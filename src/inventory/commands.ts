import { kept } from "../host/kept.ts";
import { asText, type JsonObject } from "../text/json.ts";
import { actionKey } from "../client/handlers.ts";
import type { NamedEvent } from "../client/events.ts";
import { commandOf } from "../shell/conduct/command.ts";
import type { Conduct } from "../shell/conduct/model.ts";
import type { ShellContext } from "../shell/model.ts";
import type { Hook, Settings } from "./model.ts";
import { shellContextOf } from "./shell_context.ts";

/** Returns a function that works something out once for each distinct command and event. */
export function perCommand<T>(
  settings: Settings,
  workOut: (
    handler: JsonObject,
    context: ShellContext,
    event: NamedEvent,
    key: string,
  ) => T | undefined,
): (hook: Hook) => T | undefined {
  const byRoot = new Map<string | undefined, {
    context: ShellContext;
    known: Map<string, T | undefined>;
  }>();
  const ofCommand = ({ set, handler, event, defaultShell }: Hook) => {
    if ((asText(handler.type) ?? "command") !== "command") return undefined;
    const { context, known } = kept(
      byRoot,
      set.root,
      () => ({ context: shellContextOf(settings, set), known: new Map() }),
    );
    const key = `${event} ${actionKey(handler, defaultShell)}`;
    return kept<string, T | undefined>(known, key, () => workOut(handler, context, event, key));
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
