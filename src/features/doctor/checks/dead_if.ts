import { capitalised } from "../../../text/words.ts";
import {
  deadCondition,
  isSwitchedOff,
  parseCondition,
  takesNoPattern,
} from "../../../client/conditions.ts";
import { EVENTS, isToolEvent } from "../../../client/events.ts";
import { ruleOf } from "../../../client/handlers.ts";
import { parseMatcher } from "../../../client/matchers.ts";
import { miscasedTool } from "../../../client/tools.ts";
import { type About, fieldPlace, hookCheck } from "../../check.ts";
import { onHandler, unsafe } from "../fixes.ts";

const ABOUT: About = {
  id: "dead-if",
  group: "never-fires",
  severities: ["warning", "error"],
  finds: "An `if` that never holds, as on an event with no tool, or with a pattern for " +
    "`WebFetch`, `WebSearch`, `Agent`, `Skill` or an MCP tool; an error on `WorktreeCreate`",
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
  const { tool = "", input } = parseCondition(rule) ?? {};
  const meant = miscasedTool(tool) ?? tool;
  const mended = meant + rule.slice(tool.length);
  const isMended = !deadCondition(event, parseMatcher(event, hook.matcher), mended);
  return {
    severity: "warning",
    message: `${capitalised(cause)}, so the hook never fires.`,
    remedy: input !== undefined && takesNoPattern(meant)
      ? "Name the tool alone, and test its input inside the command."
      : "Give one rule, as in Tool(pattern), for a tool that the matcher lets through.",
    at,
    fix: isMended ? unsafe(onHandler(hook, { if: mended })) : undefined,
  };
});
