import { attempt } from "../../host/errors.ts";
import { asText, type JsonObject } from "../../text/json.ts";
import type { Place } from "../../text/document.ts";
import type { Hook, HookSet } from "../../inventory/model.ts";
import { identityOf } from "../../inventory/resolve.ts";

export type ItemKind =
  | "hook"
  | "inline-command"
  | "mcp-server"
  | "helper"
  | "env"
  | "plugin"
  | "mod"
  | "unknown";

/** One thing that would start a program or send data. */
export interface Item {
  kind: ItemKind;
  /** Says all that it does, and nothing of where the repository lies. Its hash is the id. */
  identity: string;
  /** The event, server, setting or skill that it belongs to. */
  name: string;
  when: string;
  /** What it does, in the form of a hook's handler. */
  handler: JsonObject;
  place: Place;
  /** For resolving `CLAUDE_PLUGIN_ROOT`. */
  set?: Pick<HookSet, "root">;
  hook?: Hook;
  needsTrust: boolean;
  /** Why it would not run even in a trusted folder. */
  inactive?: string;
}

export function hookItem(hook: Hook): Item {
  const { set, entry, event, matcher, handler, place, status, reason, uncertain } = hook;
  const owner = set.invokedAs && `once the ${set.invokedAs} ${set.name} is invoked`;
  return {
    kind: "hook",
    identity: identityOf(set, entry),
    name: event,
    when: [`at ${event}${matcher ? ` for ${matcher}` : ""}`, owner].filter(Boolean).join(", "),
    handler,
    place,
    set,
    hook,
    needsTrust: set.needsTrust ?? false,
    // A review must not clear a hook on a guess.
    inactive: status === "off" && !(uncertain && set.uncertain) ? reason?.message : undefined,
  };
}

export function hostOf({ handler }: Item): string | undefined {
  return attempt(() => new URL(asText(handler.url) ?? "").host) || undefined;
}
