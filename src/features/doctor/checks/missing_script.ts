import { isMissing } from "../../../host/files.ts";
import { programFile } from "../../../shell/programs.ts";
import { ownProgram } from "../../../inventory/own_hook.ts";
import { type About, commandCheck } from "../../check.ts";
import {
  type ConductJudge,
  isAfterProbe,
  isInBranch,
  judgeConduct,
  subjectAt,
} from "../conduct_check.ts";
import { commandWith, removal, unsafe } from "../fixes.ts";
import { blockedTarget } from "../targets.ts";

const ABOUT: About = {
  id: "missing-script",
  group: "fails",
  severities: ["error"],
  finds: "A file that does not exist, also behind `sh`, `node`, `python` or `uv run`, or that a " +
    "script starts, sources or requires",
  spares:
    "a script that is guarded by a test or `|| true` or that an earlier step makes, or a command that cannot be " +
    "resolved without running it",
  mends: "unsafe. It changes quotes that keep a variable from expanding, or removes the hook",
};

const missingHelper: ConductJudge = ({ steps }, _hook, { inventory }) => {
  const spot = steps.find((step) =>
    step.file && (step.code.file || step.name === "." || step.name === "source") &&
    !step.isCaught &&
    !step.isPrepared && !isAfterProbe(step) && !isInBranch(step) &&
    isMissing(inventory.session.host, step.file) && !programFile(inventory.session.host, step.file)
  );
  return spot && {
    severity: "error",
    message: `${subjectAt(spot)} loads or starts a file that does not exist.`,
    remedy: "Restore the file, or correct the path.",
    detail: spot.file,
    spot,
  };
};

export const missingScript = commandCheck(
  ABOUT,
  (analysis, hook, examination) => {
    const { analyse, inventory } = examination;
    const target = blockedTarget(analysis, "missing", "not-a-file");
    if (!target) return judgeConduct(hook, examination, missingHelper);
    if (ownProgram(hook, analyse, inventory.session)) return undefined;
    const { value = "", text } = target.word;
    const isUnexpanded = /^~|\$/.test(value);
    const fault = target.obstacle === "missing" ? "does not exist" : "is a folder";
    const unexpanded = analysis.usesShell
      ? 'A variable or ~ in its path is not expanded inside these quotes: write "$NAME"/path.'
      : 'With "args" there is no shell: only ${CLAUDE_…} in braces is expanded, not ~ or $HOME.';
    // A user's hook may name a script that only some projects have.
    const isSameEverywhere = hook.set.isFromProject ||
      !(target.isRelative || text.includes("CLAUDE_PROJECT_DIR"));
    const isGone = target.obstacle === "missing" && !isUnexpanded && analysis.isSimple &&
      isSameEverywhere;
    return {
      severity: "error",
      message: `The ${target.role} that the command starts ${fault}, so the hook fails every time.`,
      remedy: isUnexpanded ? unexpanded : "Restore the file, correct the path, or delete the hook.",
      fix: isUnexpanded && /^'[^'"]*\$[^'"]*'$/.test(text)
        ? unsafe(commandWith(hook, new Map([[text, `"${text.slice(1, -1)}"`]])))
        : isGone
        ? removal(hook)
        : undefined,
      detail: target.path ?? value,
    };
  },
);
