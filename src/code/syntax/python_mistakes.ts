/**
 * Lezer's grammar is made for editors. It lacks a few rare forms of valid Python, and it lets a few
 * mistakes pass. These rules pick out what every version of Python 3 rejects.
 */

import type { Phrase } from "./python.ts";

/** A place at which the parser found something that it did not expect. */
export interface Stumble {
  at: number;
  within: Phrase;
}

const OPENS_BLOCK = /^\s*(def|class|if|elif|else|for|while|try|except|finally|with)\b/;

function lineStart(text: string, at: number): number {
  return at === 0 ? 0 : text.lastIndexOf("\n", at - 1) + 1;
}

/** Valid Python that the parser stumbles at, and then reads rightly: `yield` alone, and `24.`. */
export function isHarmless({ type, parts }: Phrase): boolean {
  return type.startsWith("Yield") || (type === "MemberExpression" && parts[0]?.type === "Number");
}

export function isSureMistake(text: string, { at, within }: Stumble, isBalanced: boolean): boolean {
  const start = lineStart(text, at);
  const line = text.slice(start, text.indexOf("\n", start) >>> 0).trimEnd();
  if (/\bf["']|\f/i.test(line) || within.type.startsWith("Format")) return false;
  const lacksColon = OPENS_BLOCK.test(line) && !/[:\\#]/.test(line) && at >= start + line.length &&
    /Statement|Definition|Body/.test(within.type);
  const lacksBody = within.type === "Body" && within.parts.length === 1 && at === start;
  const isBlockAfterSemicolon = /;\s*$/.test(text.slice(start, at)) &&
    OPENS_BLOCK.test(text.slice(at, at + 20));
  return !isBalanced || lacksColon || lacksBody || isBlockAfterSemicolon || /^<{7} /.test(line);
}

/** Where a phrase that the parser has accepted has a mistake all the same. */
export function overlookedIn(
  text: string,
  { type, at, text: own, parts }: Phrase,
): number | undefined {
  if (type === "String") return /["']$/.test(own) ? undefined : at;
  if (type === "PrintStatement") return parts[1]?.type.endsWith("String") ? at : undefined;
  if (type === "TryStatement") return parts.length === 2 ? at : undefined;
  if (type !== "Script" && type !== "Body") return undefined;
  const indents = parts.filter((part) => /^[A-Z]/.test(part.type))
    .map(({ at }) => ({ at, indent: text.slice(lineStart(text, at), at) }))
    .filter(({ indent }) => /^ *$/.test(indent));
  const usual = type === "Script" ? "" : indents[0]?.indent;
  return indents.find(({ indent }) => indent !== usual)?.at;
}
