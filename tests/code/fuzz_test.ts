import assert from "node:assert/strict";
import * as fc from "fast-check";
import { LIMITS } from "../../src/host/limits.ts";
import { Run } from "../../src/code/evaluator/run.ts";
import { NODE, NODE_START, PYTHON, PYTHON_START } from "../support/script_samples.ts";
import { follow, routesOf } from "../support/scripts.ts";

const LANGUAGES = [["/a.py", PYTHON_START, PYTHON], ["/a.ts", NODE_START, NODE]];
const RUNS = Number(Deno.env.get("FUZZ_RUNS") ?? 600);

for (const [file, start, samples] of LANGUAGES) {
  const scripts = Object.values(samples).map(([text]) => text.match(/\w+|"[^"\n]*"|\s+|./g));
  const tokens = [...new Set(scripts.flat())];
  const isWord = (token) => /^[\w"]/.test(token);
  const words = tokens.filter(isWord);
  // Most changes of any token break the syntax, so most mutations swap a word for another.
  const mutation = fc.tuple(fc.nat(), fc.nat(), fc.integer({ min: 0, max: 7 }));
  const mutated = fc.tuple(
    fc.constantFrom(...scripts),
    fc.constantFrom(...scripts),
    fc.array(mutation, { maxLength: 4 }),
  )
    .map(([first, second, mutations]) => {
      const all = [...first, "\n", ...second];
      for (const [place, pick, kind] of mutations) {
        const at = place % all.length;
        if (kind === 0) all.splice(at, 1);
        else if (kind === 1) all.splice(at, 0, tokens[pick % tokens.length]);
        else if (isWord(all[at])) all[at] = words[pick % words.length];
      }
      return start + all.join("");
    });

  Deno.test(`a mutated script never crashes the evaluator or loses every route, in ${file}`, async () => {
    await fc.assert(
      fc.asyncProperty(mutated, async (text) => {
        const { routes, facts } = await follow(file, text);
        assert.ok(routes.length > 0 && routes.length <= LIMITS.scriptRoutes);
        assert.ok(!facts.gaps.some(({ cause }) => cause === "too-long"));
      }),
      { seed: 19, numRuns: RUNS },
    );
  });
}

/** The evaluator counts its own work, which unlike time is the same on every machine. */
async function stepsFor(file, text) {
  const { spend } = Run.prototype;
  let steps = 0;
  Run.prototype.spend = function (count) {
    steps += count;
    spend.call(this, count);
  };
  try {
    return { ...await follow(file, text), steps };
  } finally {
    Run.prototype.spend = spend;
  }
}

const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");

const SHAPES = {
  "tests that print": (n) => lines(n, (i) => `if (call.a${i}) console.error("${i}");`),
  "tests that exit": (n) => lines(n, (i) => `if (call.a${i}) process.exit(2);`),
  "tests that add to a text": (n) =>
    `let s = "";${lines(n, (i) => `if (call.a${i}) s += "${i}";`)}`,
  "tests that set one member": (n) =>
    `const o = {};${lines(n, (i) => `if (call.a${i}) o.a = ${i};`)}`,
  "calls of one helper": (n) => `const f = (a) => a ? 1 : 2;${lines(n, (i) => `f(call.a${i});`)}`,
  "returns from one function": (n) =>
    `(() => {${lines(n, (i) => `if (call.a${i}) return ${i};`)}})()`,
};

for (const [what, make] of Object.entries(SHAPES)) {
  Deno.test(`the work on ${what} grows no faster than they do`, async () => {
    const [few, many] = [
      await stepsFor("/a.js", NODE_START + make(100)),
      await stepsFor("/a.js", NODE_START + make(400)),
    ];
    assert.ok(many.steps < LIMITS.codeSteps);
    assert.ok(many.steps < few.steps * 5, `${few.steps} and ${many.steps}`);
  });
}

Deno.test("calls that double at each level are given up, and nothing is claimed of them", async () => {
  const helpers = lines(30, (i) => `function f${i}() { f${i + 1}(); f${i + 1}(); }`);
  const followed = await stepsFor("/a.js", `${helpers} function f30() { console.log("a"); } f0();`);
  assert.deepEqual([routesOf(followed), followed.facts.gaps[0].cause], [["?"], "too-long"]);
  assert.ok(followed.steps < LIMITS.codeSteps * 1.1);
});
