import { PROJECT_FILE, sandbox } from "./sandbox.ts";
import { WITH_SHELL } from "./shells.ts";

export const SUITE = "project/.claude/hooks.test.yaml";

export const GUARD = `read -r call; case $call in *"rm -rf"*) echo "No deletes" >&2; exit 2;; esac`;

/** A PreToolUse hook that prints these fields. */
export function answering(specific, fields) {
  const hookSpecificOutput = { hookEventName: "PreToolUse", ...specific };
  return `printf %s '${JSON.stringify({ hookSpecificOutput, ...fields })}'`;
}

/** A trusted project with these settings. Temporary files go where they can be counted. */
export function withProject(settings, files = {}) {
  return sandbox({
    files: {
      [PROJECT_FILE]: settings,
      "home/.claude.json": { projects: { "@ROOT@/project": { hasTrustDialogAccepted: true } } },
      "tmp/.keep": "",
      ...files,
    },
    env: { ...WITH_SHELL, TMPDIR: "@ROOT@/tmp", TMP: "@ROOT@/tmp" },
  });
}
