import { LIMITS } from "../../host/limits.ts";
import { HOLE, isKnown } from "../facts.ts";
import { isForeignField, readField } from "../library/input.ts";
import { libraryMember } from "../library/library.ts";
import { joinedPath } from "../library/paths.ts";
import type { NodeOf } from "../syntax/tree.ts";
import { callValue } from "./calls.ts";
import { combine, mapChoice } from "./choices.ts";
import { truthOf } from "./conditions.ts";
import { evaluate } from "./evaluate.ts";
import { entryOf, itemsOf, keyName, membersFrom, writeMember } from "./members.ts";
import type { Run } from "./run.ts";
import {
  ABSENT,
  contentsOf,
  derived,
  isNothing,
  NOTHING,
  originsOf,
  plain,
  stringOf,
  textOf,
  UNKNOWN,
  type Value,
} from "./values.ts";

export function concatenated(parts: readonly Value[], separator = ""): Value {
  const text = parts.map(textOf).join(separator).replace(/\ue000{2,}/g, HOLE);
  return plain(text.length > LIMITS.commandChars ? HOLE : text, originsOf(parts, 0));
}

/** Fills a template's places in turn, as `%` and `format` do. */
export function filled(template: Value, places: RegExp, values: readonly Value[]): Value {
  let next = 0;
  const text = textOf(template).replace(places, (place) => {
    if (place.length === 2 && place[0] === place[1]) return place.slice(1);
    const value = values[next++];
    return /^(%[sd]|\{\})$/.test(place) ? textOf(value) : HOLE;
  });
  return concatenated([plain(text, originsOf([template, ...values], 0))]);
}

function isSure(value: Value): boolean {
  if (value.kind === "plain") return isKnown(String(value.value));
  return value.kind === "input"
    ? value.path.length === 0
    : value.kind !== "unknown" && value.kind !== "library";
}

function equal(run: Run, left: Value, right: Value, isStrict: boolean): Value {
  const [other, nothing] = isNothing(left) ? [right, left] : [left, right];
  if (isNothing(nothing)) {
    // What is not known may well be the result of a search, which has failed if it is nothing.
    if (other.kind === "unknown") {
      return derived([other], other.matchesIf === undefined ? undefined : !other.matchesIf);
    }
    const isAlike = isNothing(other) && (run.isPython || !isStrict ||
      (other.kind === "plain" && other.value) === (nothing.kind === "plain" && nothing.value));
    return isSure(other) || textOf(other) !== HOLE ? plain(isAlike) : derived([other]);
  }
  if (left.kind === "unknown" && left.matchesIf && numberOf(right) === 0) {
    return derived([left], false);
  }
  if (!isSure(left) || !isSure(right)) {
    return derived([left, right], stringOf(left) || stringOf(right) ? true : undefined);
  }
  if (left.kind === "plain" && right.kind === "plain") {
    return isStrict || typeof left.value === typeof right.value
      ? plain(left.value === right.value)
      : UNKNOWN;
  }
  // Python compares lists and dictionaries by what they hold.
  return run.isPython && left.kind === "box" && right.kind === "box"
    ? derived([left, right])
    : plain(left === right);
}

/** Whether `whole` has `part`: as a key, an item or a piece of text. */
export function contains(run: Run, whole: Value, part: Value, at: number): Value {
  const name = keyName(part);
  if (
    whole.kind === "input" && name !== undefined && whole.path.length < 2 &&
    /^(tool_input)?$/.test(whole.path.join())
  ) {
    const field = readField(run, whole, name, at);
    return isForeignField(field) ? plain(false) : derived([field]);
  }
  if (whole.kind === "library") return derived([libraryMember(run, whole, name, at), part]);
  if (whole.kind === "box" && !whole.isList && name !== undefined) {
    return mapChoice(
      entryOf(whole, part),
      (one) => one.kind === "unknown" && contentsOf(whole).isOpen ? one : plain(one !== ABSENT),
    );
  }
  if (whole.kind === "box" && whole.isList && !contentsOf(whole).isOpen) {
    const truths = contentsOf(whole).items.map((item) =>
      truthOf(run, equal(run, item, part, true))
    );
    if (truths.includes(true) || !truths.includes(undefined)) return plain(truths.includes(true));
  }
  const text = stringOf(whole);
  const isSettled = text !== undefined && name !== undefined &&
    (isKnown(text) || text.includes(name));
  return isSettled ? plain(text.includes(name)) : derived([whole, part], true);
}

