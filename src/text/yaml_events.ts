import { type Event, parseEvents, YAMLException } from "js-yaml";
import { LIMITS } from "../host/limits.ts";

/** The parser refuses these. NUL is left out because the client refuses it too. */
// deno-lint-ignore no-control-regex
const UNPRINTABLE = /[\x01-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]/g;

/** Stands in for a character that is plain text to the client and not to the parser. */
const PLAIN = "x";

export class TooComplex extends Error {}

function spliced(text: string, at: number, removed: number, added: string): string {
  return text.slice(0, at) + added + text.slice(at + removed);
}

function deepestIndent(text: string): number {
  return (text.match(/^[ ?:-]*/gm) ?? []).reduce((most, { length }) => Math.max(most, length), 0);
}

/**
 * Parses YAML as leniently as the client does. The parser sees a copy with stand-ins, so the events'
 * offsets belong to the `source` that is returned, which differs from `given` only in indentation.
 */
export function lenientEvents(given: string): { source: string; events: Event[] } {
  let source = given;
  let copy = given.replace(UNPRINTABLE, PLAIN);
  for (let amendments = 0; amendments <= LIMITS.nesting; amendments++) {
    if (source.length > LIMITS.frontmatterChars) {
      throw new TooComplex(`is longer than the limit of ${LIMITS.frontmatterChars} characters`);
    }
    try {
      return { source, events: parseEvents(copy, { maxDepth: LIMITS.nesting }) };
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      const at = error.mark?.position ?? 0;
      const fault = `${error.reason} at ${copy.charAt(at)}`;
      if (/^deficient indentation at [\]},]$/.test(fault)) {
        const indent = " ".repeat(deepestIndent(copy) + 1);
        [source, copy] = [spliced(source, at, 0, indent), spliced(copy, at, 0, indent)];
      } else if (/^(bad indentation .* at ,|missed comma .* at \?)$/.test(fault)) {
        copy = spliced(copy, at, 1, PLAIN);
      } else throw error;
    }
  }
  throw new TooComplex(`departs from the standard in more than ${LIMITS.nesting} places`);
}
