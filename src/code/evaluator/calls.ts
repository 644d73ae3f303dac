import { LIMITS } from "../../host/limits.ts";
import { callLibrary } from "../library/library.ts";
import { callMethod } from "../library/methods.ts";
import type { NodeOf } from "../syntax/tree.ts";
import { isCallable } from "./callbacks.ts";
import { mapChoice, narrowed } from "./choices.ts";
import { forEachAlternative, perhaps } from "./conditions.ts";
import { evaluate } from "./evaluate.ts";
import { classMember, listOf, memberNamed, ownMember } from "./members.ts";
import type { Run } from "./run.ts";
import {
  type Alternative,
  alternativesOf,
  contentsOf,
  derived,
  fromOrigin,
  NOTHING,
  UNKNOWN,
  type Value,
  type ValueOf,
} from "./values.ts";

export interface Call {
  args: readonly Value[];
  /** Python's arguments by name. */
  named?: ReadonlyMap<string, Value>;
  /** There may be further arguments. */
  isOpen?: boolean;
  at: number;
}

/** Calls what is not followed. It may change what it is given, and call any function among that. */
export function callUnknown(run: Run, { args, named, at }: Call, mayChange = true): Value {
  const given = [...args, ...named?.values() ?? []];
  for (const value of given) {
    if (mayChange) run.release(value);
    const rest = derived(given);
    if (isCallable(value)) {
      perhaps(run, [], () => callValue(run, value, { args: [rest], isOpen: true, at }));
    }
  }
  return derived(given);
}

function bindParameters(run: Run, { node, self }: ValueOf<"function">, call: Call): void {
  const { named = new Map<string, Value>(), isOpen } = call;
  const args = self && run.isPython ? [self, ...call.args] : call.args;
  if (self && (run.isPython || node.bindsThis)) run.declare("this", self);
  node.parameters.forEach(({ name, fallback, rest }, index) => {
    const isLeft = ([key]: [string, Value]) => !node.parameters.some(({ name }) => name === key);
    const value = rest === "list"
      ? run.list(args.slice(index), isOpen)
      : rest === "named"
      ? run.box({ members: new Map([...named].filter(isLeft)), isOpen })
      : named.get(name) ?? args[index];
    // A decorator such as click's supplies what a Python call leaves out.
    const otherwise = () =>
      isOpen ? UNKNOWN : fallback ? evaluate(run, fallback) : run.isPython ? UNKNOWN : NOTHING;
    run.declare(name, value ?? otherwise());
  });
}

function callFunction(run: Run, callee: ValueOf<"function">, call: Call): Value {
  const { node, owner } = callee;
  if (run.calls.includes(node) || run.calls.length >= LIMITS.codeDepth) {
    // The outer call of a recursion has covered its code.
    if (!run.calls.includes(node)) run.gap("too-long", call.at);
    return callUnknown(run, { ...call, args: call.args.filter((one) => !isCallable(one)) });
  }
  const quietCalls = run.quietCalls.get(node) ?? 0;
  // A long script spends most of its steps in the same few helpers, which print and decide nothing.
  const isPlain = ({ value }: Alternative) =>
    value.kind !== "function" && !(value.kind === "input" && value.path.length < 2);
  if (run.isLong && quietCalls >= 2 && call.args.flatMap(alternativesOf).every(isPlain)) {
    run.facts.hasOtherRoutes = true;
    return derived([...call.args, fromOrigin("machine")]);
  }
  const { flow, facts: { fields } } = run;
  const [mark, { routes }, fieldCount] = [flow.mark(), flow, fields.length];
  const frame = { isOver: false, isCaptured: false };
  run.calls.push(node);
  const value = run.inScope(run.ownScope(callee.scope, frame), () => {
    if (owner) run.declare("%class", owner);
    bindParameters(run, callee, call);
    return run.flow.within("return", () => evaluate(run, node.body), NOTHING);
  });
  run.calls.pop();
  frame.isOver = !frame.isCaptured;
  const isQuiet = quietCalls >= 0 && routes === flow.routes && fieldCount === fields.length &&
    flow.hasOnlyAddedSince(mark);
  run.quietCalls.set(node, isQuiet ? quietCalls + 1 : -Infinity);
  return node.body.kind === "operation" ? UNKNOWN : value;
}

