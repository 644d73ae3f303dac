import { absolute, driveOf } from "../host/paths.ts";
import { asText, type JsonObject, own } from "../text/json.ts";
import { appliesTo, parseCondition, takesNoPattern } from "../client/conditions.ts";
import { namesOfTool } from "../client/tools.ts";
import { ruleSubjectsOf } from "./rule_commands.ts";
import { commandFits, pathFits, wildcardFits } from "./rule_patterns.ts";

/** A call of a tool, and where it is made. */
export interface ToolUse {
  tool: string;
  input: JsonObject;
  cwd: string;
  home: string;
}

/** A list in the settings' `permissions`, which the client reads more widely than an `if`. */
export interface RuleList {
  name: "deny" | "ask";
  /** What a leading `/` stands for: the project, or the folder of the user's settings. */
  root: string;
}

const PATH_FIELDS: Readonly<Record<string, string>> = {
  Read: "file_path",
  Edit: "file_path",
  Write: "file_path",
  NotebookEdit: "notebook_path",
};

/** A pattern that asks only which program runs. */
const PROGRAM_PATTERN = /^[\w./=-]+[ :]\*$/;

function commandHolds(pattern: string, text: string, list?: RuleList): boolean | undefined {
  if (list?.name === "deny" && !pattern.includes("*") && commandFits(pattern, text)) return true;
  const subjects = ruleSubjectsOf(text);
  if (!subjects) return undefined;
  if (subjects.commands.some((command) => commandFits(pattern, command))) return true;
  if (subjects.clarity === "unrecorded") return undefined;
  if (list || subjects.clarity === "clear") return false;
  // The client would sooner run a hook for nothing than miss a command.
  return subjects.clarity === "opaque" || !PROGRAM_PATTERN.test(pattern);
}

/** Rules spell `C:/a` as `/c/a`. */
function inRule(path: string): string {
  return driveOf(path) ? `/${path.charAt(0).toLowerCase()}${path.slice(2)}` : path;
}

function pathHolds(pattern: string, given: unknown, { cwd, home }: ToolUse, list?: RuleList) {
  if (typeof given !== "string" || !inRule(cwd).startsWith("/")) return undefined;
  const expanded = given.replace(/^~(?=\/)/, () => home);
  const path = inRule(absolute(driveOf(cwd) ? "windows" : "linux", cwd, expanded));
  const places = { cwd: inRule(cwd), home: inRule(home), root: inRule(list?.root ?? cwd) };
  return pathFits(pattern, path, places, !!list) ||
    (!list && pattern.startsWith("*") && wildcardFits(pattern, path));
}

function holdsAsCondition(rule: string, use: ToolUse): boolean | undefined {
  const { tool, input } = use;
  const condition = parseCondition(rule);
  if (!condition || !appliesTo(condition, tool)) return false;
  const pattern = condition.input;
  if (pattern === undefined) return true;
  const pathField = own(PATH_FIELDS, tool);
  if (pathField) return pathHolds(pattern, input[pathField], use);
  if (tool === "Bash") return commandHolds(pattern, asText(input.command) ?? "");
  if (tool === "Grep" || tool === "Glob") return wildcardFits(pattern, asText(input.pattern) ?? "");
  return takesNoPattern(tool) ? false : undefined;
}

/** A listed `Edit(…)` covers every tool that writes, and a denied `Read(…)` those too. */
function guardsPath(name: string, pattern: string, use: ToolUse, list: RuleList) {
  const { tool, input } = use;
  const isDenial = list.name === "deny";
  if (tool === "Bash" && isDenial) {
    // Whether a program reads or writes the file that it names is the client's own knowledge.
    const words = ruleSubjectsOf(asText(input.command) ?? "")?.words;
    return words?.every((word) => pathHolds(pattern, word, use, list) === false)
      ? false
      : undefined;
  }
  const pathField = own(PATH_FIELDS, tool);
  if (!pathField) {
    const isSearch = name === "Read" && (tool === "Grep" || tool === "Glob");
    // A search of a folder may come upon a file that the rule names.
    return isSearch && (pathHolds(pattern, input.path, use, list) || undefined);
  }
  const covers = tool === "Read" ? name === "Read" : name === "Edit" || isDenial;
  return covers && pathHolds(pattern, input[pathField], use, list);
}

function holdsInList(rule: string, use: ToolUse, list: RuleList): boolean | undefined {
  const { tool, input } = use;
  const { tool: name = rule, input: pattern } = parseCondition(rule) ?? {};
  const isNamed = namesOfTool(tool).some((one) => wildcardFits(name, one)) ||
    (/^mcp__(?!.*__)/.test(name) && tool.startsWith(`${name}__`));
  if (pattern === undefined) return isNamed;
  if (name === "Read" || name === "Edit") return guardsPath(name, pattern, use, list);
  if (!isNamed || own(PATH_FIELDS, tool)) return false;
  const [, field = "", value = ""] = /^(\w+):(.*)$/s.exec(pattern) ?? [];
  if (field !== "command" && Object.hasOwn(input, field)) {
    return wildcardFits(value, String(input[field]));
  }
  if (tool === "Bash") return commandHolds(pattern, asText(input.command) ?? "", list);
  if (tool === "Skill") return pattern.replace(/[ :]\*$/, "") === input.skill || undefined;
  return undefined;
}

/** Whether the client judges this deny rule ahead of PreToolUse: one for a whole tool, or a file. */
export function precedesHooks(rule: string, tool: string): boolean {
  return parseCondition(rule)?.input === undefined || !!own(PATH_FIELDS, tool);
}

/** Whether a rule holds for a call, as an `if` or as an entry of `list`. Undefined when that cannot be told. */
export function ruleHolds(rule: string, use: ToolUse, list?: RuleList): boolean | undefined {
  return list ? holdsInList(rule, use, list) : holdsAsCondition(rule, use);
}
