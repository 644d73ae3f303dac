import { baseName, child, driveOf } from "../../host/paths.ts";
import { asText, isObject, type JsonObject, own } from "../../text/json.ts";
import { type ByEvent, type EventName, isAmong, isToolEvent, type NamedEvent } from "../events.ts";
import { type McpServer, serverIn } from "../mcp_servers.ts";
import { type CallPlace, toolCall } from "./tool_calls.ts";
import { SAMPLE_AGENT } from "./tool_shapes.ts";

/** Where a sample occurrence takes place. */
export interface Scene extends CallPlace {
  /** A folder that holds nothing of the user's, for the files that a payload names. */
  scratch: string;
  /** The subagent in which it takes place, if any. */
  agent?: string;
  /** The agent that the session runs as, if any. */
  mainAgent?: string;
  permissionMode: string;
  /** The server that the names of MCP tools spell so. */
  server(spelt: string): McpServer;
}

/** For a sample that only shows which fields there are. */
export const NOWHERE: Scene = {
  cwd: "/",
  home: "/",
  scratch: "/",
  permissionMode: "default",
  absolutePath: (path) => path,
  exists: () => false,
  server: (name) => ({ name, source: "user" }),
};

export const SAMPLE_SESSION = "00000000-0000-4000-8000-000000000000";
export const SAMPLE_FILE = "sample.txt";
export const SAMPLE_TRANSCRIPT = "transcript.jsonl";

const MODEL = "claude-sonnet-4-5";
const TOOL_USE = { tool_use_id: "toolu_sample" };

/** The field that a matcher is tested against, and its value in a sample. */
const SUBJECTS: ByEvent<readonly [field: string, sample: string]> = {
  Setup: ["trigger", "init"],
  SessionStart: ["source", "startup"],
  InstructionsLoaded: ["load_reason", "session_start"],
  UserPromptExpansion: ["command_name", "sample"],
  PreModelSwitch: ["to_model", MODEL],
  PostModelSwitch: ["to_model", MODEL],
  Elicitation: ["mcp_server_name", "sample"],
  ElicitationResult: ["mcp_server_name", "sample"],
  SubagentStart: ["agent_type", "general-purpose"],
  SubagentStop: ["agent_type", "general-purpose"],
  Notification: ["notification_type", "idle_prompt"],
  ConfigChange: ["source", "user_settings"],
  DirectoryAdded: ["source", "slash_command"],
  FileChanged: ["file_path", SAMPLE_FILE],
  PreCompact: ["trigger", "manual"],
  PostCompact: ["trigger", "manual"],
  Interrupt: ["source", "user"],
  StopFailure: ["error", "rate_limit"],
  SessionEnd: ["reason", "other"],
};

export function subjectOf(event: NamedEvent): readonly [field: string, sample: string] | undefined {
  return isToolEvent(event) ? ["tool_name", "Bash"] : own(SUBJECTS, event);
}

const IN_A_MODEL_TURN: readonly EventName[] = [
  "PreSkillShellCommand",
  "PreToolUse",
  "PermissionRequest",
  "PermissionDenied",
  "PostToolUse",
  "PostToolUseFailure",
  "PostToolBatch",
  "SubagentStop",
  "Stop",
  "StopFailure",
];

/** Whether the event comes during a turn of the model, and so has its effort and name. */
export function isInModelTurn(event: NamedEvent): boolean {
  return isAmong(IN_A_MODEL_TURN, event);
}

function commonFields(event: NamedEvent, match: string, scene: Scene): JsonObject {
  const { cwd, scratch } = scene;
  const agent = event.startsWith("Subagent") ? match : scene.agent;
  const hasMode = event.startsWith("UserPrompt") ||
    (isInModelTurn(event) && event !== "StopFailure");
  const agentType = agent ?? scene.mainAgent;
  const isBeforePrompt = isAmong(["Setup", "SessionStart", "InstructionsLoaded"], event) &&
    match !== "compact";
  return {
    session_id: SAMPLE_SESSION,
    transcript_path: child(scratch, SAMPLE_TRANSCRIPT),
    cwd,
    ...!isBeforePrompt && { prompt_id: SAMPLE_SESSION },
    ...hasMode && { permission_mode: scene.permissionMode },
    ...agent !== undefined && { agent_id: SAMPLE_AGENT },
    ...agentType !== undefined && { agent_type: agentType },
    ...isInModelTurn(event) &&
      {
        effort: { level: "medium" },
        model: MODEL,
        context_window: { context_window_size: 1_000_000 },
      },
    hook_event_name: event,
  };
}

