/** Parses Python with Lezer, whose grammar lacks a few rare forms. So most errors are not certain. */

import { parser } from "@lezer/python";
import type { Code } from "../facts.ts";
import { lowerBody } from "./python_statements.ts";
import type { Parsed } from "./tree.ts";

/** A node of Lezer's tree. A keyword's or a bracket's type is its own text. */
export interface Phrase {
  type: string;
  at: number;
  text: string;
  parts: Phrase[];
}

interface Mistake {
  at: number;
  within: Phrase;
}

/** Valid Python that the grammar takes for a mistake, and reads on after: `yield` alone, and `24.`. */
function isHarmless({ type, parts }: Phrase): boolean {
  return type.startsWith("Yield") || (type === "MemberExpression" && parts[0]?.type === "Number");
}

function phrasesOf(text: string) {
  const cursor = parser.parse(text).cursor();
  const mistakes: Mistake[] = [];
  let openBrackets = 0;
  const read = (): Phrase => {
    const { name: type, from: at, to } = cursor;
    const phrase: Phrase = { type, at, text: text.slice(at, to), parts: [] };
    if (type.length === 1) {
      openBrackets += Number("([{".includes(type)) - Number(")]}".includes(type));
    }
    if (!cursor.firstChild()) return phrase;
    do {
      if (cursor.name === "Comment") continue;
      const { type: { isError }, from } = cursor;
      if (isError && !isHarmless(phrase)) mistakes.push({ at: from, within: phrase });
      const part = read();
      if (!isError) phrase.parts.push(part);
    } while (cursor.nextSibling());
    cursor.parent();
    return phrase;
  };
  return { script: read(), mistakes, isBalanced: openBrackets === 0 };
}

const OPENS_BLOCK = /^\s*(def|class|if|elif|else|for|while|try|except|finally|with)\b/;

/** The few mistakes that no version of Python accepts. */
function isCertain(text: string, { at, within }: Mistake, isBalanced: boolean): boolean {
  const start = text.lastIndexOf("\n", at - 1) + 1;
  const line = text.slice(start, text.indexOf("\n", start) >>> 0).trimEnd();
  const lacksColon = OPENS_BLOCK.test(line) && !/[:\\#]/.test(line) && at >= start + line.length &&
    /Statement|Definition|Body/.test(within.type);
  const isMergeConflict = /^<{7} /.test(line);
  return within.type === "String" || !isBalanced || lacksColon || isMergeConflict;
}

export function parsePython({ text }: Pick<Code, "text">): Parsed {
  const { script, mistakes: [mistake], isBalanced } = phrasesOf(text);
  const error = mistake && { at: mistake.at, isCertain: isCertain(text, mistake, isBalanced) };
  return { tree: lowerBody(script, new Set()), error };
}
