/** `[ ]` and `[[ ]]`, and the two sides of any command that is used as a test. */

import type { TestExpression } from "unbash";
import { HOLE, isKnown } from "../../code/facts.ts";
import { expand } from "./expansion.ts";
import { noteFile } from "./files.ts";
import { isSearch, noteMissingArgument } from "./missing_argument.ts";
import { careFor, note, originsOf, topicsAmong } from "./origins.ts";
import {
  mayFail,
  type Origin,
  type Position,
  setStatus,
  type ShellGuard,
  spotOf,
  type Success,
  type Trace,
} from "./state.ts";

const OPPOSITES: Readonly<Record<Success, Success>> = {
  match: "mismatch",
  mismatch: "match",
  present: "absent",
  absent: "present",
  chore: "failure",
  failure: "chore",
  work: "test",
  test: "test",
};

export function negated(success: Success): Success {
  return OPPOSITES[success];
}

/** What the success of `a && b` or `a || b` means. */
export function combined(a: Success, operator: string | undefined, b: Success): Success {
  const decisive = operator === "&&" ? "match" : "mismatch";
  if (a === decisive || b === decisive) return decisive;
  const isWork = (one: Success) => one === "work" || one === "chore";
  if (operator === "&&" && isWork(a) && isWork(b)) return a === b ? a : "work";
  return a === b && !isWork(a) ? a : "test";
}

/** The guard of the side on which a test has passed, or of the other. */
export function guardOf(origins: readonly Origin[], success: Success, passed: boolean): ShellGuard {
  const side = passed ? success : negated(success);
  // A field of the input is mostly there, while a variable is mostly not.
  const isUsual = side === "present" && !origins.includes("environment");
  return {
    topics: [...topicsAmong(origins), ...side === "failure" ? ["failure" as const] : []],
    isEnclosing: true,
    isMatch: side === "match",
    isWide: side === "mismatch" || isUsual || side === "chore",
    isSuccess: passed && (side === "work" || side === "chore"),
  };
}

/** Notes the outcome of a test. */
export function endTest(trace: Trace, { isTested }: Position, status: number | undefined): void {
  if (!isTested && status !== 0) mayFail(trace);
  setStatus(trace, status);
}

/** A comparison with one of these asks whether there is a value, or how a command ended. */
export function isSoughtText(text: string): boolean {
  return !/^(null|true|false|\d*)$/.test(text);
}

function presence(operator: string | undefined): Success {
  return operator === "-n" ? "present" : operator === "-z" ? "absent" : "test";
}

function comparison(left: string, operator: string, right: string): Success {
  if (!/^(==?|=~|!=)$/.test(operator) || ![left, right].every(isSoughtText)) return "test";
  return operator === "!=" ? "mismatch" : "match";
}

/** The status of a test that compares two known texts. */
function statusOf(left: string, operator: string, right: string): number | undefined {
  const isSure = isKnown(left + right) && /^(==?|!=)$/.test(operator) && !/[*?[]/.test(right);
  return isSure ? Number((left === right) === (operator === "!=")) : undefined;
}

function askAbout(trace: Trace, operator: string, operand: string, position: Position, at: number) {
  if (!/^-[defrswxhLSp]$/.test(operator)) return;
  note(trace, "machine");
  noteFile(trace, spotOf(trace, position, at), operand, "test");
}

/** Follows `[` or `test`. `origins` are those of its words. */
export function runTest(
  trace: Trace,
  words: readonly string[],
  origins: readonly Origin[],
  position: Position,
  offset: number,
): void {
  const isNegated = words[0] === "!";
  const args = words.slice(isNegated ? 1 : 0, words.at(-1) === "]" ? -1 : undefined);
  args.forEach((arg, index) => askAbout(trace, arg, args[index + 1] ?? HOLE, position, offset));
  if (args.length <= 2 || args.includes("")) careFor(origins, "test");
  const [left = HOLE, operator = "", right = HOLE] = args.length === 3 ? args : [];
  const success = args.length === 2 ? presence(args[0]) : comparison(left, operator, right);
  trace.success = isNegated ? negated(success) : success;
  endTest(trace, position, isNegated ? undefined : statusOf(left, operator, right));
}

/** Follows what stands in `[[ ]]`, and gives its status if that is sure. */
export function testExpression(
  trace: Trace,
  node: TestExpression,
  position: Position,
): number | undefined {
  switch (node.type) {
    case "TestBinary": {
      const [left, right] = [
        expand(trace, node.left, position),
        expand(trace, node.right, position),
      ];
      if (isSearch(node.right.text)) noteMissingArgument(trace, node.left, position);
      trace.success = comparison(left, node.operator, right);
      return statusOf(left, node.operator, right);
    }
    case "TestUnary": {
      let operand = HOLE;
      careFor(originsOf(trace, () => operand = expand(trace, node.operand, position)), "test");
      askAbout(trace, node.operator, operand, position, node.pos);
      trace.success = presence(node.operator);
      return undefined;
    }
    case "TestLogical":
      trace.success = node.operands
        .map((operand) => (testExpression(trace, operand, position), trace.success))
        .reduce((a, b) => combined(a, node.operator, b));
      return undefined;
    case "TestNot":
      testExpression(trace, node.operand, position);
      if (node.negations.length % 2 === 1) trace.success = negated(trace.success);
      return undefined;
    case "TestGroup":
      return testExpression(trace, node.expression, position);
  }
}
