import * as v from "valibot";
import { earlierRule } from "./conditions.ts";
import { asList, asText, canonical, type JsonObject, own } from "../text/json.ts";
import {
  anyObject,
  anything,
  checkFields,
  type Fields,
  fields,
  filledText,
  flag,
  mapOf,
  oneOf,
  text,
  texts,
  url,
} from "./shapes.ts";

const COMMON = [
  ["type if statusMessage", text],
  ["timeout", () => v.pipe(v.number(), v.finite(), v.gtValue(0))],
  ["once", flag],
] as const;
const ON_FAILURE = ["onFailure", oneOf("block continue")] as const;

const TYPES: Readonly<Record<string, { required: readonly string[]; fields: Fields }>> = {
  command: {
    required: ["command"],
    fields: fields(
      ...COMMON,
      ["command", text],
      ["rewakeMessage rewakeSummary", filledText],
      ["async asyncRewake holdsTools", flag],
      ["cloud startsIn", anything],
      ["args", texts],
      ["shell", oneOf("bash powershell")],
      ON_FAILURE,
    ),
  },
  http: {
    required: ["url"],
    fields: fields(
      ...COMMON,
      ["url", url],
      ["cloud", anything],
      ["headers", mapOf(text)],
      ["allowedEnvVars", texts],
      ON_FAILURE,
    ),
  },
  mcp_tool: {
    required: ["server", "tool"],
    fields: fields(...COMMON, ["server tool", text], ["input", anyObject], ["onFailure", anything]),
  },
  prompt: {
    required: ["prompt"],
    fields: fields(...COMMON, ["prompt model", text], ["continueOnBlock", flag]),
  },
  agent: { required: ["prompt"], fields: fields(...COMMON, ["prompt model", text]) },
};

export const HANDLER_TYPES: readonly string[] = Object.keys(TYPES);

function typeOf(handler: JsonObject) {
  return own(TYPES, asText(handler.type) ?? "");
}

/** Why the client rejects this handler, if it does. The words quote nothing from the file. */
export function handlerFault(handler: JsonObject): string | undefined {
  const type = typeOf(handler);
  if (!type) return `a handler has ${"type" in handler ? "an unknown" : "no"} "type"`;
  const missing = type.required.find((name) => !(name in handler));
  if (missing) return `a handler has no "${missing}"`;
  const [wrong] = checkFields(handler, type.fields).wrong;
  return wrong && `a handler's "${wrong.name}" has a value that the client rejects`;
}

/** The keys of a handler that the client ignores. */
export function unknownFields(handler: JsonObject): string[] {
  const known = typeOf(handler)?.fields;
  return known ? Object.keys(handler).filter((name) => !known.has(name)) : [];
}

/** The handler as the client keeps it. */
export function knownFields(handler: JsonObject): JsonObject {
  const unknown = new Set(unknownFields(handler));
  return Object.fromEntries(Object.entries(handler).filter(([name]) => !unknown.has(name)));
}

/** The handler's `args`, which make it start without a shell. */
export function argsOf(handler: JsonObject): string[] | undefined {
  return Array.isArray(handler.args) ? handler.args.map((arg) => asText(arg) ?? "") : undefined;
}

/** The handler's `if`, or "" for none. */
export function ruleOf(handler: JsonObject): string {
  return asText(handler.if) ?? "";
}

/** What the handler does, on one line and as the client's logs spell it. */
export function actionText(handler: JsonObject): string {
  const parts = handler.type === "mcp_tool"
    ? [handler.server, handler.tool]
    : [handler.command ?? handler.url ?? handler.prompt, ...asList(handler.args)];
  return parts.filter((part) => typeof part === "string").join(" ");
}

/** A value of a handler's `shell`. */
export type ShellName = "bash" | "powershell";

/** Equal for handlers that the client takes for the same action, `if` aside. */
export function actionKey(handler: JsonObject, defaultShell: ShellName = "bash"): string {
  const { type, command, args, shell = defaultShell, url, prompt, server, tool, input } = handler;
  if (type === "http") return canonical([type, url]);
  if (type === "mcp_tool") return canonical([type, server, tool, input]);
  if (type === "prompt" || type === "agent") return canonical([type, prompt]);
  return canonical(["command", command, args, shell]);
}

/** Equal for handlers that the client runs once when both match and both are switched on. */
export function copyKey(handler: JsonObject, defaultShell?: ShellName): string {
  return actionKey(handler, defaultShell) + canonical(earlierRule(handler.if) ?? "");
}
