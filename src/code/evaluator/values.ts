/** What the evaluator knows of a value without running the code. */

import { type Code, type Guard, HOLE, INPUT, type Print, type Topic } from "../facts.ts";
import type { NodeOf, Scalar } from "../syntax/tree.ts";

/** Where a value that is not known comes from. */
export type Origin =
  | Topic
  /** What a program printed or exited with, after it was handed the hook's input. */
  | "delegate"
  /** The JSON of a value that is not known. */
  | "json";

/** One call of a function. Once it is over, its variables are of no interest, unless a closure has them. */
export interface Frame {
  isOver: boolean;
  isCaptured: boolean;
}

/** Something that code can change. `Flow` sets it, so that a branch's changes can be taken back. */
export interface Cell<T> {
  value: T | undefined;
  /** The call whose variable it is. */
  frame?: Frame;
  /** What it holds after several branches, given what it holds at the end of each. */
  join(ends: readonly Alternative<T | undefined>[]): T | undefined;
}

/** The ways that tests still allow. One with a list is possible only through one of those later ways. */
type Allowed = ReadonlyMap<Way, readonly Way[] | undefined>;

/** A point at which branches met. Its ways exclude each other. Until a test is made, it allows "all". */
export interface Meeting extends Cell<Allowed | "all"> {
  ways: Way[];
}

/** One of the branches that met. A value can depend on which of them was taken. */
export interface Way {
  meeting: Meeting;
  guards: readonly Guard[];
  /** The last print on each route of this way, by which later routes are known to have taken it. */
  lastPrints?: ReadonlySet<Print | undefined>;
  /** How many prints there had been in all. */
  printCount: number;
}

export interface Alternative<T = Value> {
  value: T;
  /** It holds when all of these were taken. */
  ways: readonly Way[];
}

export interface Scope {
  variables: Map<string, Cell<Value>>;
  parent?: Scope;
  /** A block's scope, as against a function's or module's. */
  isBlock?: boolean;
  frame?: Frame;
  code: Code;
}

/** An object's members, or a list's items. If `isOpen`, there may be others. */
export interface Contents {
  members: ReadonlyMap<string, Value>;
  items: readonly Value[];
  isOpen: boolean;
}

interface Shapes {
  /** A string may have holes. */
  plain: { value: Scalar };
  /** `matchesIf` is the truth that it has when a search or comparison behind it has succeeded. */
  unknown: { matchesIf?: boolean; isFalse?: boolean };
  /** The member that an object lacks on some ways. */
  absent: object;
  /** The hook's parsed input, or a part of it. */
  input: { path: readonly string[] };
  /** Something from outside the hook's own code, as `os.path.join` or `logging.getLogger()`. */
  library: { name: string; isPackage?: boolean };
  /** A list or an object, which several variables can share. */
  box: { contents: Cell<Contents>; isList: boolean; of?: ValueOf<"class"> };
  /** A method has the object and the class that it was found on, and the decorator that marks its `role`. */
  function: { node: NodeOf<"function">; scope: Scope; self?: Value; owner?: Value; role?: string };
  class: { node: NodeOf<"class">; scope: Scope; base?: Value };
  /** A Python module. A JavaScript module is the object that it exports. */
  module: { scope: Scope; name: string; folder?: string };
  promise: { result: Cell<Value> };
  /** A function that the evaluator itself provides. */
  native: { call(args: readonly Value[]): Value };
  choice: { alternatives: readonly Alternative[] };
}

export type ValueOf<K extends keyof Shapes> = { kind: K; origins?: readonly Origin[] } & Shapes[K];

export type Value = { [K in keyof Shapes]: ValueOf<K> }[keyof Shapes];

export const UNKNOWN: Value = { kind: "unknown" };
export const ABSENT: Value = { kind: "absent" };
export const NOTHING: Value = { kind: "plain", value: undefined };
export const STDIN: Value = { kind: "library", name: "stdin" };

export const NO_CONTENTS: Contents = { members: new Map(), items: [], isOpen: false };

export function plain(value: Scalar, origins?: readonly Origin[]): Value {
  return { kind: "plain", value, origins };
}

export function library(name: string): Value {
  return { kind: "library", name };
}

export function contentsOf({ contents }: ValueOf<"box">): Contents {
  return contents.value ?? NO_CONTENTS;
}

export function alternativesOf(value: Value): readonly Alternative[] {
  return value.kind === "choice" ? value.alternatives : [{ value, ways: [] }];
}

function addOrigins(found: Origin[], value: Value, depth: number): void {
  value.origins?.forEach((origin) => found.includes(origin) || found.push(origin));
  if (value.kind === "choice") {
    value.alternatives.forEach((one) => addOrigins(found, one.value, depth));
  }
  if (value.kind !== "box" || depth === 0) return;
  const { items, members } = contentsOf(value);
  items.slice(0, 16).forEach((item) => addOrigins(found, item, depth - 1));
  members.forEach((member) => addOrigins(found, member, depth - 1));
}

/** Where these values come from. Objects and lists are looked into `depth` levels deep. */
export function originsOf(values: readonly Value[], depth = 1): Origin[] {
  const found: Origin[] = [];
  values.forEach((value) => addOrigins(found, value, depth));
  return found;
}

/** A value of which nothing is known but that it is worked out from these. */
export function derived(from: readonly Value[], matchesIf?: boolean): Value {
  return { kind: "unknown", origins: originsOf(from), matchesIf };
}

export function fromOrigin(origin: Origin): Value {
  return { kind: "unknown", origins: [origin] };
}

export function stringOf(value: Value | undefined): string | undefined {
  return value?.kind === "plain" && typeof value.value === "string" ? value.value : undefined;
}

export function isNothing(value: Value): boolean {
  return value.kind === "absent" || (value.kind === "plain" && (value.value ?? null) === null);
}

/** The text that a value gives in a string, with holes. */
export function textOf(value: Value | undefined): string {
  if (value?.kind === "library" && value.name === "stdin") return INPUT;
  if (value?.kind === "box" && !value.isList && value.of) {
    // An error reads as its message.
    return stringOf(contentsOf(value).members.get("%message")) ?? HOLE;
  }
  const isText = value?.kind === "plain" && ["string", "number"].includes(typeof value.value);
  return isText ? String(value.value) : HOLE;
}
