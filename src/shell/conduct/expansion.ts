import { forEachChild, type ParameterExpansionPart, type SyntaxNode } from "unbash";
import { HOLE, INPUT, isKnown, type Spot, type VariableRead } from "../../code/facts.ts";
import { bashOnly } from "./dialect.ts";
import { captured } from "./forks.ts";
import { careFor, note, noteFieldNames, originsOf } from "./origins.ts";
import { assign, forgetNames, type Position, type Trace } from "./state.ts";

const ASSIGNS = /[^=!<>]=[^=]|\+\+|--/;

export function noteDialect(trace: Trace, node: SyntaxNode, position: Position): void {
  const what = position.isDash && bashOnly(trace, node, position);
  if (!what) return;
  trace.conduct.flaws.push({ kind: "bash-only", what, code: position.code, offset: node.pos });
}

function read(trace: Trace, name: string, spot: Spot, care: VariableRead["care"]): string {
  const { conduct, shell, carried } = trace;
  const value = shell.variables.get(name);
  if (value === undefined && /^[a-z_]/i.test(name)) {
    const unset = { ...spot, name, care };
    conduct.variables.push(unset);
    note(trace, unset, ...conduct.assigned.has(name) ? [] : ["environment" as const]);
  }
  if (name === "?") note(trace, ...shell.routes.flatMap(({ statusGap }) => statusGap ?? []));
  note(trace, ...carried.get(/^[1-9*]$/.test(name) ? "@" : name) ?? []);
  if (value?.includes(INPUT)) note(trace, "input");
  // Where the value comes from may be out of sight, as when a wrapper passes the event in.
  if (/event|hook_?(type|name)/i.test(name)) note(trace, "event");
  conduct.knowsItsPlace ||= !!spot.code.file && /^(0|BASH_SOURCE|CLAUDE_PLUGIN_\w+)$/.test(name);
  return value ?? HOLE;
}

function parameter(trace: Trace, node: ParameterExpansionPart, position: Position): string {
  const { parameter: name, operation, prefix, index } = node;
  const spot = { code: position.code, offset: node.pos };
  if (operation?.type === "Default") {
    const { operator, operand } = operation;
    const care = /^["']*$/.test(operand.text) ? "empty-default" : "default";
    let value = HOLE;
    const origins = originsOf(trace, () => value = read(trace, name, spot, care));
    if (care === "default") careFor(origins, care);
    const isSet = value !== "" && value !== HOLE && !operator.endsWith("+");
    if (!isSet && operator.endsWith("=")) assign(trace, name, HOLE);
    if (!isSet && operator.endsWith("?")) trace.conduct.hasOtherRoutes = true;
    if (isSet && !prefix) return value;
    const { length } = trace.conduct.variables;
    const fallback = expand(trace, operand, { ...position, isCaught: true });
    for (const one of trace.conduct.variables.slice(length)) one.care = "default";
    return value === "" && operator === ":-" ? fallback : HOLE;
  }
  const value = read(trace, name, spot, position.isTested ? "test" : undefined);
  if (prefix || (index && name !== "BASH_SOURCE")) return HOLE;
  if (!operation) return value;
  const isFolder = operation.type === "Remove" && operation.operator === "%" &&
    operation.operand.text === "/*" && isKnown(value);
  return isFolder ? value.replace(/\/[^/]*$/, "") : HOLE;
}

/** The text that a word stands for, with holes. Substitutions in it are followed. */
export function expand(trace: Trace, node: SyntaxNode, position: Position): string {
  const join = (parts: readonly SyntaxNode[]) =>
    parts.map((part) => expand(trace, part, position)).join("");
  noteDialect(trace, node, position);
  switch (node.type) {
    case "Word": {
      noteFieldNames(trace, node.text, { code: position.code, offset: node.pos });
      const value = node.parts ? join(node.parts) : node.value;
      if (!node.text.startsWith("~")) return value;
      return /^~(\/|$)/.test(node.text)
        ? (trace.shell.variables.get("HOME") ?? HOLE) + value.slice(1)
        : HOLE;
    }
    case "Literal":
    case "SingleQuoted":
      return node.value;
    case "AnsiCQuoted":
      // Only newer builds of dash have it.
      return position.isDash ? HOLE : node.value;
    case "DoubleQuoted":
      return join(node.parts);
    case "HereDocBody":
      noteFieldNames(trace, node.text, { code: position.code, offset: node.pos });
      return node.parts ? join(node.parts) : node.text;
    case "SimpleExpansion": {
      const spot = { code: position.code, offset: node.pos };
      return read(trace, node.text.slice(1), spot, position.isTested ? "test" : undefined);
    }
    case "ParameterExpansion":
      return parameter(trace, node, position);
    case "CommandExpansion":
    case "ProcessSubstitution": {
      const { script } = node;
      if (!script) return HOLE;
      const isInBackticks = position.isInBackticks || node.text.startsWith("`");
      const inner = { ...position, isTested: false, isAsked: true, isInBackticks };
      const text = captured(trace, inner, (within) => trace.visit(script, within));
      return node.type === "CommandExpansion" ? text.trimEnd() : HOLE;
    }
    default:
      forEachChild(node, (member) => void expand(trace, member, position));
      if (node.type === "ArithmeticExpansion" && ASSIGNS.test(node.text)) {
        forgetNames(trace, node.text);
      }
      return HOLE;
  }
}
