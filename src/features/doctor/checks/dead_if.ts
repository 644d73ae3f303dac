import { deadCondition, isSwitchedOff, parseCondition } from "../../../client/conditions.ts";
import { EVENTS, isToolEvent } from "../../../client/events.ts";
import { ruleOf } from "../../../client/handlers.ts";
import { parseMatcher } from "../../../client/matchers.ts";
import { miscasedTool } from "../../../client/tools.ts";
import { capitalised } from "../../../text/words.ts";
import { fieldPlace, hookCheck } from "../../check.ts";
import { fieldText } from "../corrections.ts";

export const deadIf = hookCheck("dead-if", (hook) => {
  const { event, handler: { if: _, ...withoutIf } } = hook;
  const rule = ruleOf(hook.handler);
  const cause = rule && !isSwitchedOff(rule) && EVENTS.has(event) &&
    deadCondition(event, parseMatcher(event, hook.matcher), rule);
  if (!cause) return undefined;
  const at = fieldPlace(hook, "if");
  if (!isToolEvent(event)) {
    const breaksWorktrees = event === "WorktreeCreate";
    return {
      severity: breaksWorktrees ? "error" : "warning",
      message: `${cause}, so the hook never fires` +
        (breaksWorktrees ? " and `claude --worktree` fails." : "."),
      remedy: 'Delete "if", and make the test inside the command.',
      at,
      fix: JSON.stringify(withoutIf),
    };
  }
  const tool = parseCondition(rule)?.tool ?? "";
  const meant = miscasedTool(tool);
  return {
    severity: "warning",
    message: `${capitalised(cause)}, so the hook never fires.`,
    remedy: "Give one rule, as in Tool(pattern), for a tool that the matcher lets through.",
    at,
    fix: meant && fieldText("if", meant + rule.slice(tool.length)),
  };
});
