import * as fc from "fast-check";

export const SEED = 20270102;

export function holdsFor(numRuns, ...generatorsAndTest) {
  const test = generatorsAndTest.pop();
  const property = fc.property(
    ...generatorsAndTest,
    async (...values) => void await test(...values),
  );
  return fc.assert(property, { seed: SEED, numRuns });
}

/** The ways in which people and programs lay out JSON. */
export const style = fc.record({
  indent: fc.constantFrom("", " ", "  ", "    ", "\t"),
  newline: fc.constantFrom("\n", "\r\n"),
  colon: fc.constantFrom(":", ": ", " : "),
  comma: fc.constantFrom(",", " ,", ", "),
  slash: fc.constantFrom("/", "\\/"),
  tail: fc.constantFrom("", "\n", "\r\n\r\n"),
});

/** Stands for a number that would not survive being parsed and written again. */
export const BIG = "<big>";
export const BIG_TEXT = "12345678901234567890.10";

export function spell(value, layout) {
  const { indent, newline, colon, comma, slash, tail } = layout;
  const write = (inner, depth) => {
    if (inner === BIG) return BIG_TEXT;
    if (typeof inner !== "object" || inner === null) {
      return JSON.stringify(inner).replaceAll("/", slash);
    }
    const gap = (level) => indent && newline + indent.repeat(level);
    const members = Array.isArray(inner)
      ? inner.map((item) => write(item, depth + 1))
      : Object.entries(inner).filter(([, item]) => item !== undefined)
        .map(([key, item]) => JSON.stringify(key) + colon + write(item, depth + 1));
    const [open, close] = Array.isArray(inner) ? "[]" : "{}";
    if (members.length === 0) return open + close;
    return open + members.map((member) => gap(depth + 1) + member).join(comma) + gap(depth) + close;
  };
  return write(value, 0) + tail;
}

export const OURS = "/opt/tools/amplihack/hooks/stop.py";

const handler = fc.record({
  type: fc.constant("command"),
  command: fc.oneof(
    fc.constant(OURS),
    fc.string({ unit: "grapheme", maxLength: 6 }).map((text) => `other ${text} "},]`),
  ),
  timeout: fc.option(fc.integer({ min: 1, max: 99 }), { nil: undefined }),
});

const group = fc.record({
  matcher: fc.constantFrom(undefined, "", "*"),
  hooks: fc.array(handler, { maxLength: 3 }),
});

export const EVENTS = ["SessionStart", "PreToolUse", "Stop"];

export const settings = fc.record({
  before: fc.constantFrom(BIG, "é😀", [1, [2], {}]),
  hooks: fc.dictionary(fc.constantFrom(...EVENTS), fc.array(group, { maxLength: 3 }), {
    minKeys: 1,
  }),
  after: fc.constantFrom(undefined, BIG, { 2: "b", 1: "a" }),
});
