import { conductOf } from "../shell/conduct/conduct.ts";
import type { Conduct } from "../shell/conduct/model.ts";
import { perCommand } from "./analyses.ts";
import type { Hook, Settings } from "./model.ts";

const readers = new WeakMap<Settings, (hook: Hook) => Conduct | undefined>();

/** What a hook's command and scripts do. Undefined for other handlers, and past the limits. */
export function conductOfHook(settings: Settings, hook: Hook): Conduct | undefined {
  const read = readers.get(settings) ?? perCommand(settings, conductOf);
  readers.set(settings, read);
  return read(hook);
}

/** Whether a command hook leaves work to code that was not read through. */
export function isUnexamined(settings: Settings, hook: Hook): boolean {
  return (hook.handler.type ?? "command") === "command" &&
    (conductOfHook(settings, hook)?.isPartial ?? true);
}
