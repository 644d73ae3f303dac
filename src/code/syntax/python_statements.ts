import type { Phrase } from "./python.ts";
import { bind, cutAt, lower, lowerCall, lowerRow, parametersIn } from "./python_expressions.ts";
import {
  block,
  branch,
  callOf,
  ERROR,
  type Handler,
  ITEM,
  literal,
  memberOf,
  named,
  type Node,
  operation,
  withValue,
} from "./tree.ts";

/** The names that a function has declared `global` or `nonlocal` so far. */
type Outer = Set<string>;

interface Clause {
  keyword: string;
  head: Phrase[];
  body: Node;
}

export function lowerBody(body: Phrase | undefined, outer: Outer): Node {
  const statements = body?.parts.filter(({ type }) => /^[A-Z]/.test(type)) ?? [];
  return block(body?.at ?? 0, statements.map((one) => lowerStatement(one, outer)));
}

/** The parts of a statement such as `if`, each from its keyword to the end of its body. */
function clausesOf({ parts }: Phrase, outer: Outer): Clause[] {
  const clauses: Clause[] = [];
  let head: Phrase[] = [];
  for (const part of parts) {
    if (part.type === "Body") {
      clauses.push({
        keyword: head[0]?.type ?? "",
        head: head.slice(1),
        body: lowerBody(part, outer),
      });
      head = [];
    } else if (part.type !== "async") head.push(part);
  }
  return clauses;
}

function importOf(at: number, module: string, member?: string): Node {
  return { kind: "import", at, module: literal(at, module), member };
}

function lowerImport({ at, parts }: Phrase, outer: Outer): Node {
  const spelled = (row: readonly Phrase[]) => row.map(({ text }) => text).join("");
  const keyword = parts.findIndex(({ type }) => type === "import");
  const from = spelled(parts.slice(1, keyword));
  const listed = parts.slice(keyword + 1).filter(({ type }) => type !== "(" && type !== ")");
  return block(
    at,
    cutAt(listed, ",").flatMap((piece) => {
      const [name = "", alias] = cutAt(piece, "as").map(spelled);
      const value = from ? importOf(at, from, name) : importOf(at, name);
      const [top = name] = name.split(".");
      if (name === "*") return value;
      return alias || top === name
        ? bind(named(at, alias ?? name), value, outer)
        : [value, bind(named(at, top), importOf(at, top), outer)];
    }),
  );
}

function lowerAssignment({ at, parts }: Phrase, outer: Outer): Node {
  const rows = cutAt(parts.filter(({ type }) => type !== "TypeDef"), "AssignOp").map(lowerRow);
  const [value, [target, ...others]] = [rows.pop(), rows];
  if (!value || !target) return literal(at, undefined);
  return others.length === 0
    ? bind(target, value, outer)
    : withValue(value, (held) => rows.map((one) => bind(one, held, outer)));
}

function lowerHandler({ head, body }: Clause, outer: Outer): Handler {
  const [[types] = [], [name] = []] = cutAt(head.filter(({ text }) => text !== "*"), "as");
  return {
    types: types?.text.match(/\w+(?![\w.])/g) ?? [],
    body: name ? block(body.at, [bind(lower(name), named(name.at, ERROR), outer), body]) : body,
  };
}

function lowerRaise({ at, parts: [, raised] }: Phrase): Node {
  const value = raised ? lower(raised) : named(at, ERROR);
  const thrown = value.kind === "call" ? value.callee : value;
  return thrown.kind === "name" && thrown.name === "SystemExit"
    ? callOf(memberOf(importOf(at, "sys"), "exit"), ...value.kind === "call" ? value.args : [])
    : { kind: "jump", at, jump: "throw", value };
}

/** The test that a `case` makes. Only plain values are told apart. */
function patternTest({ type, at, parts }: Phrase, subject: Node, outer: Outer): Node {
  if (type === "LiteralPattern" && parts.length === 1) {
    return operation(at, "===", subject, lower(parts[0]));
  }
  if (type === "CapturePattern") {
    return block(at, [bind(lower(parts[0]), subject, outer), literal(at, true)]);
  }
  if (type !== "OrPattern") return operation(at, "pattern", subject);
  return parts.filter(({ type }) => type !== "LogicOp").map((one) =>
    patternTest(one, subject, outer)
  )
    .reduce(
      (left, right) => ({ kind: "logic", at, operator: "or", left, right }),
      literal(at, false),
    );
}

function lowerMatch({ at, parts }: Phrase, outer: Outer): Node {
  const cases = parts.at(-1)?.parts.filter(({ type }) => type === "MatchClause") ?? [];
  return withValue(lower(parts[1]), (subject) => [
    cases.flatMap((one) => clausesOf(one, outer)).reduceRight((rest, { head, body }) => {
      const [pattern] = head;
      const isPlain = pattern && head.length === 1;
      const test = isPlain
        ? patternTest(pattern, subject, outer)
        : operation(at, "pattern", subject);
      return branch(test, body, rest);
    }, literal(at, undefined)),
  ]);
}