function sum(run: Run, left: Value, right: Value): Value {
  if (stringOf(left) !== undefined || stringOf(right) !== undefined) {
    return concatenated([left, right]);
  }
  if (left.kind !== "box" || !left.isList) return derived([left, right]);
  const [first, second] = [itemsOf(run, left), itemsOf(run, right)];
  run.spend(first.items.length + second.items.length);
  return run.list([...first.items, ...second.items], first.isOpen || second.isOpen);
}

const COMPARISONS: Readonly<Record<string, (a: number, b: number) => boolean>> = {
  "<": (a, b) => a < b,
  ">": (a, b) => a > b,
  "<=": (a, b) => a <= b,
  ">=": (a, b) => a >= b,
};

function numberOf(value: Value): number | undefined {
  return value.kind === "plain" && typeof value.value === "number" ? value.value : undefined;
}

/** A library's decorator is taken to leave a function as it is, but for the few that mark its role. */
function decorated(run: Run, decorator: Value, value: Value, at: number): Value {
  if (decorator.kind === "function") return callValue(run, decorator, { args: [value], at });
  const role = decorator.kind === "library" &&
    /(static|class)method$|property$/.exec(decorator.name)?.[0];
  return role && value.kind === "function" ? { ...value, role } : value;
}

function apply(run: Run, { operator, at }: NodeOf<"operation">, operands: readonly Value[]): Value {
  const [left = UNKNOWN, right = UNKNOWN] = operands;
  const [a, b] = [numberOf(left), numberOf(right)];
  switch (operator) {
    case "not": {
      const truth = truthOf(run, left);
      const matchesIf = left.kind === "unknown" && left.matchesIf !== undefined
        ? !left.matchesIf
        : undefined;
      return truth === undefined ? derived([left], matchesIf) : plain(!truth);
    }
    case "==":
    case "===":
      return equal(run, left, right, operator === "===");
    case "in":
      return contains(run, right, left, at);
    case "+":
      return sum(run, left, right);
    case "-":
      return operands.length === 1 && a !== undefined ? plain(-a) : derived(operands);
    case "/":
      return run.isPython && (stringOf(left) ?? stringOf(right))
        ? joinedPath(run, [left, right])
        : derived(operands);
    case "%": {
      const values = right.kind === "box" && right.isList ? contentsOf(right).items : [right];
      return stringOf(left)
        ? filled(left, /%(\(\w+\))?[-+\d.]*[a-z%]/g, values)
        : derived(operands);
    }
    case "*":
      // A rule of dashes or the like, whose length does not matter.
      return stringOf(left) && b ? left : derived(operands);
    case "|":
      return left.kind === "box" && !left.isList
        ? run.box(membersFrom(run, [[undefined, left], [undefined, right]]))
        : derived(operands);
    case "typeof": {
      const type = left.kind === "plain" && left.value !== HOLE ? typeof left.value : left.kind;
      const isObject = left.kind === "box" || (left.kind === "input" && truthOf(run, left));
      return isObject || /^(string|number|boolean|undefined|function)$/.test(type)
        ? plain(isObject ? "object" : type)
        : derived(operands);
    }
    case "void":
      return NOTHING;
    case "default":
      return left.kind === "box" ? contentsOf(left).members.get("default") ?? left : left;
    case "decorate":
      return decorated(run, left, right, at);
    default: {
      const compare = COMPARISONS[operator];
      return compare && a !== undefined && b !== undefined ? plain(compare(a, b)) : derived(
        operands,
        operator === ">" && b === 0 && left.kind === "unknown" ? left.matchesIf : undefined,
      );
    }
  }
}

export function evaluateOperation(run: Run, node: NodeOf<"operation">): Value {
  const [first] = node.operands;
  if (node.operator === "delete" && first?.kind === "member") {
    writeMember(run, evaluate(run, first.object), evaluate(run, first.key), ABSENT, node.at);
    return UNKNOWN;
  }
  return combine(
    node.operands.map((one) => evaluate(run, one)),
    (operands) => apply(run, node, operands),
  );
}
