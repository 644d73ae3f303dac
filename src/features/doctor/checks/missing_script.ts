import { ownProgram } from "../../../inventory/own_hook.ts";
import { commandCheck } from "../../check.ts";
import { commandWith } from "../corrections.ts";
import { blockedTarget } from "../targets.ts";

export const missingScript = commandCheck(
  "missing-script",
  (analysis, hook, { analyse, inventory }) => {
    const target = blockedTarget(analysis, "missing", "not-a-file");
    if (!target || ownProgram(hook, analyse, inventory.session)) return undefined;
    const { value = "", text } = target.word;
    const isUnexpanded = /^~|\$/.test(value);
    const fault = target.obstacle === "missing" ? "does not exist" : "is a folder";
    const unexpanded = analysis.usesShell
      ? 'A variable or ~ in its path is not expanded inside these quotes: write "$NAME"/path.'
      : 'With "args" there is no shell: only ${CLAUDE_…} in braces is expanded, not ~ or $HOME.';
    return {
      severity: "error",
      message: `The ${target.role} that the command starts ${fault}, so the hook fails every time.`,
      remedy: isUnexpanded ? unexpanded : "Restore the file, correct the path, or delete the hook.",
      fix: isUnexpanded && /^'[^'"]*\$[^'"]*'$/.test(text)
        ? commandWith(hook, new Map([[text, `"${text.slice(1, -1)}"`]]))
        : undefined,
    };
  },
);
