/** The commands in a piece of shell text, roughly: enough to name it, without loading the parser. */

import { EXPANSION, type Reader, readWords } from "../text/mask_words.ts";
import type { Word } from "./model.ts";

const COMMENT_LINE = /^[ \t]*#.*$/gm;
const HERE_DOCUMENT = /(?<!<)<<-?[ \t]*['"]?(\w+)['"]?(.*)(?:\n[^]*?(?:\n\t*\1\b|$))?/g;
const BRACKET_TEST = /(?<![^\s;&|(])(?:\[\[\s.*?(?:\]\]|$)|\[(?=\s))/gm;
const PREFIX = /^(?:!|if|then|elif|else|while|until|do|time|\w+=[^]*)$/;

export function plainWord(text: string): Word {
  return { text };
}

/** The words of each simple command in order, unquoted and with `$` for each expansion. */
export function sketchCommands(text: string): Word[][] {
  const commands: Word[][] = [];
  const newReader = (): Reader => {
    let words: Word[] = [];
    let isTarget = false;
    let isComment = false;
    let parentheses = 0;
    let pipelineStart = commands.length;
    return {
      word({ text, isSyntax, quotedFrom }) {
        isComment ||= text.startsWith("#") && quotedFrom > 0;
        const isSkipped = isTarget || isComment || isSyntax || !words[0] && PREFIX.test(text);
        isTarget = false;
        if (isSkipped) return;
        if (words.push(plainWord(text.replaceAll(EXPANSION, "$"))) === 1) commands.push(words);
      },
      operator(character) {
        if ("<>".includes(character)) isTarget = true;
        else if (!isTarget) words = [];
        if (character === "\n") isComment = false;
        if (character === "(") parentheses++;
        // What stands before a lone `)` is the pattern of a `case`.
        if (character === ")" && parentheses === 0) commands.length = pipelineStart;
        else if (character === ")") parentheses--;
        if (character !== "|") pipelineStart = commands.length;
      },
    };
  };
  const code = text.replaceAll("\r\n", "\n").replace(HERE_DOCUMENT, "$2")
    .replace(COMMENT_LINE, "").replace(BRACKET_TEST, "test");
  readWords(code, () => {}, newReader);
  return commands;
}
