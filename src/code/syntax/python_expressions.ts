import type { Phrase } from "./python.ts";
import {
  assignment,
  block,
  branch,
  callOf,
  ITEM,
  literal,
  memberOf,
  named,
  type Node,
  operation,
  type Parameter,
  withValue,
} from "./tree.ts";

const ESCAPES: Readonly<Record<string, string>> = {
  n: "\n",
  t: "\t",
  r: "\r",
  a: "\x07",
  "\n": "",
};

const OPERATORS: Readonly<Record<string, string>> = { "==": "===", "!=": "===", is: "===" };

/** Cuts a row of phrases at each one of a type, and drops the pieces that are empty. */
export function cutAt(parts: readonly Phrase[], type: string): Phrase[][] {
  const pieces: Phrase[][] = [[]];
  for (const part of parts) part.type === type ? pieces.push([]) : pieces.at(-1)?.push(part);
  return pieces.filter(({ length }) => length > 0);
}

/** The comma-separated pieces between a phrase's brackets. */
function piecesIn({ parts }: Phrase): Phrase[][] {
  return cutAt(parts.filter(({ type }) => !/^[[\](){}]$/.test(type)), ",");
}

function unescaped(text: string): string {
  return text.replace(/\\(x\w\w|u\w{4}|U\w{8}|[0-7]{1,3}|[^])/g, (all, escape: string) => {
    const point = /^[xuU]./.test(escape) ? parseInt(escape.slice(1), 16) : parseInt(escape, 8);
    if (point <= 0x10ffff) return String.fromCodePoint(point);
    return ESCAPES[escape] ?? (/["'\\]/.test(escape) ? escape : all);
  });
}

function lowerString({ type, at, text, parts }: Phrase): Node {
  const [opening = "", prefix = "", quote = ""] = /^(\w*)("""|'''|"|')/.exec(text) ?? [];
  const piece = (from: number, to: number) => {
    const raw = text.slice(from, to).replaceAll("\r\n", "\n");
    const plain = type === "String" ? raw : raw.replace(/([{}])\1/g, "$1");
    return literal(at, /r/i.test(prefix) ? plain : unescaped(plain));
  };
  let from = opening.length;
  const filled = parts.filter(({ type }) => type === "FormatReplacement").flatMap((part) => {
    const before = piece(from, part.at - at);
    from = part.at - at + part.text.length;
    const value = lower(part.parts[1]);
    return [before, part.parts.length > 3 ? operation(at, "format", value) : value];
  });
  const last = piece(from, -quote.length);
  return filled.length > 0 ? { kind: "text", at, parts: [...filled, last] } : last;
}

/** Lezer lets `not` take all that follows it, so a chain of `or`, `and` and `not` is regrouped. */
function lowerLogic(phrase: Phrase): Node {
  const flat = (one: Phrase): Phrase[] => isLogic(one) ? one.parts.flatMap(flat) : [one];
  const joined = (operator: "and" | "or", operands: Node[]): Node =>
    operands.reduce((left, right) => ({ kind: "logic", at: left.at, operator, left, right }));
  const negated = ([first, ...rest]: Phrase[]): Node =>
    first?.type === "not" ? operation(first.at, "not", negated(rest)) : lower(first);
  const conjunction = (parts: Phrase[]) => joined("and", cutAt(parts, "and").map(negated));
  return joined("or", cutAt(flat(phrase), "or").map(conjunction));
}

function isLogic({ type, parts: [first, second] }: Phrase): boolean {
  return type === "UnaryExpression"
    ? first?.type === "not"
    : type === "BinaryExpression" && (second?.type === "and" || second?.type === "or");
}

function lowerBinary({ at, parts }: Phrase): Node {
  const words = parts.slice(1, -1).map(({ text }) => text);
  const sign = words.find((word) => word !== "not") ?? "";
  // In `a < b < c` the first comparison is no operand of the second.
  const isChain = parts[1]?.type === "CompareOp" && parts[0]?.parts[1]?.type === "CompareOp";
  const operator = isChain ? "chain" : OPERATORS[sign] ?? sign;
  const plain = operation(at, operator, lower(parts[0]), lower(parts.at(-1)));
  return sign === "!=" || words.includes("not") ? operation(at, "not", plain) : plain;
}

/** Assigns `value` to a name or a member, or takes it apart. `outer` has the `global` names. */
export function bind(target: Node, value: Node, outer?: ReadonlySet<string>): Node {
  if (target.kind === "spread") {
    return bind(target.value, operation(value.at, "rest", value), outer);
  }
  if (target.kind !== "list") {
    const isOwn = target.kind === "name" && !outer?.has(target.name);
    return assignment(target, value, !isOwn ? undefined : outer ? "function" : "block");
  }
  const star = target.items.findIndex(({ kind }) => kind === "spread") >>> 0;
  return withValue(value, (held) =>
    target.items.map((item, index) => {
      const place = index > star ? index - target.items.length : index;
      return bind(item, memberOf(held, place, true), outer);
    }));
}

/** A list that a loop fills, with `made` for each item that passes the clauses. */
function lowerComprehension(at: number, parts: readonly Phrase[], isList: boolean): Node {
  const isClause = ({ type }: Phrase) => type === "for" || type === "if";
  const own = parts.filter(({ type }) => type !== "async");
  const start = own.findIndex(isClause);
  const made = lowerRow(own.slice(0, start).filter(({ type }) => type !== ":"));
  const from = ([keyword, ...rest]: readonly Phrase[], innermost: Node): Node => {
    if (!keyword) return innermost;
    const end = rest.findIndex(isClause) >>> 0;
    const inner = from(rest.slice(end), innermost);
    if (keyword.type === "if") return branch(lower(rest[0]), inner);
    const [targets = [], over = []] = cutAt(rest.slice(0, end), "in");
    const item = bind(lowerRow(targets), named(at, ITEM));
    return { kind: "loop", at, over: lowerRow(over), body: block(at, [item, inner]) };
  };
  return withValue({ kind: "list", at, items: [] }, (list) => [
    from(own.slice(start), callOf(memberOf(list, "append"), made)),
    isList ? list : operation(at, "collection", list),
  ]);
}

function lowerItem(parts: readonly Phrase[]): Node {
  const [first, second] = parts;
  return first?.text === "*"
    ? { kind: "spread", at: first.at, value: lower(second) }
    : lower(first);
}

/** One expression, or several with commas between them, which make a tuple. */
export function lowerRow(parts: readonly Phrase[]): Node {
  const items = cutAt(parts, ",").map(lowerItem);
  const isTuple = items.length > 1 || parts.at(-1)?.type === ",";
  return isTuple || !items[0] ? { kind: "list", at: parts[0]?.at ?? 0, items } : items[0];
}

export function lowerCall(callee: Node, list: Phrase | undefined): Node {
  const { at } = callee;
  if (list?.parts.some(({ type }) => type === "for")) {
    return callOf(callee, lowerComprehension(at, list.parts.slice(1, -1), true));
  }
  const [args, byName]: [Node[], [string, Node][]] = [[], []];
  for (const piece of list ? piecesIn(list) : []) {
    const [first, second, third] = piece;
    if (first?.text === "**") byName.push(["**", lower(second)]);
    else if (second?.text === "=") byName.push([first?.text ?? "", lower(third)]);
    else if (second?.text === ":=") args.push(assignment(lower(first), lower(third), "function"));
    else args.push(lowerItem(piece));
  }
  return { kind: "call", at, callee, args, named: byName };
}

export function parametersIn(list: Phrase | undefined): Parameter[] {
  return (list ? piecesIn(list) : []).flatMap((piece) => {
    const name = piece.find(({ type }) => type === "VariableName")?.text;
    const rest = ({ "*": "list", "**": "named" } as const)[piece[0]?.text ?? ""];
    const fallback = piece.at(-2)?.type === "AssignOp" ? lower(piece.at(-1)) : undefined;
    return name ? { name, rest, fallback } : [];
  });
}

function lowerMember({ at, parts: [object, second, name] }: Phrase): Node {
  if (second?.type !== "Subscript") return memberOf(lower(object), name?.text ?? "");
  const inner = second.parts.slice(1, -1);
  if (inner[0]?.type !== "Slice") return memberOf(lower(object), lowerRow(inner), true);
  const [start, end] = inner[0].text.split(":").map((bound) =>
    /^\s*(-?\d+)?\s*$/.test(bound)
      ? literal(at, bound.trim() ? Number(bound) : undefined)
      : operation(at, "bound")
  );
  return callOf(
    memberOf(lower(object), "slice"),
    start ?? lower(undefined),
    end ?? lower(undefined),
  );
}

export function lower(phrase: Phrase | undefined): Node {
  if (!phrase) return literal(0, undefined);
  if (isLogic(phrase)) return lowerLogic(phrase);
  const { type, at, text, parts } = phrase;
  switch (type) {
    case "VariableName":
      return named(at, text);
    case "None":
      return literal(at, null);
    case "Boolean":
      return literal(at, text === "True");
    case "Number":
      return Number.isNaN(Number(text)) ? operation(at, "number") : literal(at, Number(text));
    case "String":
    case "FormatString":
      return lowerString(phrase);
    case "ContinuedString":
      return { kind: "text", at, parts: parts.map(lower) };
    case "MemberExpression":
      return lowerMember(phrase);
    case "CallExpression":
      return lowerCall(lower(parts[0]), parts[1]);
    case "BinaryExpression":
      return lowerBinary(phrase);
    case "UnaryExpression":
      return operation(at, parts[0]?.text ?? "", lower(parts[1]));
    case "ConditionalExpression":
      return branch(lower(parts[2]), lower(parts[0]), lower(parts[4]));
    case "NamedExpression":
      return assignment(lower(parts[0]), lower(parts[2]), "function");
    case "ParenthesizedExpression":
      return lower(parts[1]);
    case "AwaitExpression":
      return { kind: "await", at, value: lower(parts[1]) };
    case "LambdaExpression": {
      const body: Node = { kind: "jump", at, jump: "return", value: lower(parts.at(-1)) };
      const list = parts.find(({ type }) => type === "ParamList");
      return { kind: "function", at, parameters: parametersIn(list), body };
    }
    case "TupleExpression":
    case "ArrayExpression":
    case "SetExpression":
      return { kind: "list", at, items: piecesIn(phrase).map(lowerItem) };
    case "DictionaryExpression": {
      const entries = piecesIn(phrase).map(([first, second, third]) =>
        first?.text === "**"
          ? [undefined, lower(second)] as const
          : [lower(first), lower(third)] as const
      );
      return { kind: "object", at, entries };
    }
    default:
      return type.endsWith("ComprehensionExpression")
        ? lowerComprehension(at, parts.slice(1, -1), !type.startsWith("Dictionary"))
        : operation(at, type, ...parts.filter(({ type }) => /^[A-Z]/.test(type)).map(lower));
  }
}
