import { isObject } from "../../src/text/json.ts";

function both(first: unknown, second: unknown): unknown {
  if (Array.isArray(first) && Array.isArray(second)) return [...first, ...second];
  if (!isObject(first) || !isObject(second)) return second ?? first;
  const names = Object.keys({ ...first, ...second });
  return Object.fromEntries(names.map((name) => [name, both(first[name], second[name])]));
}

/** Objects field by field, and lists end to end. Of other values, the last counts. */
export function merged<Whole>(first: Whole, ...parts: Partial<Whole>[]): Whole {
  return parts.reduce(both, first) as Whole;
}