function toolFields(event: NamedEvent, tool: string, given: JsonObject, scene: Scene): JsonObject {
  const file = child(scene.scratch, SAMPLE_FILE);
  const { input, response } = toolCall(tool, given.tool_input, file, scene);
  const server = serverIn(tool);
  const suggestion = {
    type: "addRules",
    rules: [{ toolName: tool }],
    behavior: "allow",
    destination: "localSettings",
  };
  const more: ByEvent<JsonObject> = {
    PermissionRequest: { permission_suggestions: [suggestion] },
    PermissionDenied: { ...TOOL_USE, reason: "Denied" },
    PostToolUse: { tool_response: response, ...TOOL_USE, duration_ms: 12 },
    PostToolUseFailure: {
      ...TOOL_USE,
      error: "Exit code 1\nfailed",
      is_interrupt: false,
      duration_ms: 12,
    },
    PreSkillShellCommand: {
      ...TOOL_USE,
      command_name: "sample",
      command_source: "projectSettings",
      invoked_by: "user",
    },
  };
  return {
    tool_name: tool,
    tool_input: input,
    ...own(more, event) ?? TOOL_USE,
    ...server && { mcp_server: scene.server(server) },
  };
}

function otherFields(event: NamedEvent, match: string, scene: Scene): JsonObject {
  const { cwd, scratch } = scene;
  const file = child(scratch, SAMPLE_FILE);
  const stopping = { last_assistant_message: "Done.", background_tasks: [], session_crons: [] };
  const task = { task_id: "1", task_subject: "Say hello", task_description: "Say hello" };
  const model = {
    from_model: MODEL,
    to_model: match,
    requested_model: match,
    source: "command",
    context_tokens: 1000,
    prompt_cache_warm: false,
    cache_ttl: "5m",
    estimated_cache_write_usd: 0,
    pricing: "catalog",
  };
  const resumed = {
    seconds_since_last_response: 60,
    context_tokens: 1000,
    prompt_cache_likely_expired: false,
    estimated_cache_write_usd: 0,
  };
  const fields: ByEvent<JsonObject> = {
    Setup: { trigger: match },
    SessionStart: {
      source: match,
      ...match === "resume" && resumed,
      ...match === "compact" && { model: MODEL },
    },
    InstructionsLoaded: { file_path: file, memory_type: "Project", load_reason: match },
    UserPromptSubmit: { prompt: "Say hello" },
    UserPromptExpansion: {
      expansion_type: "slash_command",
      command_name: match,
      command_args: "",
      command_source: "projectSettings",
      prompt: `/${match}`,
    },
    PreModelSwitch: model,
    PostModelSwitch: model,
    Elicitation: {
      mcp_server_name: match,
      message: "Go on?",
      mode: "form",
      requested_schema: { type: "object", properties: {} },
    },
    ElicitationResult: { mcp_server_name: match, mode: "form", action: "accept", content: {} },
    PostToolBatch: {
      tool_calls: [{ ...toolFields("PreToolUse", "Bash", {}, scene), tool_response: "hello" }],
    },
    SubagentStop: {
      stop_hook_active: false,
      agent_transcript_path: child(scratch, SAMPLE_TRANSCRIPT),
      ...stopping,
    },
    TaskCreated: task,
    TaskCompleted: task,
    TeammateIdle: { teammate_name: "sample", team_name: "sample" },
    MessageDisplay: {
      turn_id: SAMPLE_SESSION,
      message_id: SAMPLE_SESSION,
      index: 0,
      final: true,
      delta: "Done.",
    },
    Notification: { message: "Claude is waiting for your input", notification_type: match },
    ConfigChange: { source: match, file_path: file },
    CwdChanged: { old_cwd: cwd, new_cwd: scratch },
    DirectoryAdded: { directory: scratch, source: match },
    FileChanged: { file_path: child(scratch, baseName(match)), event: "change" },
    WorktreeCreate: { name: "hookwarden-sample" },
    WorktreeRemove: { worktree_path: child(scratch, "worktree") },
    PreCompact: { trigger: match, custom_instructions: null },
    PostCompact: { trigger: match, compact_summary: "The user said hello." },
    Interrupt: { source: match, reason: "user-cancel" },
    Stop: { stop_hook_active: false, ...stopping },
    StopFailure: { error: match, last_assistant_message: "API Error" },
    SessionEnd: { reason: match },
  };
  return own(fields, event) ?? {};
}

/** A realistic, harmless input for a hook, with the fields of `given` in place of its own. */
export function samplePayload(
  event: NamedEvent,
  match: string,
  given: JsonObject,
  scene: Scene,
): JsonObject {
  const isCall = isToolEvent(event);
  const fields = isCall ? toolFields(event, match, given, scene) : otherFields(event, match, scene);
  const completed = isCall && isObject(given.tool_input) && { tool_input: fields.tool_input };
  return { ...commonFields(event, match, scene), ...fields, ...given, ...completed };
}

/** The Windows client spells a payload's paths as the system does, which trips many a hook. */
export function withBackslashes(payload: JsonObject): JsonObject {
  return JSON.parse(
    JSON.stringify(payload),
    (name, value) =>
      /(path|cwd|directory)$/i.test(name) && driveOf(asText(value) ?? "")
        ? value.replaceAll("/", "\\")
        : value,
  );
}

/** The lines of a transcript in which one prompt was answered. */
export function sampleTranscript(cwd: string): string {
  const line = (role: string, content: unknown) =>
    `${
      JSON.stringify({ type: role, sessionId: SAMPLE_SESSION, cwd, message: { role, content } })
    }\n`;
  return line("user", "Say hello") + line("assistant", [{ type: "text", text: "Done." }]);
}
