import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import { tryHooks } from "../mod.ts";
import { baseName } from "../src/host/paths.ts";
import { CLIENT_VERSION } from "../src/client/events.ts";
import { rooted } from "../scripts/lib/tree.ts";
import { EFFECTS_DIR, readCase, savedCases } from "../scripts/recorder/case.ts";
import { tokensIn } from "../scripts/recorder/effect.ts";
import { finished, posixTest, program, sandbox } from "./support/sandbox.ts";

/** Asks the binary if there is one, and otherwise the library, which starts faster than the source. */
async function effectIn(box, { event, match, input }, [flag, value] = []) {
  const pluginDirs = flag === "--plugin-dir" ? [value] : [];
  if (!program.isCompiled) {
    const request = { event, match, input, trust: true, flags: { pluginDirs } };
    return (await tryHooks({ ...box.options, ...request })).effect;
  }
  const child = box.spawn([
    ...["try", "--json", "--trust", "--event", event, "--input", JSON.stringify(input)],
    ...match ? ["--match", match] : [],
    ...pluginDirs.flatMap((folder) => [flag, folder]),
  ]);
  return JSON.parse(finished(await child.output()).stdout).effect;
}

async function mismatchIn(path) {
  const saved = readCase(path);
  assert.equal(saved.client, CLIENT_VERSION, path);
  using box = sandbox(saved);
  const recorded = JSON.parse(rooted(JSON.stringify(saved), box.root));
  const { blocked, toModel, updatedInput } = await effectIn(box, recorded.try, recorded.args);
  const predicted = { blocked, toModel: tokensIn(toModel), ...updatedInput && { updatedInput } };
  return isDeepStrictEqual(predicted, recorded.effect)
    ? []
    : [{ case: baseName(path), predicted, recorded: recorded.effect }];
}

/** Many of the hooks only wait, so several cases run at a time. */
const SIDE_BY_SIDE = 4;

posixTest("try predicts every effect that the client was recorded to have", async () => {
  const waiting = savedCases(EFFECTS_DIR);
  assert.ok(waiting.length > 0);
  const mismatches = [];
  await Promise.all(Array.from({ length: SIDE_BY_SIDE }, async () => {
    while (waiting.length > 0) mismatches.push(...await mismatchIn(waiting.pop()));
  }));
  assert.deepEqual(mismatches, []);
});
