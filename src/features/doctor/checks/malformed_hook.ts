import { HANDLER_TYPES, handlerFault } from "../../../client/handlers.ts";
import { asText, type JsonObject } from "../../../text/json.ts";
import { nearest } from "../../../text/suggest.ts";
import type { Hook } from "../../../inventory/model.ts";
import { defectCheck } from "../../check.ts";

/** Mends the slips that have only one reading: the type's spelling, and a quoted number. */
function mended({ matcher: _, ...handler }: JsonObject): JsonObject {
  const type = nearest(asText(handler.type) ?? "", HANDLER_TYPES) ?? "command";
  const timeout = typeof handler.timeout === "string" ? { timeout: Number(handler.timeout) } : {};
  return { ...handler, type, ...timeout };
}

function fixFor({ handler: written, matcher, entry }: Hook): string | undefined {
  const handler = mended(written);
  if (handlerFault(handler)) return undefined;
  return JSON.stringify(entry.group ? handler : { matcher, hooks: [handler] });
}

export const malformedHook = defectCheck(
  "malformed-hook",
  ({ defect }) => defect.code === "malformed",
  ({ hooks: [hook] }) => ({
    remedy:
      'Use the shape "Event": [{"matcher": "…", "hooks": [{"type": "command", "command": "…"}]}].',
    fix: hook && fixFor(hook),
  }),
);
