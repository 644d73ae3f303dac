/** Follows the tree of Python, JavaScript or TypeScript code. Nothing is run. */

import { allowForEmpty } from "../library/environment.ts";
import { importNode, noteUndeclared } from "../modules/node_imports.ts";
import { importPython } from "../modules/python_imports.ts";
import { ITEM, type Node, type NodeOf } from "../syntax/tree.ts";
import { awaited } from "./callbacks.ts";
import { evaluateCall } from "./calls.ts";
import { anyOf, combine, mapChoice, narrowed } from "./choices.ts";
import { decide, isMissing, sidesOf } from "./conditions.ts";
import { evaluateTry, raise } from "./errors.ts";
import { itemsOf, listOf, membersFrom, readMember, writeMember } from "./members.ts";
import { concatenated, evaluateOperation } from "./operators.ts";
import type { Run } from "./run.ts";
import {
  derived,
  library,
  NOTHING,
  originsOf,
  plain,
  textOf,
  UNKNOWN,
  type Value,
} from "./values.ts";

const OWN_PLACE: ReadonlySet<string> = new Set([
  "__file__",
  "__dirname",
  "__filename",
  "import.meta",
]);

function assign(
  run: Run,
  { target, declares }: Omit<NodeOf<"assign">, "value">,
  value: Value,
): void {
  if (target.kind === "member") {
    return writeMember(
      run,
      evaluate(run, target.object),
      evaluate(run, target.key),
      value,
      target.at,
    );
  }
  if (target.kind !== "name") return;
  if (!declares) return run.write(target.name, value);
  let { scope } = run;
  while (declares === "function" && scope.isBlock && scope.parent) scope = scope.parent;
  run.declare(target.name, value, scope);
}

/** A field that goes into a variable which is named nowhere else has no part in what the hook does. */
function excuseUnusedReads(
  { facts, scope: { code: { text } } }: Run,
  target: Node,
  first: number,
): void {
  if (target.kind !== "name" || first === facts.fields.length) return;
  const at = text.indexOf(target.name);
  if (at < 0 || text.includes(target.name, at + 1)) return;
  for (const read of facts.fields.slice(first)) read.isGuess = true;
}

function evaluateLogic(run: Run, { operator, left, right }: NodeOf<"logic">): Value {
  const { flow, facts: { variables } } = run;
  const [mark, firstRead] = [flow.mark(), variables.length];
  const [holds, fails] = sidesOf(
    run,
    mark,
    evaluate(run, left),
    operator === "??" ? isMissing : undefined,
  );
  const [goesOn, settled] = operator === "or" ? [fails, holds] : [holds, fails];
  const reads = variables.slice(firstRead);
  flow.resume(mark, goesOn);
  const value = evaluate(run, right);
  if (operator !== "and") allowForEmpty(reads, value);
  const asFalse = (one: Value): Value =>
    one.kind === "unknown" || one.kind === "input"
      ? { ...derived([one]), kind: "unknown", isFalse: true }
      : one;
  const early = operator === "and"
    ? settled.map((end) => ({ ...end, value: mapChoice(end.value, asFalse) }))
    : settled;
  return flow.join(mark, [...early, ...flow.end(mark, value)]);
}

function evaluateIf(run: Run, node: NodeOf<"if">): Value {
  const { flow } = run;
  const mark = flow.mark();
  const [holds, fails] = decide(run, mark, node.test);
  const follow = (ends: typeof holds, body: Node) => {
    if (ends.length === 0) return [];
    flow.resume(mark, ends);
    const value = evaluate(run, body);
    // A block's value is of no use, and joining it would only cost time.
    return flow.end(mark, body.kind === "block" ? NOTHING : value);
  };
  return flow.join(mark, [...follow(holds, node.then), ...follow(fails, node.else)]);
}

/** One round stands for all, with any of the items. */
export function overItems(run: Run, collection: Value, round: (item: Value) => void): void {
  const { flow } = run;
  const { items, isOpen } = itemsOf(run, collection);
  if (items.length === 0) return;
  const once = () => round(anyOf(items));
  if (items.length === 1 && !isOpen) return once();
  run.facts.hasOtherRoutes = true;
  const topics = originsOf([collection]).filter((one) => one === "input" || one === "machine");
  // Even over a known list, the round is a branch: that leaves open whatever it adds to.
  flow.fork([() => (flow.guard(topics), once()), () => {}]);
}

