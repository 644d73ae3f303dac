import type * as Babel from "@babel/types";
import { bind, keyOf, lower } from "./javascript_expressions.ts";
import {
  assignment,
  block,
  branch,
  callOf,
  ERROR,
  EXPORTS,
  ITEM,
  literal,
  memberOf,
  named,
  type Node,
  operation,
  withValue,
} from "./tree.ts";

/** What takes effect before the first statement of its block runs. */
function isHoisted(node: Babel.Node): boolean {
  const declared = "declaration" in node ? node.declaration : node;
  return declared?.type === "FunctionDeclaration";
}

export function lowerAll(statements: readonly Babel.Statement[]): Node[] {
  const rank = (one: Babel.Node) => isHoisted(one) ? 0 : one.type === "ImportDeclaration" ? 1 : 2;
  return statements.toSorted((a, b) => rank(a) - rank(b)).map(lowerStatement);
}

function exported(at: number, name: Node | string, value: Node): Node {
  return assignment(memberOf(named(at, EXPORTS), name), value);
}

function importOf({ source }: { source: Babel.StringLiteral }): Node {
  return { kind: "import", at: source.start ?? 0, module: lower(source) };
}

function lowerImport(node: Babel.ImportDeclaration): Node {
  const used = node.specifiers.filter((one) => !("importKind" in one) || one.importKind !== "type");
  const isForTypes = node.importKind === "type" ||
    (used.length === 0 && node.specifiers.length > 0);
  if (isForTypes) return lower(undefined);
  return withValue(importOf(node), (module) =>
    used.map((one) => {
      if (one.type === "ImportNamespaceSpecifier") return bind(one.local, module, "function");
      const value = one.type === "ImportSpecifier"
        ? memberOf(module, keyOf({ key: one.imported }))
        : operation(module.at, "default", module);
      return bind(one.local, value, "function");
    }));
}

function namesDeclaredBy(node: Babel.Declaration): string[] {
  const ids = node.type === "VariableDeclaration"
    ? node.declarations.map(({ id }) => id)
    : ["id" in node ? node.id : undefined];
  return ids.flatMap((id) => id?.type === "Identifier" ? id.name : []);
}

function lowerExport(node: Babel.ExportNamedDeclaration): Node {
  const { declaration, source, specifiers } = node;
  const at = node.start ?? 0;
  if (node.exportKind === "type") return lower(undefined);
  if (declaration) {
    const exports = namesDeclaredBy(declaration).map((name) => exported(at, name, named(at, name)));
    return block(at, [lowerStatement(declaration), ...exports]);
  }
  const from = (module?: Node) =>
    specifiers.map((one) => {
      const value = one.type !== "ExportSpecifier"
        ? module ?? lower(undefined)
        : module
        ? memberOf(module, keyOf({ key: one.local }))
        : lower(one.local);
      return exported(at, keyOf({ key: one.exported }), value);
    });
  return source ? withValue(importOf({ source }), from) : block(at, from());
}

/** A chain of tests. Each body runs on into the next, as it does unless a `break` ends it. */
function lowerSwitch({ discriminant, cases, start }: Babel.SwitchStatement): Node {
  const at = start ?? 0;
  const bodies: Node[] = [];
  for (const { consequent } of cases.toReversed()) {
    bodies.push(block(at, [...lowerAll(consequent), ...bodies.slice(-1)], true));
  }
  bodies.reverse();
  const body = withValue(lower(discriminant), (value) => [cases.reduceRight(
    (rest, { test }, index) =>
      test ? branch(operation(at, "===", value, lower(test)), bodies[index] ?? rest, rest) : rest,
    bodies[cases.findIndex(({ test }) => !test)] ?? lower(undefined),
  )]);
  return { kind: "breakable", at, body };
}

