/** Values that depend on which branches were taken. */

import { LIMITS } from "../../host/limits.ts";
import type { Guard } from "../facts.ts";
import {
  ABSENT,
  type Alternative,
  alternativesOf,
  type Cell,
  type Contents,
  derived,
  type Frame,
  type Meeting,
  originsOf,
  UNKNOWN,
  type Value,
  type Way,
} from "./values.ts";

/** How many of its latest ways an alternative remembers. Forgetting one only makes it less exact. */
const MAX_WAYS = 6;

export function newMeeting(): Meeting {
  return { ways: [], value: "all", join: joinAllowed };
}

export function newWay(meeting: Meeting, guards: readonly Guard[] = []): Way {
  const way = { meeting, guards, lastPrints: undefined, printCount: 0 };
  meeting.ways.push(way);
  return way;
}

export function allows(allowed: Meeting["value"], way: Way): boolean {
  return typeof allowed !== "object" || allowed.has(way);
}

function joinAllowed(
  this: Meeting,
  ends: readonly Alternative<Meeting["value"]>[],
): Meeting["value"] {
  const joined = new Map<Way, Way[] | undefined>();
  for (const way of this.ways) {
    const through = ends.filter(({ value }) => allows(value, way)).flatMap(({ ways }) => ways);
    if (through.length > 0) joined.set(way, through.length < ends.length ? through : undefined);
  }
  return joined;
}

export function isPossible({ ways }: Alternative): boolean {
  return ways.every((way) => allows(way.meeting.value, way));
}

export function areCompatible(a: readonly Way[], b: readonly Way[]): boolean {
  return a.every((way) => b.every((other) => other.meeting !== way.meeting || other === way));
}

function isSame(a: Value, b: Value): boolean {
  if (a === b || a.kind !== b.kind) return a === b;
  if (a.kind === "plain" && b.kind === "plain") return a.value === b.value;
  if (a.kind === "input" && b.kind === "input") return a.path.join() === b.path.join();
  if (a.kind === "library" && b.kind === "library") return a.name === b.name;
  return a.kind === "unknown" && b.kind === "unknown" && a.matchesIf === b.matchesIf &&
    a.isFalse === b.isFalse;
}

/** Makes one of each set of equal values. It keeps only the ways that all of them have. */
function merged(alternatives: readonly Alternative[]): Alternative[] {
  const sets: Alternative[][] = [];
  for (const one of alternatives) {
    const same = sets.find(([first]) => first && isSame(first.value, one.value));
    if (same) same.push(one);
    else if (sets.length < LIMITS.codeChoices) sets.push([one]);
    else return [...merged(sets.flat()), { value: derived([one.value]), ways: [] }];
  }
  return sets.flatMap(([first, ...rest]) => {
    if (!first || rest.length === 0) return first ?? [];
    const origins = originsOf([first, ...rest].map(({ value }) => value), 0);
    const isShared = origins.length === (first.value.origins?.length ?? 0);
    return {
      value: isShared ? first.value : { ...first.value, origins },
      ways: first.ways.filter((way) => rest.every(({ ways }) => ways.includes(way))),
    };
  });
}

/** One value that is any of these. */
export function choiceOf(given: readonly Alternative[]): Value {
  const flat = given.flatMap(({ value, ways }): Alternative | Alternative[] =>
    value.kind !== "choice" ? { value, ways } : value.alternatives
      .filter((inner) => areCompatible(inner.ways, ways))
      .map((inner) => ({ value: inner.value, ways: [...new Set([...inner.ways, ...ways])] }))
  );
  const [first] = flat;
  const isUniform = first && flat.every(({ value }) => isSame(value, first.value));
  const few = isUniform || flat.length > LIMITS.codeChoices / 2 ? merged(flat) : flat;
  if (few.length <= 1) return few[0]?.value ?? UNKNOWN;
  // Each gets a way of its own as well, so that a test can rule out any of them alone.
  const meeting = newMeeting();
  const alternatives = few.map(({ value, ways }) => (
    { value, ways: [...ways.slice(-MAX_WAYS), newWay(meeting)] }
  ));
  return { kind: "choice", alternatives };
}

export function anyOf(values: readonly Value[]): Value {
  return choiceOf(values.map((value) => ({ value, ways: [] })));
}

/** The value without the alternatives that tests have ruled out on the way here. */
export function narrowed(value: Value): Value {
  if (value.kind !== "choice") return value;
  const alternatives = value.alternatives.filter(isPossible);
  if (alternatives.length === value.alternatives.length) return value;
  return alternatives.length > 1
    ? { kind: "choice", alternatives }
    : alternatives[0]?.value ?? UNKNOWN;
}

/** Applies `make` to each alternative. It gives undefined for one on which the code would fail. */
export function mapChoice(value: Value, make: (one: Value) => Value | undefined): Value {
  if (value.kind !== "choice") return make(value) ?? UNKNOWN;
  return choiceOf(value.alternatives.flatMap(({ value, ways }) => {
    const made = make(value);
    return made ? { value: made, ways } : [];
  }));
}

/** Applies `make` to each combination of alternatives, as far as they are few. */
export function combine(
  values: readonly Value[],
  make: (ones: Value[]) => Value | undefined,
): Value {
  if (!values.some(({ kind }) => kind === "choice")) return make([...values]) ?? UNKNOWN;
  let rows: Alternative<Value[]>[] = [{ value: [], ways: [] }];
  for (const value of values) {
    const all = alternativesOf(value);
    const isFew = rows.length === 1 || all.length === 1 ||
      rows.length * all.length <= LIMITS.codeChoices;
    const next = isFew ? all : alternativesOf(derived([value]));
    rows = rows.flatMap((row) =>
      next.filter(({ ways }) => areCompatible(ways, row.ways))
        .map((one) => ({ value: [...row.value, one.value], ways: [...row.ways, ...one.ways] }))
    );
  }
  return choiceOf(rows.flatMap(({ value, ways }) => {
    const made = make(value);
    return made ? { value: made, ways } : [];
  }));
}

function isPresent<T>(end: Alternative<T | undefined>): end is Alternative<T> {
  return end.value !== undefined;
}

/** A variable that only some branches set is taken to have one of the values that they give it. */
function joinValues(ends: readonly Alternative<Value | undefined>[]): Value | undefined {
  const present = ends.filter(isPresent);
  const [first] = present;
  return present.every(({ value }) => value === first?.value) ? first?.value : choiceOf(present);
}

function joinContents(ends: readonly Alternative<Contents | undefined>[]): Contents | undefined {
  const present = ends.filter(isPresent);
  const first = present[0]?.value;
  if (present.every(({ value }) => value === first)) return first;
  const members = new Map<string, Value>();
  for (const name of new Set(present.flatMap(({ value }) => [...value.members.keys()]))) {
    const each = present.map(({ value, ways }) => ({
      value: value.members.get(name) ?? ABSENT,
      ways,
    }));
    members.set(name, joinValues(each) ?? ABSENT);
  }
  const isAlike = present.every(({ value }) => value.items === first?.items);
  const items = isAlike
    ? first?.items ?? []
    : [...new Set(present.flatMap(({ value }) => value.items))];
  return { members, items, isOpen: !isAlike || present.some(({ value }) => value.isOpen) };
}

export function valueCell(frame?: Frame): Cell<Value> {
  return { value: undefined, join: joinValues, frame };
}

export function contentsCell(): Cell<Contents> {
  return { value: undefined, join: joinContents };
}
