import { distance } from "fastest-levenshtein";
import { UsageError } from "../host/errors.ts";
import { plainName } from "./words.ts";

const MAX_WORD_LENGTH = 64;

/** The known word that `word` most likely misspells, if any is near enough. */
export function nearest(word: string, known: Iterable<string>): string | undefined {
  if (word.length > MAX_WORD_LENGTH) return undefined;
  let best: string | undefined;
  let bestDistance = Math.max(2, Math.floor(word.length / 3)) + 1;
  for (const candidate of known) {
    const apart = distance(plainName(word), plainName(candidate));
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

/** Names as short as this are one letter away from too many other words. */
const SHORT_NAME = 4;

/**
 * Whether `word` differs from `meant` only in case and separators, in one letter, or in the order
 * of two neighbours. A mark at either end, as in `_Stop` or `StopX`, switches a name off on purpose.
 */
function isSlipFor(word: string, meant: string): boolean {
  if (word.length > MAX_WORD_LENGTH || !/^[a-z].*[a-z]$/i.test(word.trim())) return false;
  const [a, b] = [plainName(word), plainName(meant)];
  if (a === b) return true;
  if (b.length < SHORT_NAME) return false;
  if (a.includes(b)) return a === `${b}s` || a === b + b.at(-1);
  const isSwap = [...b].some((_, at) => a === b.slice(0, at) + b[at + 1] + b[at] + b.slice(at + 2));
  const isShortened = a.length < b.length && a[0] === b[0];
  return isSwap || ((b.length > SHORT_NAME || isShortened) && distance(a, b) === 1);
}

/** The known name of which `word` is a slip, if there is just one. */
export function meantBy(word: string, known: Iterable<string>): string | undefined {
  const [meant, other] = [...known].filter((name) => isSlipFor(word, name));
  return other ? undefined : meant;
}
