import { attempt } from "../../host/errors.ts";
import type { Place } from "../../text/document.ts";
import { asText, type JsonObject } from "../../text/json.ts";
import { maskText } from "../../text/mask.ts";
import type { Hook, HookSet } from "../model.ts";
import { maskedAction } from "../report.ts";
import { identityOf } from "../resolve.ts";

/** What an item does. */
export type Action =
  | { type: "handler"; handler: JsonObject }
  | { type: "command"; command: unknown; args?: unknown }
  | { type: "http"; url: unknown }
  /** A value that other programs act on. */
  | { type: "value"; value: string }
  /** Only hookwarden's own words can be given. */
  | { type: "unknown"; words: string };

/** What sort of thing would run. */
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
  action: Action;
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
    action: { type: "handler", handler },
    place,
    set,
    hook,
    needsTrust: set.needsTrust ?? false,
    // A review must not clear a hook on a guess.
    inactive: status === "off" && !(uncertain && set.uncertain) ? reason?.message : undefined,
  };
}

/** The `command` and `args` that an action starts, if it starts any. */
export function commandOf(action: Action): JsonObject | undefined {
  const fields = action.type === "handler" ? action.handler : action;
  return fields.type === "command" ? fields : undefined;
}

export function typeOf(action: Action): string {
  return action.type === "handler" ? asText(action.handler.type) ?? "" : action.type;
}

/** An action on one line, masked. */
export function shownAction(action: Action): string {
  if (action.type === "unknown") return action.words;
  if (action.type === "value") return maskText(action.value);
  return maskedAction(action.type === "handler" ? action.handler : action);
}

export function hostOf({ action }: Item): string | undefined {
  const fields: JsonObject = action.type === "handler" ? action.handler : action;
  const url = asText(fields.url ?? fields.value) ?? "";
  return /^https?:/i.test(url) && attempt(() => new URL(url).host) || undefined;
}
