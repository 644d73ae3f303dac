import { actionText } from "../client/handlers.ts";
import type { Entry } from "../client/hook_map.ts";
import { canonical } from "../client/json.ts";
import { projectFile, userFile } from "../client/session.ts";
import type { Start } from "../shell/analysis.ts";
import { nameOf } from "../shell/launch.ts";
import type { Settings, SettingsFile } from "../inventory/model.ts";
import { MARKER } from "./marker.ts";

/** Each row is one hook: its subcommand of `amplihack-hooks`, the aliases, and its script. */
const HOOKS: readonly (readonly string[])[] = [
  ["session-start", "session_start.py"],
  ["stop", "agentStop", "stop.py"],
  ["pre-tool-use", "pre_tool_use.py"],
  ["post-tool-use", "post_tool_use.py"],
  ["workflow-classification-reminder", "workflow_classification_reminder.py"],
  ["user-prompt-submit", "user-prompt", "user_prompt_submit.py"],
  ["pre-compact", "pre_compact.py"],
  ["session-stop-event", "session-end", "session-stop", "sessionEnd", "session_stop.py"],
];

const SCRIPT_PATH = /tools[\\/]+amplihack[\\/]+hooks[\\/]+[^\\/]+$/;

export function isAmplihackHook({ handler }: Pick<Entry, "handler">): boolean {
  return typeof handler.command === "string" && MARKER.test(actionText(handler));
}

/** The global or the project file with amplihack's entries alone, whether or not it would load. */
export function amplihackFiles(
  { files, session }: Settings,
  scope: "user" | "project",
): SettingsFile[] {
  const path = scope === "user" ? userFile(session) : projectFile(session.cwd);
  return files.filter((file) => file.scope === scope && file.document.file === path).map((
    file,
  ) => ({
    ...file,
    entries: file.entries.filter((entry) => entry.group && isAmplihackHook(entry)),
  }));
}

/** Equal for two starts of the same amplihack hook with the same arguments, however it is spelled. */
export function amplihackIdentity({ program, script, args }: Start): string | undefined {
  const isBinary = !script && nameOf(program) === "amplihack-hooks";
  const file = script ?? program;
  if (!isBinary && !SCRIPT_PATH.test(file.text.replace(/["']/g, ""))) return undefined;
  const words = args.map(({ value, text }) => value ?? text);
  const [name, ...rest] = isBinary ? words : [nameOf(file), ...words];
  return name && canonical([HOOKS.find((names) => names.includes(name))?.[0] ?? name, rest]);
}
