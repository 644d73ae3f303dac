import { matches, parseMatcher } from "../../../client/matchers.ts";
import { ruleOf } from "../../../client/handlers.ts";
import type { About } from "../../check.ts";
import { conductCheck } from "../conduct_check.ts";
import { wideAnswer } from "../endings.ts";

const ABOUT: About = {
  id: "allows-everything",
  group: "misbehaves",
  severities: ["warning"],
  finds: "An `allow` for every command or edit, or for all that a guard does not refuse, which " +
    "ends the permission prompts",
  spares: "an `allow` for calls that the hook, its `if` or a setting picks out, and tools that " +
    "neither run nor change anything",
};

const POWERFUL_TOOLS = ["Bash", "PowerShell", "Write", "Edit"];

export const allowsEverything = conductCheck(ABOUT, (conduct, hook) => {
  const { event, handler, matcher } = hook;
  if ((event !== "PreToolUse" && event !== "PermissionRequest") || ruleOf(handler)) {
    return undefined;
  }
  const parsed = parseMatcher(event, matcher);
  const spot = POWERFUL_TOOLS.some((tool) => matches(event, parsed, tool)) &&
    wideAnswer(conduct, hook, ({ allows }) => allows);
  return spot && {
    severity: "warning",
    message:
      "It allows every call that it does not refuse, so those run with no permission prompt.",
    remedy: "To leave a call to the usual permissions, print no decision and exit 0. " +
      "`updatedInput` needs none.",
    spot,
  };
});
