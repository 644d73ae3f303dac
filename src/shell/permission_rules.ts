import { pathsThrough } from "../host/files.ts";
import type { Host } from "../host/host.ts";
import { absolute, driveOf } from "../host/paths.ts";
import { asText, type JsonObject } from "../text/json.ts";
import { appliesTo, parseCondition, takesNoPattern } from "../client/conditions.ts";
import { shapeOfTool } from "../client/protocol/tool_shapes.ts";
import { namesOfTool } from "../client/tools.ts";
import { ruleSubjectsOf } from "./rule_commands.ts";
import { commandFits, pathFits, throughLinks, wildcardFits } from "./rule_patterns.ts";

/** A call of a tool, and where it is made. */
export interface ToolUse {
  tool: string;
  input: JsonObject;
  cwd: string;
  home: string;
  /** The machine whose links count. */
  host?: Host;
}

/** A list in the settings' `permissions`, which the client reads more widely than an `if`. */
export interface RuleList {
  name: "deny" | "ask";
  /** What a leading `/` stands for: the project, or the folder of the user's settings. */
  root: string;
  /** The rules that follow this one in settings of the same scope. */
  later: readonly string[];
}

function pathFieldOf(tool: string): string | undefined {
  return shapeOfTool(tool)?.pathField;
}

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

/** `negations` is given for a rule in a list. */
function pathHolds(
  pattern: string,
  given: unknown,
  { cwd, home, host }: ToolUse,
  root = cwd,
  negations?: readonly string[],
) {
  if (typeof given !== "string" || !inRule(cwd).startsWith("/")) return undefined;
  const namesOf = (path: string) => (host ? pathsThrough(host, path) : [path]).map(inRule);
  const expanded = given.replace(/^~(?=\/)/, () => home);
  const paths = new Set(namesOf(absolute(driveOf(cwd) ? "windows" : "linux", cwd, expanded)));
  const places = { cwd: inRule(cwd), home: inRule(home), root: inRule(root) };
  const linked = negations && !driveOf(cwd) &&
    throughLinks(pattern, places, (path) => namesOf(path).at(-1) ?? path);
  return [...paths].some((path) =>
    [pattern, linked].some((one) => one && pathFits(one, path, places, negations)) ||
    (!negations && pattern.startsWith("*") && wildcardFits(pattern, path))
  );
}

function holdsAsCondition(rule: string, use: ToolUse): boolean | undefined {
  const { tool, input } = use;
  const condition = parseCondition(rule);
  if (!condition || !appliesTo(condition, tool)) return false;
  const pattern = condition.input;
  if (pattern === undefined) return true;
  const pathField = pathFieldOf(tool);
  if (pathField) return pathHolds(pattern, input[pathField], use);
  if (tool === "Bash") return commandHolds(pattern, asText(input.command) ?? "");
  if (tool === "Grep" || tool === "Glob") return wildcardFits(pattern, asText(input.pattern) ?? "");
  return takesNoPattern(tool) ? false : undefined;
}

/** A listed `Edit(…)` covers every tool that writes, and a denied `Read(…)` those too. */
function guardsPath(name: string, pattern: string, use: ToolUse, list: RuleList) {
  const { tool, input } = use;
  const isDenial = list.name === "deny";
  const negations = list.later.filter((rule) => rule.startsWith(`${name}(!`))
    .flatMap((rule) => parseCondition(rule)?.input ?? []);
  const names = (path: unknown) => pathHolds(pattern, path, use, list.root, negations);
  if (tool === "Bash" && isDenial) {
    // Whether a program reads or writes the file that it names is the client's own knowledge.
    const words = ruleSubjectsOf(asText(input.command) ?? "")?.words;
    return words?.every((word) => names(word) === false) ? false : undefined;
  }
  const pathField = pathFieldOf(tool);
  if (!pathField) {
    const isSearch = name === "Read" && (tool === "Grep" || tool === "Glob");
    // A search of a folder may come upon a file that the rule names.
    return isSearch && (names(input.path) || undefined);
  }
  const covers = tool === "Read" ? name === "Read" : name === "Edit" || isDenial;
  return covers && names(input[pathField]);
}

function holdsInList(rule: string, use: ToolUse, list: RuleList): boolean | undefined {
  const { tool, input } = use;
  const { tool: name = rule, input: pattern } = parseCondition(rule) ?? {};
  const isNamed = namesOfTool(tool).some((one) => wildcardFits(name, one)) ||
    (/^mcp__(?!.*__)/.test(name) && tool.startsWith(`${name}__`));
  if (pattern === undefined) return isNamed;
  if (name === "Read" || name === "Edit") return guardsPath(name, pattern, use, list);
  if (!isNamed || pathFieldOf(tool)) return false;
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
  return parseCondition(rule)?.input === undefined || !!pathFieldOf(tool);
}

/** Whether a rule holds for a call, as an `if` or as an entry of `list`. Undefined when that cannot be told. */
export function ruleHolds(rule: string, use: ToolUse, list?: RuleList): boolean | undefined {
  return list ? holdsInList(rule, use, list) : holdsAsCondition(rule, use);
}
