import { kept } from "../host/kept.ts";
import { asText, type JsonObject } from "../text/json.ts";
import { actionKey } from "../client/handlers.ts";
import { analyse, type Analysis } from "../shell/analysis.ts";
import type { ShellContext } from "../shell/model.ts";
import type { Hook, Settings } from "./model.ts";
import { shellContextOf } from "./shell_context.ts";

export type Analyser = (hook: Hook) => Analysis | undefined;

/** Returns a function that works something out once for each distinct command. */
export function perCommand<T>(
  settings: Settings,
  workOut: (handler: JsonObject, context: ShellContext, key: string) => T | undefined,
): (hook: Hook) => T | undefined {
  const byRoot = new Map<string | undefined, {
    context: ShellContext;
    known: Map<string, T | undefined>;
  }>();
  const ofCommand = ({ set, handler, defaultShell }: Hook) => {
    if ((asText(handler.type) ?? "command") !== "command") return undefined;
    const { context, known } = kept(
      byRoot,
      set.root,
      () => ({ context: shellContextOf(settings, set), known: new Map() }),
    );
    const key = actionKey(handler, defaultShell);
    return kept<string, T | undefined>(known, key, () => workOut(handler, context, key));
  };
  // Each check asks about each hook, and a command's key takes longer to make than most checks do.
  const byHook = new Map<Hook, T | undefined>();
  return (hook) => kept(byHook, hook, () => ofCommand(hook));
}

/** Returns a function that says what a hook would start. */
export function analyserFor(settings: Settings): Analyser {
  return perCommand(settings, analyse);
}
