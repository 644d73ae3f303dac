import type { JsonObject } from "../text/json.ts";
import { appliesTo, parseCondition } from "../client/conditions.ts";

/** A call of a tool, and where it is made. */
export interface ToolUse {
  tool: string;
  input: JsonObject;
  cwd: string;
  home: string;
}

/** Whether a rule, as in an `if` or a `deny` list, holds for a call. Undefined when that cannot be told. */
export function ruleHolds(rule: string, { tool }: ToolUse): boolean | undefined {
  const condition = parseCondition(rule);
  if (!condition || !appliesTo(condition, tool)) return false;
  return condition.input === undefined || undefined;
}
