/** The methods of strings, lists, objects and the input, in Python's and JavaScript's spelling. */

import { awaited, isCallable } from "../evaluator/callbacks.ts";
import { type Call, callUnknown, callValue } from "../evaluator/calls.ts";
import { anyOf, combine, mapChoice } from "../evaluator/choices.ts";
import { overItems } from "../evaluator/evaluate.ts";
import { entryOf, itemsOf, keyName, membersFrom, writeMember } from "../evaluator/members.ts";
import { concatenated, contains, filled } from "../evaluator/operators.ts";
import type { Run } from "../evaluator/run.ts";
import {
  ABSENT,
  contentsOf,
  derived,
  fromOrigin,
  isNothing,
  NOTHING,
  plain,
  stringOf,
  textOf,
  UNKNOWN,
  type Value,
  type ValueOf,
} from "../evaluator/values.ts";
import { HOLE, INPUT, isKnown } from "../facts.ts";
import { readField, writeField } from "./input.ts";
import { functionNamed } from "./library.ts";

/** Methods whose result is true when they have found what they look for. */
export const SEARCHES =
  /^(test|exec|search|(full)?match|findall|includes|has|some|(starts|ends)[wW]ith|fnmatch|any)$/;

const VISITS = /^(forEach|map|flatMap|filter|find|findLast|findIndex|some|every)$/;

const SAME_TEXT = /^(toString|decode|encode|normalize|valueOf)$/;

const EDITS: Readonly<Record<string, (text: string) => string>> = {
  trim: (text) => text.trim(),
  strip: (text) => text.trim(),
  trimEnd: (text) => text.trimEnd(),
  rstrip: (text) => text.trimEnd(),
  lower: (text) => text.toLowerCase(),
  toLowerCase: (text) => text.toLowerCase(),
  upper: (text) => text.toUpperCase(),
  toUpperCase: (text) => text.toUpperCase(),
};

/** The text of a list's items in a row. An open list may have more, so it ends in a hole. */
export function joined(run: Run, list: Value, separator: string): Value {
  return mapChoice(list, (one) => {
    const { items, isOpen } = itemsOf(run, one);
    const all = isOpen ? [...items, UNKNOWN] : items;
    const text = combine(all, (parts) => concatenated(parts, separator));
    return one.origins ? mapChoice(text, (made) => ({ ...made, origins: one.origins })) : text;
  });
}

function onText(run: Run, self: Value, text: string, name: string, call: Call): Value | undefined {
  const { args: [first = NOTHING], at } = call;
  const part = keyName(first);
  if (name === "join") return joined(run, first, text);
  if (name === "format") return filled(self, /\{\{|\}\}|\{[^{}]*\}/g, call.args);
  if (name === "includes") return mapChoice(first, (one) => contains(run, self, one, at));
  if (name === "repeat" || SAME_TEXT.test(name)) return self;
  if (Object.hasOwn(EDITS, name) && call.args.length === 0) {
    return plain(EDITS[name]?.(text), self.origins);
  }
  // Code that cuts the input to a length, or takes a mark off it, still means to have all of it.
  if (text.includes(INPUT) && /^(slice|substring|replace|l?strip|trimStart)$/.test(name)) {
    return self;
  }
  if (text.includes(INPUT) && /^split(lines)?$/.test(name)) return run.list([self]);
  if (isKnown(text) && part !== undefined && /^(starts|ends)with$/i.test(name)) {
    return plain(name.startsWith("s") ? text.startsWith(part) : text.endsWith(part));
  }
  const onPath = run.isPython ? functionNamed(`Path.${name}`) : undefined;
  return onPath?.(run, { ...call, args: [self, ...call.args] });
}

function visit(
  run: Run,
  list: Value,
  name: string,
  { args: [visitor = UNKNOWN], at }: Call,
): Value {
  const results = run.list([]);
  overItems(run, list, (item) => {
    const result = callValue(run, visitor, { args: [item, UNKNOWN, list], at });
    run.update(results, () => ({ items: [result] }));
  });
  const { items } = itemsOf(run, list);
  if (name === "map") return results;
  if (name === "filter") return { ...run.list(items, true), origins: derived([results]).origins };
  const outcome = derived([list, results], name !== "every");
  return /^find(Last)?$/.test(name) ? anyOf([...items, outcome]) : outcome;
}

