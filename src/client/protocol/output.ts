import {
  asObject,
  asText,
  isObject,
  type JsonObject,
  type JsonPath,
  own,
} from "../../text/json.ts";
import { parseJson } from "../../text/json_text.ts";
import { type ByEvent, type NamedEvent, namedEvent } from "../events.ts";
import { valueOf } from "../json_file.ts";
import {
  anyObject,
  anything,
  checkFields,
  chosenBy,
  type Fields,
  fields,
  flag,
  listOf,
  objectWith,
  oneOf,
  text,
  texts,
} from "../shapes.ts";

/** A hook's stdout, as the client classes it. */
export type Output =
  | { kind: "plain"; text: string }
  /** `path` leads to the field at fault, when the text is JSON. */
  | { kind: "invalid"; text: string; fields?: JsonObject; path?: JsonPath }
  /** `misnamed` is valid for another event than the hook's. */
  | { kind: "valid" | "misnamed"; text: string; fields: JsonObject };

export const TOP_LEVEL_FIELDS: Fields = fields(
  ["continue suppressOutput", flag],
  ["decision", oneOf("approve block")],
  ["reason stopReason systemMessage terminalSequence", text],
  ["hookSpecificOutput", anyObject],
);

const CONTEXT = ["additionalContext", text] as const;
const DECISION = [
  ["permissionDecision", oneOf("allow deny ask defer")],
  ["permissionDecisionReason", text],
  ["updatedInput", anyObject],
] as const;
const ANSWER = fields(["action", oneOf("accept decline cancel")], ["content", anyObject]);
const WATCH = ["watchPaths", texts] as const;

const BEHAVIOR = fields(["behavior", oneOf("allow deny")]);
const allowing = objectWith(
  fields(["updatedInput", anyObject], ["updatedPermissions", listOf(anyObject)]),
  BEHAVIOR,
);
const denying = objectWith(fields(["message", text], ["interrupt", flag]), BEHAVIOR);
const permission = chosenBy((value) => asObject(value).behavior === "allow" ? allowing : denying);

/** The fields of `hookSpecificOutput`. An event that is not here takes no such object. */
const SPECIFIC_FIELDS: ByEvent<Fields> = {
  Setup: fields(CONTEXT),
  SessionStart: fields(CONTEXT, WATCH, ["initialUserMessage sessionTitle", text], [
    "reloadSkills",
    flag,
  ]),
  UserPromptSubmit: fields(CONTEXT, ["sessionTitle", text], ["suppressOriginalPrompt", flag]),
  UserPromptExpansion: fields(CONTEXT, ["suppressOriginalPrompt", flag]),
  PreModelSwitch: fields(["permissionDecision", oneOf("allow deny ask")], DECISION[1]),
  PostModelSwitch: fields(CONTEXT),
  PreToolUse: fields(CONTEXT, ...DECISION),
  PreSkillShellCommand: fields(...DECISION),
  PermissionRequest: fields(["decision", permission]),
  PermissionDenied: fields(["retry", flag]),
  Elicitation: ANSWER,
  ElicitationResult: ANSWER,
  PostToolUse: fields(CONTEXT, ["classifierContext", text], [
    "updatedToolOutput updatedMCPToolOutput",
    anything,
  ]),
  PostToolUseFailure: fields(CONTEXT),
  PostToolBatch: fields(CONTEXT),
  SubagentStart: fields(CONTEXT),
  SubagentStop: fields(CONTEXT),
  MessageDisplay: fields(["displayContent", text]),
  Notification: fields(CONTEXT),
  CwdChanged: fields(WATCH),
  FileChanged: fields(WATCH),
  WorktreeCreate: fields(["worktreePath", text]),
  Stop: fields(CONTEXT),
};

const REQUIRED: ByEvent<string> = {
  PermissionRequest: "decision",
  WorktreeCreate: "worktreePath",
};

export function specificFields(event: NamedEvent): Fields | undefined {
  return own(SPECIFIC_FIELDS, event);
}

/** Whether any event takes this field inside `hookSpecificOutput`. */
export function isSpecificField(name: string): boolean {
  return Object.values(SPECIFIC_FIELDS).some((table) => table.has(name));
}

/** Valid or misnamed output as the client keeps it: without the keys that it does not know. */
export function withKnownKeys(output: JsonObject): JsonObject {
  const kept = (object: JsonObject, table?: Fields) =>
    Object.fromEntries(Object.entries(object).filter(([name]) => table?.has(name)));
  const specific = asObject(output.hookSpecificOutput);
  const { hookEventName } = specific;
  const table = specificFields(namedEvent(asText(hookEventName) ?? ""));
  return {
    ...kept(output, TOP_LEVEL_FIELDS),
    ...table && { hookSpecificOutput: { hookEventName, ...kept(specific, table) } },
  };
}

/** The path of the first field that makes the client reject the whole object. */
function faultIn(output: JsonObject): JsonPath | undefined {
  const [wrong] = checkFields(output, TOP_LEVEL_FIELDS).wrong;
  const specific = output.hookSpecificOutput;
  if (wrong || !isObject(specific)) return wrong?.path;
  const name = namedEvent(asText(specific.hookEventName) ?? "");
  const [table, required] = [specificFields(name), own(REQUIRED, name)];
  if (!table) return ["hookSpecificOutput", "hookEventName"];
  const path = required && !(required in specific)
    ? [required]
    : checkFields(specific, table).wrong[0]?.path;
  return path && ["hookSpecificOutput", ...path];
}

/** Several lines of JSON are a log, unless one of them is valid output with a known field. */
function isJsonLog(text: string): boolean {
  return text.split("\n").filter((line) => line.trim() !== "").every((line) => {
    const value = valueOf(parseJson(line));
    const isAddressed = isObject(value) && !faultIn(value) &&
      Object.keys(value).some((key) => TOP_LEVEL_FIELDS.has(key));
    return value !== undefined && !isAddressed;
  });
}

export function readOutput(event: NamedEvent, stdout: string): Output {
  const text = stdout.trim();
  if (!text.startsWith("{") || !text.endsWith("}")) return { kind: "plain", text };
  const fields = valueOf(parseJson(text));
  if (!isObject(fields)) return { kind: isJsonLog(text) ? "plain" : "invalid", text };
  const path = faultIn(fields);
  if (path) return { kind: "invalid", text, fields, path };
  const { hookEventName = event } = asObject(fields.hookSpecificOutput);
  return { kind: hookEventName === event ? "valid" : "misnamed", text, fields };
}
