import assert from "node:assert/strict";
import * as fc from "fast-check";
import { readLines } from "../../src/host/lines.ts";

/** A host with one file, which gives at most `step` bytes to each read. */
function hostWith(bytes, step) {
  let position = 0;
  const read = (into) => {
    const piece = bytes.subarray(position, position += Math.min(step, into.length));
    into.set(piece);
    return piece.length || null;
  };
  return { files: { stat: () => ({ isFile: true }), open: () => ({ read, close() {} }) } };
}

Deno.test("lines are the same wherever the reads cut their characters", () => {
  const piece = fc.oneof(
    fc.constantFrom("a", "\n", "é", "€", "😀", "\ufeff").map((
      text,
    ) => [...new TextEncoder().encode(text)]),
    fc.constantFrom([0x80], [0xe2, 0x82], [0xf0, 0x9f, 0x98], [0xff]),
  );
  const isWhole = (pieces, step) => {
    const bytes = Uint8Array.from(pieces.flat());
    const expected = new TextDecoder().decode(bytes).split("\n");
    if (expected.at(-1) === "") expected.pop();
    assert.deepEqual([...readLines(hostWith(bytes, step), "file")], expected);
  };
  return fc.assert(fc.property(fc.array(piece), fc.integer({ min: 1, max: 9 }), isWhole), {
    seed: 1,
    numRuns: 2000,
  });
});