function lowerForEach({ type, left, right, body, start }: Babel.ForXStatement): Node {
  const at = start ?? 0;
  const declared = left.type === "VariableDeclaration" ? left.declarations[0]?.id : undefined;
  const item = bind(declared ?? left, named(at, ITEM), declared && "block");
  const over = type === "ForInStatement"
    ? callOf(memberOf(named(at, "Object"), "keys"), lower(right))
    : lower(right);
  return { kind: "loop", at, over, body: block(at, [item, lowerStatement(body)]) };
}

function lowerTry({ block: body, handler, finalizer, start }: Babel.TryStatement): Node {
  const at = start ?? 0;
  const caught = handler?.param ? [bind(handler.param, named(at, ERROR), "block")] : [];
  return {
    kind: "try",
    at,
    body: lowerStatement(body),
    handlers: handler
      ? [{ types: [], body: block(at, [...caught, lowerStatement(handler.body)], true) }]
      : [],
    finally: finalizer ? lowerStatement(finalizer) : undefined,
  };
}

export function lowerStatement(node: Babel.Node | null | undefined): Node {
  const at = node?.start ?? 0;
  switch (node?.type) {
    case "ExpressionStatement":
      return lower(node.expression);
    case "BlockStatement":
      return block(at, lowerAll(node.body), true);
    case "VariableDeclaration": {
      const declares = node.kind === "var" ? "function" : "block";
      const made = node.declare ? [] : node.declarations;
      return block(at, made.map(({ id, init }) => bind(id, lower(init), declares)));
    }
    case "FunctionDeclaration":
    case "ClassDeclaration":
      return node.id ? bind(node.id, lower(node), "block") : lower(node);
    case "TSEnumDeclaration": {
      const entries = node.body.members.map(({ id, initializer }) =>
        [keyOf({ key: id }), initializer ? lower(initializer) : operation(at, "count")] as const
      );
      return bind(node.id, { kind: "object", at, entries }, "block");
    }
    case "IfStatement":
      return branch(
        lower(node.test),
        lowerStatement(node.consequent),
        lowerStatement(node.alternate),
      );
    case "SwitchStatement":
      return lowerSwitch(node);
    case "WhileStatement":
      return { kind: "loop", at, test: lower(node.test), body: lowerStatement(node.body) };
    case "DoWhileStatement":
      return { kind: "loop", at, body: block(at, [lowerStatement(node.body), lower(node.test)]) };
    case "ForStatement": {
      const test = node.test ? lower(node.test) : undefined;
      const loop: Node = { kind: "loop", at, test, body: lowerStatement(node.body) };
      // One round stands for all, so the counter is stepped first, which makes it unknown.
      return block(at, [lowerStatement(node.init), lower(node.update), loop], true);
    }
    case "ForOfStatement":
    case "ForInStatement":
      return lowerForEach(node);
    case "LabeledStatement":
      return { kind: "breakable", at, body: lowerStatement(node.body) };
    case "TryStatement":
      return lowerTry(node);
    case "ReturnStatement":
      return { kind: "jump", at, jump: "return", value: lower(node.argument) };
    case "ThrowStatement":
      return { kind: "jump", at, jump: "throw", value: lower(node.argument) };
    case "BreakStatement":
      return { kind: "jump", at, jump: "break" };
    case "ContinueStatement":
      return { kind: "jump", at, jump: "continue" };
    case "ImportDeclaration":
      return lowerImport(node);
    case "TSImportEqualsDeclaration": {
      const { id, moduleReference: from } = node;
      return from.type === "TSExternalModuleReference"
        ? bind(id, callOf(named(at, "require"), lower(from.expression)), "function")
        : literal(at, undefined);
    }
    case "ExportNamedDeclaration":
      return lowerExport(node);
    case "ExportDefaultDeclaration":
      return exported(at, "default", lowerStatement(node.declaration));
    case "ExportAllDeclaration":
      return node.exportKind === "type"
        ? literal(at, undefined)
        : callOf(memberOf(named(at, "Object"), "assign"), named(at, EXPORTS), importOf(node));
    default:
      return lower(node);
  }
}
