import { attempt } from "../../host/errors.ts";
import { LIMITS } from "../../host/limits.ts";
import { HOLE } from "../../code/facts.ts";

const TOKEN = /\s*("(?:[^"\\]|\\[^])*"|[\w$]+|\S)/y;

export const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "\r", "\\": "\\" };

const CONSTANTS: Readonly<Record<string, boolean | null>> = {
  true: true,
  false: false,
  null: null,
};

/** The text of a string, with a hole for each interpolation. */
function stringValue(token: string): string | undefined {
  return /^"([^]*)"$/.exec(token)?.[1]?.replace(/\\\([^()]*\)/g, HOLE)
    .replace(/\\([^])/g, (_, one) => ESCAPES[one] ?? one);
}

/**
 * Reads the string or object that a jq filter writes out at `start`. Any other value in it is a
 * hole, and any other member makes all of it unknown.
 */
export function literalAt(
  text: string,
  start: number,
): { value: unknown; end: number } | undefined {
  let end = start;
  const peek = () => {
    TOKEN.lastIndex = end;
    return TOKEN.exec(text)?.[1] ?? "";
  };
  const take = () => {
    const token = peek();
    if (!token || end - start > LIMITS.commandChars) throw new RangeError();
    end = TOKEN.lastIndex;
    return token;
  };
  const skipToEndOfMember = () => {
    const from = end;
    for (let depth = 0; depth > 0 || !/^[,}]$/.test(peek());) {
      const token = take();
      depth += Number(/^[([{]$/.test(token)) - Number(/^[)\]}]$/.test(token));
    }
    return end > from;
  };
  const value = (): unknown => {
    if (/^[([]$/.test(peek())) return HOLE;
    const token = take();
    if (token !== "{") {
      return Object.hasOwn(CONSTANTS, token) ? CONSTANTS[token] : stringValue(token) ?? HOLE;
    }
    const members: [string, unknown][] = [];
    while (peek() !== "}") {
      const key = take();
      const name = stringValue(key) ?? key.replace(/^\$/, "");
      if (!/^[\w-]+$/.test(name) || !/^[:,}]$/.test(peek())) throw new RangeError();
      const given = peek() === ":" && take() ? value() : HOLE;
      members.push([name, skipToEndOfMember() ? HOLE : given]);
      if (peek() === ",") take();
    }
    take();
    return Object.fromEntries(members);
  };
  return attempt(() => ({ value: value(), end }));
}
