import { argsOf } from "./handlers.ts";
import { asText, type JsonObject } from "../text/json.ts";

/** The variables that name a folder, whose path may hold a space. */
export const ROOT_VARIABLES: readonly string[] = [
  "CLAUDE_PROJECT_DIR",
  "CLAUDE_PLUGIN_ROOT",
  "CLAUDE_PLUGIN_DATA",
];

/** The variables that change where Python or Node finds a module, or how Python encodes its output. */
export const RUNTIME_VARIABLES: readonly string[] = [
  "PYTHONUTF8",
  "PYTHONIOENCODING",
  "PYTHONPATH",
  "PYTHONHOME",
  "PYTHONUSERBASE",
  "NODE_PATH",
  "NODE_OPTIONS",
];

/** Names that circulate in examples, each with the field of the JSON on stdin that was meant. */
const INVENTED: readonly { name: RegExp; field?: string }[] = [
  { name: /^CLAUDE_(TOOL_(INPUT_)?)?FILE(_?PATHS?|S)?$/, field: ".tool_input.file_path" },
  { name: /^CLAUDE_(TOOL_(INPUT_)?)?COMMAND$/, field: ".tool_input.command" },
  { name: /^(CLAUDE_)?TOOL_NAME$/, field: ".tool_name" },
  { name: /^(CLAUDE_)?TOOL_INPUT$/, field: ".tool_input" },
  { name: /^(CLAUDE_)?TOOL_(OUTPUT|RESULT|RESPONSE)$/, field: ".tool_response" },
  { name: /^CLAUDE_(USER_)?PROMPT$/, field: ".prompt" },
  { name: /^CLAUDE_NOTIFICATION$/, field: ".message" },
  { name: /^CLAUDE_SESSION_ID$/, field: ".session_id" },
  { name: /^CLAUDE_TRANSCRIPT_PATH$/, field: ".transcript_path" },
  { name: /^CLAUDE_(EVENT_TYPE|HOOK_EVENT(_NAME)?)$/, field: ".hook_event_name" },
  { name: /^(CLAUDE_(TOOL_\w+|SKILL_DIR|PROJECT_(ROOT|PATH))|TOOL_INPUT_\w+)$/ },
];

/** Recognises a variable that the client never sets. */
export function inventedVariable(name: string): { field?: string } | undefined {
  return INVENTED.find((invented) => invented.name.test(name));
}

/** Names that a hook gives to its input, and so may have forgotten to fill. */
export function isNameForInput(name: string): boolean {
  return /^((hook|json|user)_)?(input|payload|prompt|command|cmd|arguments|tool|file(_?paths?)?)(_(json|data))?$/i
    .test(name);
}

/** Why the client refuses to start this command because of a placeholder in it, if it does. */
export function unfilledPlaceholder(
  handler: JsonObject,
  owner: "plugin" | "skill" | "other",
): string | undefined {
  const args = argsOf(handler);
  const text = [asText(handler.command), ...args ?? []].join(" ");
  if (!args && text.includes("${user_config.")) {
    return '${user_config.…} works only in a plugin\'s command with "args"';
  }
  if (owner === "plugin") return undefined;
  if (text.includes("${CLAUDE_PLUGIN_DATA}")) {
    return "${CLAUDE_PLUGIN_DATA} works only in a plugin's own hooks";
  }
  return owner === "other" && text.includes("${CLAUDE_PLUGIN_ROOT}")
    ? "${CLAUDE_PLUGIN_ROOT} works only in a plugin or skill"
    : undefined;
}
