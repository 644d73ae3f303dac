/** Every module that a script names, whether or not a run would get there. */

import { LIMITS } from "../host/limits.ts";
import type { Code } from "./facts.ts";
import { parseCode } from "./syntax/parsers.ts";
import { childrenOf, type Language, type Node } from "./syntax/tree.ts";

function isRequire(callee: Node): boolean {
  if (callee.kind === "name") return /require$/i.test(callee.name);
  if (callee.kind === "call") return isRequire(callee.callee);
  // As in `require.resolve` and `module.require`.
  return callee.kind === "member" &&
    (isRequire(callee.object) || (callee.key.kind === "literal" && callee.key.value === "require"));
}

function importedBy(node: Node): string | undefined {
  const given = node.kind === "import"
    ? node.module
    : node.kind === "call" && isRequire(node.callee) && node.args[0];
  const name = given && given.kind === "text" && given.parts.length === 1 ? given.parts[0] : given;
  if (!name || name.kind !== "literal" || typeof name.value !== "string") return undefined;
  const member = node.kind === "import" && node.member;
  return member ? `${name.value}${name.value.endsWith(".") ? "" : "."}${member}` : name.value;
}

/**
 * Python's `from a import b` gives `a.b`. Undefined for code that is too long or cannot be parsed.
 * It needs its parser, so call it inside `whenLoaded`.
 */
export function importsIn(
  language: Language,
  code: Pick<Code, "text" | "file">,
): Set<string> | undefined {
  // Parsing is dear, and most small modules of data import nothing.
  if (!/import|require|export|\\u/i.test(code.text)) return new Set();
  const { tree } = code.text.length <= LIMITS.scriptBytes ? parseCode(language, code) : {};
  if (!tree) return undefined;
  const names = new Set<string>();
  const left = [tree];
  for (let node; (node = left.pop());) {
    const name = importedBy(node);
    if (name) names.add(name);
    for (const child of childrenOf(node)) if (child) left.push(child);
  }
  return names;
}
