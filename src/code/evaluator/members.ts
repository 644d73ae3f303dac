/** Reads and writes the members of objects and the items of lists. */

import { HOLE, INPUT, isKnown } from "../facts.ts";
import { readField, writeField } from "../library/input.ts";
import { libraryMember, writeLibraryMember } from "../library/library.ts";
import { pathMember } from "../library/paths.ts";
import { moduleMember } from "../modules/python_imports.ts";
import type { Node, NodeOf } from "../syntax/tree.ts";
import { callValue } from "./calls.ts";
import { anyOf, combine, mapChoice } from "./choices.ts";
import { truthOf } from "./conditions.ts";
import { evaluate } from "./evaluate.ts";
import type { Run } from "./run.ts";
import {
  ABSENT,
  alternativesOf,
  type Contents,
  contentsOf,
  derived,
  isNothing,
  NOTHING,
  plain,
  textOf,
  UNKNOWN,
  type Value,
  type ValueOf,
} from "./values.ts";

/** The name that a value gives as a key, if that is known. */
export function keyName(key: Value | undefined): string | undefined {
  const text = textOf(key);
  return isKnown(text) ? text : undefined;
}

/** A member of a class or of one of its bases. A method is bound to `self`. */
export function classMember(
  owner: Value | undefined,
  name: string,
  self: Value,
): Value | undefined {
  if (owner?.kind !== "class") return undefined;
  const value = owner.scope.variables.get(name)?.value;
  if (value?.kind !== "function") return value ?? classMember(owner.base, name, self);
  const isOnClass = value.role === "classmethod" && self.kind === "box";
  return {
    ...value,
    owner,
    self: value.role === "staticmethod" ? undefined : isOnClass ? self.of : self,
  };
}

export function ownMember(box: ValueOf<"box">, name: string): Value | undefined {
  const value = contentsOf(box).members.get(name);
  const isMethod = value?.kind === "function" && value.node.bindsThis;
  return isMethod ? { ...value, self: box } : value ?? classMember(box.of, name, box);
}

/** A member of an object or a list. `ABSENT` stands for one that it surely lacks. */
export function entryOf(box: ValueOf<"box">, key: Value): Value {
  const { members, items, isOpen } = contentsOf(box);
  const name = keyName(key);
  const other = isOpen || box.of ? derived([box, key]) : ABSENT;
  if (name === undefined) {
    const all = box.isList ? items : [...members.values()];
    return withOrigins(
      anyOf([...all, box.isList && items.length > 0 && !isOpen ? UNKNOWN : other]),
      key,
    );
  }
  if (!box.isList) return ownMember(box, name) ?? other;
  if (name === "length") return isOpen ? derived([box], true) : plain(items.length, box.origins);
  if (!/^-?\d+$/.test(name)) return UNKNOWN;
  // The order of an open list is not known, as branches may have added to it.
  if (isOpen) return anyOf([...items, other]);
  return items.at(Number(name)) ?? ABSENT;
}

/** What is looked up by a key depends on whatever the key does. */
function withOrigins(value: Value, key: Value): Value {
  return mapChoice(value, (one) => one.kind === "plain" ? { ...one, origins: key.origins } : one);
}

function lookUp(
  run: Run,
  object: Value,
  key: Value,
  at: number,
  isIndex: boolean,
): Value | undefined {
  const name = keyName(key);
  switch (object.kind) {
    case "box": {
      // In Python a dictionary's keys are no attributes, but objects that stand for a library's have them.
      if (run.isPython && !isIndex && !object.of && !ownMember(object, name ?? "")) {
        return derived([object]);
      }
      const found = entryOf(object, key);
      if (found.kind === "function" && found.role === "property") {
        return callValue(run, found, { args: [], at });
      }
      return mapChoice(found, (one) => one !== ABSENT ? one : run.isPython ? undefined : NOTHING);
    }
    case "input":
      return name === undefined || name === "length"
        ? derived([object])
        : readField(run, object, name, at);
    case "library":
      return libraryMember(run, object, name, at);
    case "module":
      return name === undefined ? UNKNOWN : moduleMember(run, object, name, at) ?? UNKNOWN;
    case "class": {
      const found = name === undefined ? undefined : classMember(object, name, object);
      // In Python, a method that is taken from its class gets its object as an argument.
      const isUnbound = run.isPython && found?.kind === "function" && !found.role;
      return isUnbound ? { ...found, self: undefined } : found ?? UNKNOWN;
    }
    default:
      if (isNothing(object)) return run.isPython ? undefined : NOTHING;
      // A member of an enumeration is taken for its value.
      if (object.kind === "plain" && name === "value") return object;
      return pathMember(run, object, name) ?? derived([object]);
  }
}

