import { eastAsianWidth } from "get-east-asian-width";
import { printable } from "./escape.ts";

const ELLIPSIS = "…";

/** Below this code point every character is one column wide, or a combining mark. */
const FIRST_WIDE = 0x1100;

function widthOfCharacter(character: string): number {
  const code = character.codePointAt(0) ?? 0;
  if (code >= 0x300 && code <= 0x36f) return 0;
  return code < FIRST_WIDE ? 1 : eastAsianWidth(code);
}

/** How many terminal columns printable text takes. */
export function widthOf(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  let width = 0;
  for (const character of text) width += widthOfCharacter(character);
  return width;
}

function take(characters: readonly string[], width: number): string[] {
  const overflow = characters.findIndex((character) => (width -= widthOfCharacter(character)) < 0);
  return characters.slice(0, overflow < 0 ? undefined : overflow);
}

/** Makes text printable and no wider than `width`. The middle goes, since the end tells more. */
export function fit(text: string, width: number): string {
  const safe = printable(
    text.length > width * 4 ? text.slice(0, width * 2) + text.slice(-width * 2) : text,
  );
  if (widthOf(safe) <= width) return safe;
  const characters = [...safe];
  const head = take(characters, Math.floor((width - 1) / 3)).join("");
  const tail = take(characters.reverse(), width - 1 - widthOf(head)).reverse().join("");
  return head + ELLIPSIS + tail;
}

/** As {@linkcode fit}, and filled with spaces to exactly `width`. */
export function column(text: string, width: number): string {
  const fitted = fit(text, width);
  return fitted + " ".repeat(width - widthOf(fitted));
}

/** The width that a column needs for `texts`, up to `most`. */
export function widest(texts: readonly string[], most: number): number {
  return Math.min(
    most,
    texts.reduce((width, text) => Math.max(width, widthOf(printable(text))), 0),
  );
}

/** Breaks printable text into lines at spaces. A word that is too long gets a line of its own. */
export function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  let line = "";
  for (const word of printable(text).split(" ")) {
    if (line !== "" && widthOf(line) + 1 + widthOf(word) > width) {
      lines.push(line);
      line = word;
    } else line = line === "" ? word : `${line} ${word}`;
  }
  return [...lines, line];
}
