import { type Unreadable, unreadable } from "../host/files.ts";
import { LIMITS } from "../host/limits.ts";

export const BOM = "\ufeff";

export interface JsonText {
  state: "empty" | "invalid" | "parsed";
  /** Without its byte order mark. */
  text: string;
  hasBom: boolean;
  value: unknown;
}

function isTooDeep(text: string): boolean {
  const most = LIMITS.nesting + 2;
  if (text.split("{", most).length + text.split("[", most).length <= most) return false;
  // Escapes go first: a pattern that repeats a group for each would overflow on a long string.
  const brackets = text.replace(/\\./g, "").replace(/"[^"]*"?|[^"[\]{}]+/g, "");
  let depth = 0;
  for (let index = 0; index < brackets.length && depth <= LIMITS.nesting; index++) {
    depth = "[{".includes(brackets.charAt(index)) ? depth + 1 : Math.max(depth - 1, 0);
  }
  return depth > LIMITS.nesting;
}

/** Parses strict JSON, as the client does. The value may be nested to any depth. */
export function parseUnbounded(source: string): JsonText {
  const hasBom = source.startsWith(BOM);
  const text = hasBom ? source.slice(1) : source;
  try {
    return { state: "parsed", text, hasBom, value: JSON.parse(text) };
  } catch {
    return { state: text.trim() === "" ? "empty" : "invalid", text, hasBom, value: undefined };
  }
}

/** Parses strict JSON that is safe to walk by recursion. */
export function parseJson(source: string): JsonText | Unreadable {
  return isTooDeep(source)
    ? unreadable(`it is nested deeper than the limit of ${LIMITS.nesting} levels`, true)
    : parseUnbounded(source);
}
