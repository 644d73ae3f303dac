import { distance } from "fastest-levenshtein";
import { UsageError } from "../host/errors.ts";

const MAX_WORD_LENGTH = 64;

/** The known word that `word` most likely misspells, if any is near enough. */
export function nearest(word: string, known: Iterable<string>): string | undefined {
  if (word.length > MAX_WORD_LENGTH) return undefined;
  const plain = (text: string) => text.toLowerCase().replace(/[_-]/g, "");
  let best: string | undefined;
  let bestDistance = Math.max(2, Math.floor(word.length / 3)) + 1;
  for (const candidate of known) {
    const apart = distance(plain(word), plain(candidate));
    if (apart < bestDistance) [best, bestDistance] = [candidate, apart];
  }
  return best;
}

/** A sentence to follow a complaint about `word`, or "" when nothing is near. */
export function didYouMean(word: string, known: Iterable<string>): string {
  const guess = nearest(word, known);
  return guess ? ` Did you mean ${guess}?` : "";
}

export function unknownName(what: string, name: string, known: Iterable<string>): UsageError {
  return new UsageError(`There is no ${what} named "${name}".${didYouMean(name, known)}`);
}

/** Whether `word` differs from `meant` only in case, in one letter, or in the order of letters. */
export function isSlipFor(word: string, meant: string): boolean {
  if (Math.abs(word.length - meant.length) > 1) return false;
  const [a, b] = [word.toLowerCase(), meant.toLowerCase()];
  const letters = (text: string) => [...text].sort().join("");
  return a === b || (b.length > 3 && (distance(a, b) === 1 || letters(a) === letters(b)));
}
