import { AMPLIHACK_BINARY, amplihackHooks, PROJECT_FILE, SCRIPT, USER } from "./sandbox.ts";

export const REMOVED =
  "Removed redundant global amplihack hooks from ~/.claude/settings.json; project-local hooks in .claude/settings.json remain active.";
export const UNREADABLE =
  "⚠️ Global amplihack hooks may exist in ~/.claude/settings.json. Failed to read the file for migration.";
export const FAILED =
  "⚠️ Redundant global amplihack hooks detected in ~/.claude/settings.json. Cleanup failed — please remove them manually.";
export const UNCONFIRMED =
  "⚠️ Redundant global amplihack hooks detected in ~/.claude/settings.json. Automatic cleanup did not remove them — please remove them manually.";

export const BINARY = `@ROOT@/${AMPLIHACK_BINARY}`;
export const STOP = `"${BINARY}" stop`;
export const ALL = { hooks: amplihackHooks() };

/** A machine with amplihack's binary and these two settings files; undefined leaves one out. */
export function machine(global, project, more = {}) {
  const files = {
    [AMPLIHACK_BINARY]: SCRIPT,
    [USER]: global,
    [PROJECT_FILE]: project,
    ...more.files,
  };
  return {
    ...more,
    files: Object.fromEntries(Object.entries(files).filter(([, content]) => content !== undefined)),
    executable: [AMPLIHACK_BINARY, ...more.executable ?? []],
  };
}
