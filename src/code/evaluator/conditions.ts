/** Which way a test goes, and what each side of it knows. */

import { HOLE, type Topic } from "../facts.ts";
import { isForeignField } from "../library/input.ts";
import type { Node } from "../syntax/tree.ts";
import { allows } from "./choices.ts";
import { evaluate } from "./evaluate.ts";
import { type End, type Mark, topicsOf } from "./flow.ts";
import type { Run } from "./run.ts";
import {
  type Alternative,
  alternativesOf,
  contentsOf,
  isNothing,
  type Origin,
  originsOf,
  type Value,
} from "./values.ts";

const TOPICS: readonly Origin[] = [
  "environment",
  "machine",
  "event",
  "input",
  "arguments",
  "repeat",
];

/** Undefined when it may be either. */
export function truthOf(run: Run, value: Value): boolean | undefined {
  switch (value.kind) {
    case "plain": {
      const text = value.value;
      if (typeof text !== "string") return !!text;
      return text === "" ? false : text.replaceAll(HOLE, "") !== "" || undefined;
    }
    case "absent":
      return false;
    case "input":
      return ["", "tool_input"].includes(value.path.join()) || undefined;
    case "box": {
      if (!run.isPython || value.of) return true;
      const { items, members, isOpen } = contentsOf(value);
      const isSure = (one: Value) =>
        alternativesOf(one).every(({ value }) => value.kind !== "absent");
      if ([...members.values()].some(isSure) || (items.length > 0 && !isOpen)) return true;
      return isOpen || members.size > 0 ? undefined : false;
    }
    case "unknown":
      return value.isFalse ? false : undefined;
    case "library":
    case "choice":
      return undefined;
    default:
      return true;
  }
}

export function isMissing(_: Run, value: Value): boolean | undefined {
  const isSure = value.kind !== "unknown" && value.kind !== "library" &&
    (value.kind !== "input" || value.path.length === 0) &&
    !(value.kind === "plain" && value.value === HOLE);
  return isSure ? isNothing(value) : undefined;
}

/** Goes on as if the value were one of `taken`, which are some of the alternatives in `all`. */
export function assume(run: Run, all: readonly Alternative[], taken: readonly Alternative[]): void {
  const { flow } = run;
  if (taken.length === all.length) return;
  // Where each of them has a way of some meeting, no other way of that meeting can have been taken.
  for (const { meeting } of taken[0]?.ways ?? []) {
    const ways = taken.map(({ ways }) => ways.find((way) => way.meeting === meeting));
    if (ways.includes(undefined)) continue;
    const { value: old } = meeting;
    const allowed = meeting.ways.filter((way) => ways.includes(way) && allows(old, way));
    flow.set(
      meeting,
      new Map(allowed.map((way) => [way, typeof old === "object" ? old.get(way) : undefined])),
    );
  }
  if (flow.routes.length === 1) return;
  const reached = new Set(taken.flatMap(({ ways }) => flow.routesThrough(ways)));
  if (reached.size < flow.routes.length) {
    flow.routes = flow.routes.filter((one) => reached.has(one));
  }
}

function guardsOf({ ways }: Alternative) {
  return ways.flatMap(({ guards }) => guards);
}

/** What a test is about: what its value is made of, and the earlier tests that chose that value. */
function topicsBehind(taken: readonly Alternative[]): Topic[] {
  const each = taken.map((one) => topicsOf(guardsOf(one)));
  const shared = each[0]?.filter((topic) => each.every((topics) => topics.includes(topic))) ?? [];
  const own = originsOf(taken.map(({ value }) => value)).filter((one): one is Topic =>
    TOPICS.includes(one)
  );
  return own.concat(shared.filter((topic) => !own.includes(topic)));
}

function isMatch(one: Alternative, side: boolean): boolean {
  return one.value.kind === "unknown"
    ? one.value.matchesIf === side
    : !!guardsOf(one).findLast(({ isEnclosing }) => isEnclosing)?.isMatch;
}

function isWide(run: Run, one: Alternative, side: boolean): boolean {
  const { value } = one;
  if (value.kind === "unknown") return value.matchesIf === !side;
  if (truthOf(run, value) === undefined) {
    return value.kind === "box" ? !side : side && value.kind !== "library";
  }
  const guards = guardsOf(one);
  return guards.length > 0 && guards.every(({ isWide }) => isWide);
}

export type Sides = readonly [holds: End[], fails: End[]];

/** The state on each side of a test of `value`. A side that cannot be taken has no end. */
export function sidesOf(run: Run, mark: Mark, value: Value, judge = truthOf): Sides {
  const { flow } = run;
  const all = alternativesOf(value);
  const truths = all.map((one) => judge(run, one.value));
  const start = flow.end(mark, value);
  if (truths.every((truth) => truth === true)) return [start, []];
  if (truths.every((truth) => truth === false)) return [[], start];
  const side = (wanted: boolean) => {
    const taken = all.filter((_, index) => truths[index] !== !wanted);
    const isForOthers = wanted && taken.every(({ value }) => isForeignField(value));
    const guard = {
      topics: isForOthers ? ["event" as const] : topicsBehind(taken),
      isEnclosing: true,
      isMatch: taken.some((one) => isMatch(one, wanted)),
      isWide: taken.some((one) => isWide(run, one, wanted)),
    };
    if (taken.length === all.length) {
      return start.map((end) => ({ ...end, guards: [...end.guards, guard] }));
    }
    flow.resume(mark, start);
    assume(run, all, taken);
    flow.guards = [...flow.guards, guard];
    const [only] = taken;
    return flow.end(
      mark,
      only && taken.length === 1 ? only.value : { kind: "choice", alternatives: taken },
    );
  };
  return [side(true), side(false)];
}

/** As `sidesOf`, for a test whose `and`, `or` and `not` are each followed as a branch. */
export function decide(run: Run, mark: Mark, test: Node): Sides {
  if (test.kind === "operation" && test.operator === "not" && test.operands[0]) {
    const [holds, fails] = decide(run, mark, test.operands[0]);
    return [fails, holds];
  }
  if (test.kind !== "logic" || test.operator === "??") {
    return sidesOf(run, mark, evaluate(run, test));
  }
  const isAnd = test.operator === "and";
  const [holds, fails] = decide(run, mark, test.left);
  run.flow.resume(mark, isAnd ? holds : fails);
  const right = decide(run, mark, test.right);
  return isAnd ? [right[0], [...fails, ...right[1]]] : [[...holds, ...right[0]], right[1]];
}

/** Follows `use` once for each alternative, on the routes and under the tests that lead to it. */
export function forEachAlternative(
  run: Run,
  value: Value,
  use: (one: Value) => Value | void,
): Value | void {
  if (value.kind !== "choice") return use(value);
  const { flow } = run;
  return flow.fork(value.alternatives.map((one) => () => {
    assume(run, value.alternatives, [one]);
    const guards = guardsOf(one).filter((guard) => !flow.guards.includes(guard));
    flow.guards = [...flow.guards, ...guards];
    if (!guards.some(({ isEnclosing }) => isEnclosing)) flow.guard([], true);
    return flow.routes.length > 0 ? use(one.value) : undefined;
  }));
}

/** Follows code that may or may not run. */
export function perhaps(run: Run, topics: readonly Topic[], body: () => Value | void): Value {
  return run.flow.fork([() => (run.flow.guard(topics), body()), () => {}]);
}
