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

/** Cuts a word that no line can hold, after a slash where there is one. */
function piecesOf(word: string, width: number): string[] {
  if (widthOf(word) <= width) return [word];
  const characters = [...word];
  const pieces: string[] = [];
  for (let start = 0; start < characters.length;) {
    const most = take(characters.slice(start, start + width), width);
    const isLast = start + most.length === characters.length;
    const length = (isLast ? 0 : most.lastIndexOf("/") + 1) || Math.max(most.length, 1);
    pieces.push(characters.slice(start, start += length).join(""));
  }
  return pieces;
}

/** Breaks text into printable lines of at most `width`, and loses none of it. */
export function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  let line: string | undefined;
  for (const word of printable(text).split(" ")) {
    if (line !== undefined && widthOf(line) + 1 + widthOf(word) <= width) {
      line += ` ${word}`;
      continue;
    }
    for (const piece of piecesOf(word, Math.max(width, 10))) {
      if (line !== undefined) lines.push(line);
      line = piece;
    }
  }
  return [...lines, line ?? ""];
}
