import { quoted } from "../../../shell/quote.ts";
import { commandCheck } from "../check.ts";
import { blockedTarget } from "../targets.ts";

export const notExecutable = commandCheck("not-executable", (analysis) => {
  const target = blockedTarget(analysis, "not-executable");
  return target && {
    severity: "error",
    message: "The script is run directly but has no execute bit, so the hook fails every time.",
    remedy: "Run `chmod +x` on it, or put its interpreter in front of it.",
    fix: target.path && `chmod +x ${quoted(target.path)}`,
  };
});