function evaluateLoop(run: Run, { over, test, body, at }: NodeOf<"loop">): Value {
  const { flow } = run;
  const round = () => void flow.within("continue", () => evaluate(run, body));
  const inTurn = (item: Value) =>
    run.inScope(run.blockScope(), () => (run.declare(ITEM, item), round()));
  flow.within("break", () => {
    if (over) return overItems(run, evaluate(run, over), inTurn);
    run.facts.hasOtherRoutes = true;
    const mark = flow.mark();
    const [holds, fails] = decide(run, mark, test ?? { kind: "literal", at, value: true });
    flow.resume(mark, holds);
    round();
    flow.join(mark, [...flow.end(mark), ...fails]);
  });
  return NOTHING;
}

function evaluateClass(run: Run, node: NodeOf<"class">): Value {
  const base = node.base && evaluate(run, node.base);
  const scope = run.ownScope(run.capturedScope());
  run.inScope(scope, () => evaluate(run, node.body));
  // A method does not see the names of its class's other members.
  for (const { value } of scope.variables.values()) {
    if (value?.kind === "function" && value.scope === scope) value.scope = run.scope;
  }
  return { kind: "class", node, scope, base };
}

function evaluateName(run: Run, { name, at }: NodeOf<"name">): Value {
  run.facts.knowsItsPlace ||= OWN_PLACE.has(name);
  const value = run.read(name);
  if (!value) noteUndeclared(run, name, at);
  return value ?? library(name);
}

function evaluateBlock(run: Run, { body }: NodeOf<"block">): Value {
  let value = NOTHING;
  for (const node of body) value = evaluate(run, node);
  return value;
}

export function evaluate(run: Run, node: Node): Value {
  if (run.flow.routes.length === 0) return UNKNOWN;
  run.spend(1);
  switch (node.kind) {
    case "literal":
      return plain(node.value);
    case "text":
      return combine(node.parts.map((part) => evaluate(run, part)), concatenated);
    case "name":
      return evaluateName(run, node);
    case "member":
      return narrowed(readMember(run, evaluate(run, node.object), evaluate(run, node.key), node));
    case "call":
      return evaluateCall(run, node);
    case "spread":
      return evaluate(run, node.value);
    case "list":
      return run.box(listOf(run, node.items), true);
    case "object":
      return run.box(membersFrom(
        run,
        node.entries.map(([key, value]) => [key && evaluate(run, key), evaluate(run, value)]),
      ));
    case "function":
      return { kind: "function", node, scope: run.capturedScope() };
    case "class":
      return evaluateClass(run, node);
    case "operation":
      return evaluateOperation(run, node);
    case "logic":
      return evaluateLogic(run, node);
    case "assign": {
      const { length } = run.facts.fields;
      const value = evaluate(run, node.value);
      excuseUnusedReads(run, node.target, length);
      assign(run, node, value);
      return value;
    }
    case "block":
      return node.isScope
        ? run.inScope(run.blockScope(), () => evaluateBlock(run, node))
        : evaluateBlock(run, node);
    case "if":
      return evaluateIf(run, node);
    case "loop":
      return evaluateLoop(run, node);
    case "breakable":
      return run.flow.within("break", () => evaluate(run, node.body));
    case "try":
      return evaluateTry(run, node);
    case "jump": {
      const value = node.value ? evaluate(run, node.value) : NOTHING;
      if (node.jump === "throw") raise(run, value, node.at);
      else run.flow.jump(node.jump, value);
      return UNKNOWN;
    }
    case "import":
      return mapChoice(
        evaluate(run, node.module),
        (name) =>
          run.isPython
            ? importPython(run, textOf(name), node.member, node.at)
            : importNode(run, textOf(name), false, node.at),
      );
    case "await":
      return awaited(run, evaluate(run, node.value));
  }
}
