import { actionText } from "../../client/handlers.ts";
import type { Entry } from "../../client/hook_map.ts";
import { projectFile, userFile } from "../../client/session.ts";
import type { Settings, SettingsFile } from "../../inventory/model.ts";
import { MARKER } from "./marker.ts";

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
