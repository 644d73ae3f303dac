import { Failure } from "../host/errors.ts";
import type { ReplaceText } from "./change.ts";
import { textHunk } from "./preview.ts";
import type { Rewritten } from "./rewrite.ts";

const CONTEXT_CHARS = 24;

function newlinesIn(text: string): number {
  return text.match(/\n/g)?.length ?? 0;
}

/** A text held in pieces on either side of a cursor, so that an edit copies none of it. */
class Tape {
  /** On both sides, the piece next to the cursor is the last. */
  #before: string[] = [];
  #after: string[];
  #offset = 0;
  line = 1;

  constructor(text: string) {
    this.#after = [text];
  }

  /** Takes out up to `count` characters that follow the cursor. */
  cut(count: number): string {
    let taken = "";
    for (let piece; taken.length < count && (piece = this.#after.pop()) !== undefined;) {
      const length = count - taken.length;
      if (length < piece.length) this.#after.push(piece.slice(length));
      taken += piece.slice(0, length);
    }
    return taken;
  }

  /** Puts text in after the cursor. */
  put(text: string): void {
    if (text) this.#after.push(text);
  }

  moveTo(offset: number): void {
    while (this.#offset > Math.max(offset, 0)) {
      const piece = this.#before.pop() ?? "";
      const kept = Math.max(piece.length - (this.#offset - offset), 0);
      if (kept > 0) this.#before.push(piece.slice(0, kept));
      this.put(piece.slice(kept));
      this.#offset -= piece.length - kept;
      this.line -= newlinesIn(piece.slice(kept));
    }
    const passed = this.cut(offset - this.#offset);
    if (passed) this.#before.push(passed);
    this.#offset += passed.length;
    this.line += newlinesIn(passed);
  }

  slice(start: number, end: number): string {
    this.moveTo(start);
    const text = this.cut(end - this.#offset);
    this.put(text);
    return text;
  }

  whole(): string {
    const text = this.#before.concat(this.#after.toReversed()).join("");
    [this.#before, this.#after] = [[text.slice(0, this.#offset)], [text.slice(this.#offset)]];
    return text;
  }
}

/** Where `span` stands between its two neighbours: at `offset`, or else in its only place. */
function placeOf(
  tape: Tape,
  offset: number,
  span: string,
  [before, after]: readonly [string, string],
) {
  const sought = before + span + after;
  const start = offset - before.length;
  if (start >= 0 && tape.slice(start, start + sought.length) === sought) return offset;
  const text = tape.whole();
  const found = text.indexOf(sought);
  return found >= 0 && text.lastIndexOf(sought) === found ? found + before.length : undefined;
}

/** Replaces spans, in order. Those that follow one another through the text cost one pass over it. */
export function replaceTexts(text: string, changes: readonly ReplaceText[]): Rewritten {
  const tape = new Tape(text);
  const replaced: { change: ReplaceText; line: number }[] = [];
  // An edit that has moved one span has most likely moved the next as far.
  let drift = 0;
  for (const change of changes) {
    const { from, to, context: around = ["", ""] } = change;
    const offset = placeOf(tape, change.offset + drift, from, around) ??
      placeOf(tape, change.offset, from, around);
    if (offset === undefined) {
      const isMade = [drift, 0].some((by) =>
        placeOf(tape, change.offset + by, to, around) !== undefined
      );
      if (isMade) continue;
      throw new Failure("the text to replace has been edited, or stands in more than one place");
    }
    drift = offset - change.offset;
    const end = offset + from.length;
    const context = [
      tape.slice(offset - CONTEXT_CHARS, offset),
      tape.slice(end, end + CONTEXT_CHARS),
    ] as const;
    tape.moveTo(offset);
    tape.cut(from.length);
    tape.put(to);
    replaced.push({ change: { ...change, offset, context }, line: tape.line });
  }
  return {
    text: tape.whole(),
    made: replaced.map(({ change }) => change),
    hunks: () => replaced.flatMap(({ change, line }) => textHunk(line, change.from, change.to)),
  };
}
