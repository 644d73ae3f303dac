import assert from "node:assert/strict";
import * as fc from "fast-check";
import { column, fit, widthOf, wrap } from "../../src/text/layout.ts";
import { holdsFor } from "../support/generators.ts";

const FAMILY = "👨‍👩‍👧‍👦";

const WIDTHS = [
  ["a", 1],
  ["✓", 1],
  ["⚠", 1],
  ["⚠️", 2],
  ["e\u0301", 1],
  ["ש\u05b8", 1],
  ["日", 2],
  ["ｱ", 1],
  ["🇯🇵", 2],
  ["👍🏽", 2],
  [FAMILY, 2],
];

Deno.test("a character takes the columns that a terminal gives it", () => {
  assert.deepEqual(WIDTHS.map(([text]) => [text, widthOf(text)]), WIDTHS);
});

Deno.test("a joined emoji is cut out whole, and a cut always shows", () => {
  assert.equal(fit(FAMILY.repeat(5), 10), FAMILY.repeat(5));
  assert.equal(fit(FAMILY.repeat(6), 10), `${FAMILY}…${FAMILY.repeat(3)}`);
  assert.deepEqual(wrap(FAMILY.repeat(7), 10), [FAMILY.repeat(5), FAMILY.repeat(2)]);
  assert.match(fit(`a${"\u0301".repeat(500)}z`, 10), /…/);
});

Deno.test("columns are exact, and wrapping loses nothing, for any mix of characters", () => {
  const texts = fc.array(fc.constantFrom("/", ...WIDTHS.map(([text]) => text)), { size: "large" });
  return holdsFor(100, texts, fc.integer({ min: 10, max: 40 }), (characters, width) => {
    const text = characters.join("");
    const lines = wrap(text, width);
    assert.equal(widthOf(column(text, width)), width);
    assert.equal(lines.join(""), text);
    assert.ok(lines.every((line) => widthOf(line) <= width));
  });
});
