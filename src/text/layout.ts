import stringWidth from "fast-string-width";
import { printable } from "./escape.ts";

const ELLIPSIS = "…";

/** ASCII and our own marks, a column each. Most output thus never loads the Unicode tables. */
const PLAIN = /^[ -~…·→✓✗⚠█░]*$/;

/** Bounds the work on a long text. The longest emoji stay below it. */
const MOST_UNITS_PER_COLUMN = 8;

let segmenter: Intl.Segmenter | undefined;

/** How many terminal columns printable text takes. */
export function widthOf(text: string): number {
  return PLAIN.test(text) ? text.length : stringWidth(text);
}

/** What a reader sees as characters: a letter with its accents, a flag, a joined emoji. */
function charactersOf(text: string): string[] {
  if (PLAIN.test(text)) return text.split("");
  segmenter ??= new Intl.Segmenter();
  return Array.from(segmenter.segment(text), ({ segment }) => segment);
}

function take(characters: readonly string[], width: number): string[] {
  const overflow = characters.findIndex((character) => (width -= widthOf(character)) < 0);
  return characters.slice(0, overflow < 0 ? undefined : overflow);
}

/** Makes text printable and no wider than `width`. The middle goes, since the end tells more. */
export function fit(text: string, width: number): string {
  const half = width * MOST_UNITS_PER_COLUMN / 2;
  const whole = text.length <= half * 2 ? printable(text) : undefined;
  if (whole !== undefined && widthOf(whole) <= width) return whole;
  const start = charactersOf(printable(text.slice(0, half)));
  const end = charactersOf(printable(text.slice(-half)));
  const head = take(start, Math.floor((width - 1) / 3)).join("");
  const tail = take(end.reverse(), width - 1 - widthOf(head)).reverse().join("");
  return head + ELLIPSIS + tail;
}

/** As {@linkcode fit}, for text whose start tells more. */
export function fitStart(text: string, width: number): string {
  const safe = printable(text.slice(0, width * 4));
  return widthOf(safe) <= width ? safe : take([...safe], width - 1).join("") + ELLIPSIS;
}

/** Cuts text, and fills it with spaces to exactly `width`. */
export function column(text: string, width: number, cut = fit): string {
  const fitted = cut(text, width);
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
  const points = [...word];
  const pieces: string[] = [];
  for (let start = 0; start < points.length;) {
    const ahead = charactersOf(points.slice(start, start + width * MOST_UNITS_PER_COLUMN).join(""));
    const most = take(ahead, width);
    const isLast = most.length === ahead.length;
    const length = (isLast ? 0 : most.lastIndexOf("/") + 1) || Math.max(most.length, 1);
    const piece = ahead.slice(0, length).join("");
    pieces.push(piece);
    start += [...piece].length;
  }
  return pieces;
}

/** The words of a text. A command in backticks that fits on a line is one, so that it can be copied. */
function wordsToKeep(text: string, width: number): string[] {
  const marked = text.replace(
    /`(hookwarden|claude) [^`]{1,200}`/g,
    (command) => widthOf(command) + 2 <= width ? command.replaceAll(" ", "\0") : command,
  );
  return marked.split(" ").map((word) => word.replaceAll("\0", " "));
}

/** Breaks text into printable lines of at most `width`, and loses none of it. */
export function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  let line: string | undefined;
  for (const word of wordsToKeep(printable(text), width)) {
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
