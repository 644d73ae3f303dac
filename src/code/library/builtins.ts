/** The built-in functions that make, copy or convert values, and those that run code later. */

import { isCallable, later, newPromise } from "../evaluator/callbacks.ts";
import { type Call, callValue } from "../evaluator/calls.ts";
import { mapChoice } from "../evaluator/choices.ts";
import { truthOf } from "../evaluator/conditions.ts";
import {
  classMember,
  entryOf,
  itemsOf,
  keyName,
  memberNamed,
  membersFrom,
} from "../evaluator/members.ts";
import type { Run } from "../evaluator/run.ts";
import {
  contentsOf,
  derived,
  NOTHING,
  plain,
  textOf,
  UNKNOWN,
  type Value,
} from "../evaluator/values.ts";
import { HOLE, type Topic } from "../facts.ts";
import type { Functions } from "./library.ts";
import { addMembers, joined, listed } from "./methods.ts";
import { inputText } from "./input.ts";
import { loadUnknown } from "../modules/load.ts";

function ofFirst(make: (run: Run, value: Value) => Value) {
  return (run: Run, { args: [first = NOTHING] }: Call) => mapChoice(first, (one) => make(run, one));
}

function copied(run: Run, value: Value): Value {
  return value.kind === "box" ? run.box(contentsOf(value), value.isList) : value;
}

function putOff(topics?: Topic[]) {
  return (run: Run, { args, at }: Call): Value => {
    const callback = args.find(isCallable);
    if (callback) {
      later(run, "timers", () => callValue(run, callback, { args: [], isOpen: true, at }), topics);
    }
    return UNKNOWN;
  };
}

/** What `super` has: the members of the base class, for the same object. */
function baseOf(run: Run): Value {
  const [owner, self = UNKNOWN] = [run.read("%class"), run.read("this")];
  const base = owner?.kind === "class" ? owner.base : undefined;
  if (base?.kind !== "class") return UNKNOWN;
  const names = [...base.scope.variables.keys(), "__init__", "constructor"];
  const members = names.map((name) => [name, classMember(base, name, self) ?? UNKNOWN] as const);
  // Its methods are bound already, so the object that holds them must not bind them again.
  const bound = members.map(([name, member]): [string, Value] => [name, {
    kind: "native",
    call: (args) => callValue(run, member, { args, at: base.node.at }),
  }]);
  return run.box({ members: new Map(bound) }, false, base);
}

export const BUILT_INS: Functions = {
  "str String Buffer.from textwrap.dedent TextDecoder().decode TextEncoder().encode": ofFirst((
    run,
    value,
  ) =>
    value.kind === "box" && value.isList && !run.isPython
      ? joined(run, value, "")
      : textOf(value) === HOLE
      ? derived([value])
      : plain(textOf(value), value.origins)
  ),
  "int Number": ofFirst((_, value) =>
    /^\d+$/.test(textOf(value)) ? plain(Number(textOf(value))) : derived([value])
  ),
  "bool Boolean": ofFirst((run, value) => {
    const truth = truthOf(run, value);
    return truth !== undefined ? plain(truth) : value.kind === "unknown" ? value : derived([value]);
  }),
  "len": ofFirst((_, value) =>
    value.kind === "box" && value.isList ? entryOf(value, plain("length")) : derived([value])
  ),
  "Object.freeze Promise.resolve asyncio.run": (_, { args: [first = NOTHING] }) => first,
  "typing.cast": (_, { args: [, value = UNKNOWN] }) => value,
  "copy.copy copy.deepcopy structuredClone dataclasses.asdict": ofFirst(copied),
  "list tuple set frozenset sorted reversed Set Array.from": (run, { args: [first, second] }) => {
    const { items, isOpen } = first ? itemsOf(run, first) : { items: [], isOpen: false };
    return second ? derived([first ?? UNKNOWN]) : run.list(items, isOpen);
  },
  "dict": (run, { args, named = new Map() }) =>
    args[0]?.kind === "input" && named.size === 0 ? args[0] : run.box(
      membersFrom(run, [...args, run.box({ members: named })].map((one) => [undefined, one])),
    ),
  "Object.assign": (
    run,
    { args: [first = UNKNOWN, ...others] },
  ) => (addMembers(run, first, others), first),
  "Object.keys": ofFirst((run, value) => listed(run, value, "keys")),
  "Object.values": ofFirst((run, value) => listed(run, value, "values")),
  "Object.entries": ofFirst((run, value) => listed(run, value, "items")),
  "isinstance": (run, { args: [value = UNKNOWN, type] }) =>
    mapChoice(value, (one) => {
      const isObject = one.kind === "box"
        ? !one.isList && !one.of
        : one.kind === "input" && truthOf(run, one);
      return isObject && type?.kind === "library" && type.name === "dict"
        ? plain(true)
        : derived([one]);
    }),
  "Array.isArray": ofFirst((run, value) =>
    value.kind === "box" || (value.kind === "input" && truthOf(run, value))
      ? plain(value.kind === "box" && value.isList)
      : derived([value])
  ),
  "getattr": (run, { args: [object = UNKNOWN, key], at }) => {
    const name = keyName(key);
    return name === undefined ? derived([object]) : memberNamed(run, object, name, at);
  },
  "Buffer.concat": (run, { args: [list = UNKNOWN] }) => joined(run, list, ""),
  "Buffer.alloc Buffer.allocUnsafe": (run) => run.list([]),
  "input stream.consumers.text": inputText,
  "super": baseOf,
  "Promise": (run, { args: [executor = UNKNOWN], at }) => newPromise(run, executor, at),
  "setImmediate process.nextTick queueMicrotask atexit.register": putOff(),
  // A hook's timer is nearly always its way out when stdin does not end.
  "setTimeout process.on process.once signal.signal threading.Timer": putOff(["failure"]),
  "eval exec Function runpy.run_path runpy.run_module vm.runInThisContext": (run, { at }) =>
    loadUnknown(run, "chosen", at),
};