export function memberNamed(run: Run, object: Value, name: string, at: number): Value {
  return mapChoice(object, (one) => lookUp(run, one, plain(name), at, false));
}

export function readMember(
  run: Run,
  object: Value,
  key: Value,
  { at, isIndex }: NodeOf<"member">,
): Value {
  return combine(
    [object, key],
    ([one = UNKNOWN, name = UNKNOWN]) => lookUp(run, one, name, at, isIndex),
  );
}

export function writeMember(run: Run, object: Value, key: Value, value: Value, at: number): void {
  const name = keyName(key);
  for (const { value: one } of alternativesOf(object)) {
    if (one.kind === "input") writeField(run, one, name);
    else if (one.kind === "library") writeLibraryMember(run, one, name, value, at);
    else if ((one.kind === "module" || one.kind === "class") && name) {
      run.declare(name, value, one.scope);
    }
    if (one.kind !== "box") continue;
    run.update(one, ({ members, items }) => {
      if (one.isList) return { items: [...items, value], isOpen: true };
      return name === undefined ? { isOpen: true } : { members: new Map(members).set(name, value) };
    });
  }
}

/** The members that entries give an object. An entry with no key is spread. */
export function membersFrom(
  run: Run,
  entries: readonly (readonly [Value | undefined, Value])[],
): Partial<Contents> {
  const members = new Map<string, Value>();
  let isOpen = false;
  for (const [key, value] of entries) {
    const name = keyName(key);
    if (name !== undefined) members.set(name, value);
    const all = key ? [] : alternativesOf(value).map((one) => one.value);
    const isEmpty = (one: Value) => one.kind === "plain" || truthOf(run, one) === false;
    isOpen ||= key
      ? name === undefined
      : all.some((one) => one.kind === "box" ? contentsOf(one).isOpen : !isEmpty(one));
    const names = all.flatMap((one) =>
      one.kind === "box" ? [...contentsOf(one).members.keys()] : []
    );
    run.spend(names.length >> 2);
    for (const name of new Set(names)) {
      const old = members.get(name) ?? ABSENT;
      const given = mapChoice(
        value,
        (one) => (one.kind === "box" && contentsOf(one).members.get(name)) || ABSENT,
      );
      members.set(name, mapChoice(given, (one) => one === ABSENT ? old : one));
    }
  }
  return { members, isOpen };
}

/** What a loop over a value gets. If `isOpen`, it may get any of them any number of times. */
export function itemsOf(run: Run, value: Value): Pick<Contents, "items" | "isOpen"> {
  if (value.kind === "choice") {
    return {
      items: value.alternatives.flatMap((one) => itemsOf(run, one.value).items),
      isOpen: true,
    };
  }
  if (textOf(value) === INPUT) {
    run.facts.readsInput = true;
    return { items: [plain(run.start.hasInput ? INPUT : HOLE, ["input"])], isOpen: false };
  }
  if (value.kind !== "box" || value.of) {
    return { items: isNothing(value) ? [] : [derived([value])], isOpen: true };
  }
  const { items, members, isOpen } = contentsOf(value);
  const all = value.isList ? items : Array.from(members.keys(), (name) => plain(name));
  return { items: isOpen && all.length === 0 ? [derived([value])] : all, isOpen };
}

/** The items that a row of nodes gives, some of which may be spread. */
export function listOf(run: Run, nodes: readonly Node[]): Pick<Contents, "items" | "isOpen"> {
  let isOpen = false;
  const items = nodes.flatMap((node) => {
    const value = evaluate(run, node);
    if (node.kind !== "spread") return value;
    const spread = itemsOf(run, value);
    isOpen ||= spread.isOpen;
    run.spend(spread.items.length);
    return spread.items;
  });
  return { items, isOpen };
}
