/** amplihack's own wording, which its users and their scripts know. */
export const NOTICES = {
  removed: "Removed redundant global amplihack hooks from ~/.claude/settings.json; " +
    "project-local hooks in .claude/settings.json remain active.",
  unreadable: "⚠️ Global amplihack hooks may exist in ~/.claude/settings.json. " +
    "Failed to read the file for migration.",
  failed: "⚠️ Redundant global amplihack hooks detected in ~/.claude/settings.json. " +
    "Cleanup failed — please remove them manually.",
  unconfirmed: "⚠️ Redundant global amplihack hooks detected in ~/.claude/settings.json. " +
    "Automatic cleanup did not remove them — please remove them manually.",
  notAnObject: "WARN  Global settings.json was not a JSON object; left unchanged",
} as const;