export function construct(run: Run, made: ValueOf<"class">, call: Call): Value {
  const self = run.box({}, false, made);
  const setUp = classMember(made, run.isPython ? "__init__" : "constructor", self);
  const given = made.node.fields.flatMap((name, index) => {
    const value = !setUp && (call.named?.get(name) ?? call.args[index]);
    return value ? [[name, value] as const] : [];
  });
  const message = call.args[0] ?? UNKNOWN;
  const isError = /Error$|Exception$/.test(made.node.name) ||
    (!setUp && made.node.fields.length === 0);
  const said = isError ? [["%message", message], ["message", message]] as const : [];
  run.update(self, () => ({ members: new Map([...said, ...given]) }));
  if (setUp) callValue(run, setUp, call);
  return self;
}

export function callValue(run: Run, callee: Value, call: Call): Value {
  switch (callee.kind) {
    case "choice":
      return forEachAlternative(run, callee, (one) => callValue(run, one, call)) ?? UNKNOWN;
    case "function":
      return callFunction(run, callee, call);
    case "class":
      return construct(run, callee, call);
    case "native":
      return callee.call(call.args);
    case "library":
      return callLibrary(run, callee, call);
    default:
      return callUnknown(run, call);
  }
}

function callOn(run: Run, object: Value, name: string, call: Call): Value | undefined {
  const hasOwn = object.kind === "box" && (!run.isPython || object.of) && ownMember(object, name);
  const isData = ["plain", "unknown", "absent", "input", "box", "promise", "function"].includes(
    object.kind,
  );
  return isData && !hasOwn
    ? callMethod(run, object, name, call)
    : callValue(run, narrowed(memberNamed(run, object, name, call.at)), call);
}

function argumentsOf(run: Run, node: NodeOf<"call">): Call {
  let { items: args, isOpen } = listOf(run, node.args);
  const named = new Map<string, Value>();
  for (const [name, given] of node.named ?? []) {
    const value = evaluate(run, given);
    if (name !== "**") named.set(name, value);
    else if (value.kind !== "box" || contentsOf(value).isOpen) isOpen = true;
    if (name === "**" && value.kind === "box") {
      contentsOf(value).members.forEach((member, key) => named.set(key, member));
    }
  }
  // What follows a spread of unknown length has no known place.
  if (isOpen && node.args.some(({ kind }) => kind === "spread")) {
    args = args.slice(0, node.args.findIndex(({ kind }) => kind === "spread") + 1);
  }
  return { args, named, isOpen, at: node.at };
}

export function evaluateCall(run: Run, node: NodeOf<"call">): Value {
  const { callee } = node;
  if (callee.kind !== "member" || callee.isIndex || callee.key.kind !== "literal") {
    return callValue(run, evaluate(run, callee), argumentsOf(run, node));
  }
  const name = String(callee.key.value);
  const object = evaluate(run, callee.object);
  const call = argumentsOf(run, node);
  if (run.flow.routes.length === 0) return UNKNOWN;
  // A method of mere data prints nothing, so its alternatives need no branch each.
  const isPlain = !call.args.some(isCallable) &&
    alternativesOf(object).every(({ value }) =>
      value.kind === "box"
        ? !value.of && !ownMember(value, name)
        : /^(plain|unknown|absent|input)$/.test(value.kind)
    );
  return isPlain
    ? mapChoice(object, (one) => callOn(run, one, name, call))
    : forEachAlternative(run, object, (one) => callOn(run, one, name, call) ?? UNKNOWN) ?? UNKNOWN;
}
