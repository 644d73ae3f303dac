import { isToolEvent, type NamedEvent } from "./events.ts";
import { isServerName, type Matcher, matches } from "./matchers.ts";
import { miscasedTool, namesOfTool } from "./tools.ts";

/** A tool name that never occurs. As a handler's `if`, it is the switch that the client lacks. */
export const OFF_RULE = "HookwardenOff";

/** One permission rule: a tool, and perhaps a pattern for its input. */
export interface Condition {
  tool: string;
  input?: string;
}

export function parseCondition(rule: string): Condition | undefined {
  const [, tool, input] = /^([\w-]+)(?:\((.*)\))?$/s.exec(rule) ?? [];
  if (!tool) return undefined;
  return input && input !== "*" ? { tool, input } : { tool };
}

export function isSwitchedOff(rule: unknown): boolean {
  return typeof rule === "string" && parseCondition(rule)?.tool === OFF_RULE;
}

/** The `if` that a handler has when it is switched on. */
export function earlierRule(rule: unknown): unknown {
  if (typeof rule !== "string" || !isSwitchedOff(rule)) return rule;
  return rule === OFF_RULE ? undefined : rule.slice(OFF_RULE.length + 1, -1);
}

/** Whether an `if` for this tool never holds once it has a pattern. */
export function takesNoPattern(tool: string): boolean {
  return /^(WebFetch|WebSearch|Agent|Task|Skill|mcp__.*)$/.test(tool);
}

/** Why a non-empty `if` can never hold, if so. The words quote nothing from the file. */
export function deadCondition(
  event: NamedEvent,
  matcher: Matcher,
  rule: string,
): string | undefined {
  if (!isToolEvent(event)) return `"if" works on tool events only, not on ${event}`;
  const condition = parseCondition(rule);
  if (!condition) return '"if" is not one permission rule';
  if (miscasedTool(condition.tool)) return 'the tool name in "if" is case-sensitive';
  if (isServerName(condition.tool)) return '"if" names an MCP server, not one of its tools';
  if (condition.input !== undefined && takesNoPattern(condition.tool)) {
    const tool = condition.tool.startsWith("mcp__") ? "an MCP tool" : condition.tool;
    return `an "if" with a pattern never holds for ${tool}`;
  }
  return matches(event, matcher, condition.tool) === false
    ? '"if" names a tool that the matcher leaves out'
    : undefined;
}

export function appliesTo(condition: Condition, tool: string): boolean {
  return namesOfTool(tool).includes(condition.tool);
}

/** Whether the rule `wide` is sure to hold wherever `narrow` does. "" is no rule. */
export function conditionCovers(wide: string, narrow: string): boolean {
  if (wide === "" || wide === narrow) return true;
  const [outer, inner] = [parseCondition(wide), parseCondition(narrow)];
  return !!outer && !!inner && outer.input === undefined && appliesTo(outer, inner.tool);
}
