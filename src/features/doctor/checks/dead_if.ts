import { deadCondition, isSwitchedOff, parseCondition } from "../../../client/conditions.ts";
import { EVENTS, isToolEvent } from "../../../client/events.ts";
import { ruleOf } from "../../../client/handlers.ts";
import { parseMatcher } from "../../../client/matchers.ts";
import { miscasedTool } from "../../../client/tools.ts";
import { capitalised } from "../../../text/words.ts";
import { type About, fieldPlace, hookCheck } from "../../check.ts";
import { onHandler, unsafe } from "../fixes.ts";

const ABOUT: About = {
  id: "dead-if",
  group: "never-fires",
  severities: ["warning", "error"],
  finds: "An `if` that never holds, as on an event with no tool; an error on " + "`WorktreeCreate`",
  mends: "unsafe. It corrects the tool's case",
};

export const deadIf = hookCheck(ABOUT, (hook) => {
  const { event } = hook;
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
    };
  }
  const tool = parseCondition(rule)?.tool ?? "";
  const meant = miscasedTool(tool);
  return {
    severity: "warning",
    message: `${capitalised(cause)}, so the hook never fires.`,
    remedy: "Give one rule, as in Tool(pattern), for a tool that the matcher lets through.",
    at,
    fix: meant ? unsafe(onHandler(hook, { if: meant + rule.slice(tool.length) })) : undefined,
  };
});