/** A function or class, with no name yet. */
function definitionOf({ type, at, text, parts }: Phrase): Node {
  const part = (type: string) => parts.find((one) => one.type === type);
  const body = lowerBody(part("Body"), new Set());
  if (type === "FunctionDefinition") {
    const whole = /^\s*yield\b/m.test(text) ? operation(at, "generator", body) : body;
    return { kind: "function", at, parameters: parametersIn(part("ParamList")), body: whole };
  }
  const fields =
    part("Body")?.parts.flatMap(({ parts: [name, annotation] }) =>
      name && annotation?.type === "TypeDef" ? name.text : []
    ) ?? [];
  const base = part("ArgList")?.parts.find(({ type }) => /^[A-Z]/.test(type));
  const name = part("VariableName")?.text ?? "";
  return { kind: "class", at, name, base: base && lower(base), body, fields };
}

function lowerDefinition(definition: Phrase, decorators: readonly Phrase[], outer: Outer): Node {
  const value = decorators.reduceRight((inner, { at, parts }) => {
    const [first = "", ...rest] = parts.flatMap(({ type, text }) =>
      type === "VariableName" ? text : []
    );
    const callee = rest.reduce((object, key) => memberOf(object, key), named(at, first));
    const list = parts.find(({ type }) => type === "ArgList");
    return operation(at, "decorate", list ? lowerCall(callee, list) : callee, inner);
  }, definitionOf(definition));
  return bind(lower(definition.parts.find(({ type }) => type === "VariableName")), value, outer);
}

function lowerCompound(phrase: Phrase, outer: Outer): Node {
  const { type, at } = phrase;
  const clauses = clausesOf(phrase, outer);
  const bodyOf = (keyword: string) => clauses.find((one) => one.keyword === keyword)?.body;
  const { head = [], body = literal(at, undefined) } = clauses[0] ?? {};
  switch (type) {
    case "IfStatement":
      return clauses.reduceRight(
        (rest, { keyword, head, body }) =>
          keyword === "else" ? body : branch(lower(head[0]), body, rest),
        literal(at, undefined),
      );
    case "TryStatement": {
      const handlers = clauses.filter(({ keyword }) => keyword === "except")
        .map((clause) => lowerHandler(clause, outer));
      return { kind: "try", at, body, handlers, else: bodyOf("else"), finally: bodyOf("finally") };
    }
    case "WithStatement": {
      const items = cutAt(head.filter(({ type }) => type !== "(" && type !== ")"), ",")
        .map(([value, , name]) => name ? bind(lower(name), lower(value), outer) : lower(value));
      return block(at, [...items, body]);
    }
    default: {
      const [targets = [], over = []] = cutAt(head, "in");
      const item = () => bind(lowerRow(targets), named(at, ITEM), outer);
      const loop: Node = type === "WhileStatement"
        ? { kind: "loop", at, test: lower(head[0]), body }
        : { kind: "loop", at, over: lowerRow(over), body: block(at, [item(), body]) };
      const afterwards = bodyOf("else");
      return afterwards ? block(at, [loop, branch(operation(at, "unbroken"), afterwards)]) : loop;
    }
  }
}

function lowerStatement(phrase: Phrase, outer: Outer): Node {
  const { type, at, parts } = phrase;
  switch (type) {
    case "ExpressionStatement":
      return lowerRow(parts);
    case "StatementGroup":
      return lowerBody(phrase, outer);
    case "AssignStatement":
      return lowerAssignment(phrase, outer);
    case "UpdateStatement": {
      const [target, sign] = [lower(parts[0]), parts[1]?.text.slice(0, -1) ?? ""];
      return bind(target, operation(at, sign, target, lowerRow(parts.slice(2))), outer);
    }
    case "DeleteStatement":
      return operation(at, "delete", lowerRow(parts.slice(1)));
    case "ReturnStatement":
      return { kind: "jump", at, jump: "return", value: parts[1] && lowerRow(parts.slice(1)) };
    case "RaiseStatement":
      return lowerRaise(phrase);
    case "BreakStatement":
      return { kind: "jump", at, jump: "break" };
    case "ContinueStatement":
      return { kind: "jump", at, jump: "continue" };
    case "AssertStatement":
      return branch(operation(at, "not", lower(parts[1])), { kind: "jump", at, jump: "throw" });
    case "ImportStatement":
      return lowerImport(phrase, outer);
    case "ScopeStatement":
      for (const { text } of parts.slice(1)) outer.add(text);
      return literal(at, undefined);
    case "FunctionDefinition":
    case "ClassDefinition":
      return lowerDefinition(phrase, [], outer);
    case "DecoratedStatement":
      return lowerDefinition(parts.at(-1) ?? phrase, parts.slice(0, -1), outer);
    case "MatchStatement":
      return lowerMatch(phrase, outer);
    case "IfStatement":
    case "TryStatement":
    case "WithStatement":
    case "WhileStatement":
    case "ForStatement":
      return lowerCompound(phrase, outer);
    default:
      return lower(phrase);
  }
}
