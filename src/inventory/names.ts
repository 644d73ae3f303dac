import { baseName } from "../host/paths.ts";
import { asText, type JsonObject } from "../text/json.ts";
import { actionText } from "../client/handlers.ts";
import type { Entry } from "../client/hook_map.ts";

const SCRIPT = /[\w./-]+\.(?:[cm]?[jt]s|sh|py|rb|ps1|cmd)\b/g;

/** A handler's annotation, or its group's where the group has no other handler. */
export function annotationOf(
  { handler, group }: Entry,
  key: "id" | "description",
): string | undefined {
  const isAlone = Array.isArray(group?.hooks) && group.hooks.length === 1;
  return asText(handler[key]) || (isAlone ? asText(group?.[key]) : undefined) || undefined;
}

/** The script that a handler really starts, behind any wrapper, with no folder. */
export function scriptOf(handler: JsonObject): string | undefined {
  const last = actionText(handler).match(SCRIPT)?.at(-1);
  return last && baseName(last);
}
