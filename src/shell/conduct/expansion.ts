import { forEachChild, type ParameterExpansionPart, type SyntaxNode } from "unbash";
import { bashOnly } from "./dialect.ts";
import { HOLE, isKnown, type Spot, type VariableRead } from "./model.ts";
import { assign, captured, forgetNames, type Position, type Trace } from "./state.ts";

const ASSIGNS = /[^=!<>]=[^=]|\+\+|--/;

export function noteDialect(trace: Trace, node: SyntaxNode, position: Position): void {
  const what = position.isDash && bashOnly(trace.context.host, node, position);
  if (!what) return;
  trace.conduct.flaws.push({ kind: "bash-only", what, code: position.code, offset: node.pos });
}

function read(trace: Trace, name: string, spot: Spot, care: VariableRead["care"]): string {
  const value = trace.shell.variables.get(name);
  if (value === undefined && /^[a-z_]/i.test(name)) {
    trace.conduct.variables.push({ ...spot, name, care });
  }
  return value ?? HOLE;
}

function parameter(trace: Trace, node: ParameterExpansionPart, position: Position): string {
  const { parameter: name, operation, prefix, index } = node;
  const spot = { code: position.code, offset: node.pos };
  if (operation?.type === "Default") {
    const { operator, operand } = operation;
    const value = read(
      trace,
      name,
      spot,
      /^["']*$/.test(operand.text) ? "empty-default" : "default",
    );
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
      const value = node.parts ? join(node.parts) : node.value;
      if (!node.text.startsWith("~")) return value;
      return /^~(\/|$)/.test(node.text)
        ? (trace.shell.variables.get("HOME") ?? HOLE) + value.slice(1)
        : HOLE;
    }
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return node.value;
    case "DoubleQuoted":
      return join(node.parts);
    case "HereDocBody":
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
      const inner = { ...position, isTested: false };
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
