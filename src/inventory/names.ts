import { LIMITS } from "../host/limits.ts";
import { asObject, asText, type JsonObject } from "../text/json.ts";
import { maskText, maskValue } from "../text/mask.ts";
import { actionText, argsOf } from "../client/handlers.ts";
import type { Entry } from "../client/hook_map.ts";
import { mainScript } from "../shell/main_script.ts";

/** A handler's annotation, or its group's where the group has no other handler. */
export function annotationOf(
  { handler, group }: Pick<Entry, "handler" | "group">,
  key: "id" | "description",
): string | undefined {
  const isAlone = Array.isArray(group?.hooks) && group.hooks.length === 1;
  return asText(handler[key])?.trim() || (isAlone && asText(group?.[key])?.trim()) || undefined;
}

/** The script that a handler really starts, behind any wrapper: no folder, but its sub-command. */
export function scriptOf(handler: JsonObject): string | undefined {
  const command = asText(handler.command);
  if (!command || command.length > LIMITS.commandChars) return undefined;
  return mainScript(command, argsOf(handler));
}

/**
 * What to call a hook, masked: its author's `id` or description, else its script, else the comment
 * that opens its command, else all that it does.
 */
export function nameOf(
  entry: Pick<Entry, "handler" | "group">,
  alreadyMasked?: JsonObject,
): string {
  const given = annotationOf(entry, "id") ?? annotationOf(entry, "description");
  if (given) return maskText(given);
  // A word may be a secret only for where it stands, so the command is masked before it is cut up.
  const masked = alreadyMasked ?? asObject(maskValue(entry.handler));
  return scriptOf(masked) ?? asText(masked.command)?.match(/^#[ \t]+(\S.*)/)?.[1] ??
    (actionText(masked) || "(empty)");
}
