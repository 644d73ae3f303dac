import { unknownFields } from "../../../client/handlers.ts";
import { own } from "../../../text/json.ts";
import type { Hook } from "../../../inventory/model.ts";
import { type Check, fieldPlace, type Finding } from "../../check.ts";
import { fieldText } from "../corrections.ts";

const USE_DISABLE = "Delete it. To turn the hook off, use `hookwarden disable`.";
const USE_TIMEOUT = 'Use "timeout", in seconds.';
const MOVE_DOWN = "Move it onto the handler.";

/** The keys that people expect to work, each with its remedy. Any other may be an annotation. */
const ON_HANDLER: Readonly<Record<string, string>> = {
  enabled: USE_DISABLE,
  disabled: USE_DISABLE,
  timeout_ms: USE_TIMEOUT,
  timeoutMs: USE_TIMEOUT,
  matcher: 'Move it up to the group, beside "hooks".',
};

const ON_GROUP: Readonly<Record<string, string>> = {
  enabled: USE_DISABLE,
  disabled: USE_DISABLE,
  timeout: MOVE_DOWN,
  async: MOVE_DOWN,
  if: MOVE_DOWN,
};

function fixFor({ handler }: Hook, field: string): string {
  const { [field]: value, ...rest } = handler;
  if (field === "matcher") return JSON.stringify({ matcher: value, hooks: [rest] });
  const isTimeout = field.startsWith("timeout") && typeof value === "number";
  return isTimeout ? fieldText("timeout", value / 1000) : JSON.stringify(rest);
}

function observe(hook: Hook, field: string, inGroup: boolean): Finding[] {
  const remedy = own(inGroup ? ON_GROUP : ON_HANDLER, field);
  return !remedy ? [] : [{
    severity: "warning",
    message: `The client ignores "${field}" on a ${inGroup ? "group" : "handler"}, ` +
      "so the hook runs as if it were not there.",
    remedy,
    at: fieldPlace(hook, field, inGroup),
    hook,
    fix: inGroup ? undefined : fixFor(hook, field),
  }];
}

export const ignoredField: Check = {
  id: "ignored-field",
  run: ({ hooks }) =>
    hooks.filter(({ entry }) => entry.group).flatMap((hook) => [
      ...unknownFields(hook.handler).flatMap((field) => observe(hook, field, false)),
      ...hook.entry.path.at(-1) === 0
        ? Object.keys(hook.entry.group ?? {}).flatMap((field) => observe(hook, field, true))
        : [],
    ]),
};