function onList(run: Run, self: ValueOf<"box">, name: string, call: Call): Value | undefined {
  const { items, isOpen } = contentsOf(self);
  const { args, args: [first = NOTHING, second = NOTHING], at } = call;
  const more = name === "extend" || name === "concat"
    ? itemsOf(run, first)
    : { items: args, isOpen: !!call.isOpen };
  const longer = (rows: (readonly Value[])[]) => ({
    items: rows.flat(),
    isOpen: isOpen || more.isOpen,
  });
  switch (name) {
    case "push":
    case "append":
    case "add":
    case "extend":
      run.update(self, () => longer([items, more.items]));
      return UNKNOWN;
    case "unshift":
    case "insert":
      run.update(self, () => longer([name === "insert" ? [second] : args, items]));
      return UNKNOWN;
    case "concat":
      return run.box(longer([items, more.items]), true);
    case "join":
    case "toString":
    case "decode":
      return joined(run, self, name === "join" ? stringOf(first) ?? "," : "");
    case "includes":
    case "has":
      return mapChoice(first, (one) => contains(run, self, one, at));
    case "slice":
    case "subarray":
    case "copy": {
      const [from, to] = [first, second].map((bound) =>
        isNothing(bound) ? undefined : Number(textOf(bound))
      );
      const isSure = !isOpen && !Number.isNaN(from) && !Number.isNaN(to);
      const isText = items.some((item) => textOf(item) === INPUT);
      return isText
        ? self
        : { ...run.list(isSure ? items.slice(from, to) : items, !isSure), origins: self.origins };
    }
    case "filter":
      return run.list(items, true);
    case "index":
    case "indexOf":
      // The code is parsing its options, which is not followed.
      return stringOf(first)?.startsWith("-") ? fromOrigin("environment") : undefined;
    case "pop":
    case "shift":
      run.release(self);
      return entryOf(self, UNKNOWN);
    default:
      if (/^(remove|splice|clear|delete|discard)$/.test(name)) run.release(self);
      return /^(sort|reverse|values)$/.test(name) ? self : undefined;
  }
}

/** An object's keys, values or pairs, as a list. */
export function listed(run: Run, object: Value, what: string): Value {
  if (object.kind !== "box" || object.isList) return derived([object]);
  const { members, isOpen } = contentsOf(object);
  const items = Array.from(members, ([key, member]) => {
    const value = mapChoice(member, (one) => one === ABSENT ? undefined : one);
    return what === "keys" ? plain(key) : what === "values" ? value : run.list([plain(key), value]);
  });
  return run.list(items, isOpen);
}

export function addMembers(run: Run, object: Value, others: readonly Value[]): void {
  if (object.kind === "input") writeField(run, object, undefined);
  if (object.kind !== "box") return;
  run.update(object, () => membersFrom(run, [object, ...others].map((one) => [undefined, one])));
}

function onObject(run: Run, self: ValueOf<"box">, name: string, call: Call): Value | undefined {
  const { args: [key = UNKNOWN, given = NOTHING], named = new Map(), at } = call;
  const found = () =>
    mapChoice(
      key,
      (one) => mapChoice(entryOf(self, one), (held) => held === ABSENT ? given : held),
    );
  switch (name) {
    case "get":
      return found();
    case "pop":
    case "setdefault": {
      const value = found();
      writeMember(run, self, key, name === "pop" ? ABSENT : value, at);
      return value;
    }
    case "update":
      addMembers(run, self, [...call.args, run.box({ members: named })]);
      return NOTHING;
    case "copy":
    case "_asdict":
    case "model_dump":
      return run.box(contentsOf(self));
    case "keys":
    case "values":
    case "items":
      return listed(run, self, name);
    case "hasOwnProperty":
      return contains(run, self, key, at);
    default:
      if (name === "clear") run.release(self);
      return undefined;
  }
}

function onInput(
  run: Run,
  self: ValueOf<"input">,
  name: string,
  { args: [key = UNKNOWN], at }: Call,
) {
  if (name === "copy") return self;
  if (name === "update") writeField(run, self, undefined);
  if (!/^(get|pop|setdefault|hasOwnProperty)$/.test(name)) return undefined;
  return mapChoice(key, (one) => {
    const field = keyName(one);
    return field === undefined ? derived([self]) : readField(run, self, field, at);
  });
}

/** Calls a method of something that is no library and has no member of that name. */
export function callMethod(run: Run, self: Value, name: string, call: Call): Value | undefined {
  const { args: [first], at } = call;
  if (isCallable(first) && (name === "then" || name === "finally")) {
    const value = awaited(run, self);
    const result = callValue(run, first, { args: [value], at });
    return name === "then" ? result : value;
  }
  if (isNothing(self)) return run.isPython ? undefined : NOTHING;
  if (isCallable(first) && VISITS.test(name)) return visit(run, self, name, call);
  if (self.kind === "function") {
    if (name === "bind" && call.args.length === 1) return { ...self, self: first };
    const args = name === "call" ? call.args.slice(1) : [];
    return /^(call|apply)$/.test(name)
      ? callValue(run, self, { args, isOpen: name === "apply", at })
      : UNKNOWN;
  }
  const text = stringOf(self);
  const known = text !== undefined
    ? onText(run, self, text, name, call)
    : self.kind === "input"
    ? onInput(run, self, name, call)
    : self.kind === "box"
    ? (self.isList ? onList : onObject)(run, self, name, call)
    : undefined;
  if (known) return known;
  const given = callUnknown(run, call, self.kind === "unknown" && !self.origins?.length);
  const isFileTest = /^(exists|is_file|is_dir)$/.test(name);
  return derived(
    [self, given, ...isFileTest ? [plain(HOLE, ["machine"])] : []],
    SEARCHES.test(name) || undefined,
  );
}
