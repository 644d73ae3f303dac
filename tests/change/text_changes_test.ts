import assert from "node:assert/strict";
import * as fc from "fast-check";
import { inverse } from "../../src/change/change.ts";
import { rewrite } from "../../src/change/rewrite.ts";

const replacing = (offset, from, to) => ({ kind: "text", file: "f", offset, from, to });
const undone = (text, made) => rewrite(text, made.map(inverse).reverse()).text;

Deno.test("replacements in any order give the text, lines and context that one at a time would", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "b", "\n"), maxLength: 80, size: "max" });
  const steps = fc.array(fc.tuple(fc.nat(), fc.nat(3), fc.constantFrom("", "x", "y\ny")));
  const holds = (start, steps) => {
    let now = start;
    const expected = steps.map(([place, length, to]) => {
      const offset = place % (now.length + 1);
      const [head, tail] = [now.slice(0, offset), now.slice(offset + length)];
      const change = replacing(offset, now.slice(offset, offset + length), to);
      now = head + to + tail;
      const made = { ...change, context: [head.slice(-24), tail.slice(0, 24)] };
      return { change, made, heading: `@@ line ${head.split("\n").length} @@` };
    });
    const result = rewrite(start, expected.map(({ change }) => change));
    assert.equal(result.text, now);
    assert.deepEqual(result.made, expected.map(({ made }) => made));
    assert.deepEqual(
      result.hunks().filter((line) => line.startsWith("@@")),
      expected.map(({ heading }) => heading),
    );
    assert.equal(undone(now, result.made), start);
  };
  return fc.assert(fc.property(text, steps, holds), { seed: 1, numRuns: 500 });
});

Deno.test("fifty thousand commas go, and come back although the text has moved since", () => {
  const text = `[${"[1,], ".repeat(50_000)}0]`;
  const offsets = Array.from(text.matchAll(/,\]/g), ({ index }) => index).reverse();
  const result = rewrite(text, offsets.map((offset) => replacing(offset, ",", "")));
  assert.ok(result.text === text.replaceAll(",]", "]"));
  assert.ok(undone(`  ${result.text}`, result.made) === `  ${text}`);
});
