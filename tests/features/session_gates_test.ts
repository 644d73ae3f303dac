import assert from "node:assert/strict";
import { denoHost } from "../../src/host/deno_host.ts";
import { isQuietEnd, isQuietStart } from "../../src/features/session_gates.ts";
import {
  CONFIG,
  enabling,
  installedPlugins,
  on,
  page,
  PROJECT_FILE,
  sandbox,
  STATE,
  USER,
} from "../support/sandbox.ts";

const AMPLIHACK = on("Stop", "amplihack-hooks stop");
const plugin = (version) => installedPlugins({ p: on("Stop", "lint").hooks }, version);

/** What changes, and whether `session-end` has nothing to do about it. */
const CHANGES = {
  "a new skill": [{ "home/.claude/skills/s/SKILL.md": page("s", "echo s") }, true],
  "a global copy of amplihack's hook": [{ [USER]: { ...enabling("p"), ...AMPLIHACK } }, true],
  "turning the watch off": [{ [CONFIG]: { watch: false } }, true],
  "an update of a disabled plugin": [plugin("2.0.0"), false],
};

async function settled() {
  const box = sandbox({ files: { [USER]: enabling("p"), [PROJECT_FILE]: AMPLIHACK, ...plugin() } });
  box.run(["disable", "--plugin", "p"]);
  await settle(box);
  return box;
}

/** A file written within the tick of a look is not trusted, so it takes a later look. */
async function settle(box) {
  box.start();
  await denoHost.sleep(100);
  box.start();
}

async function quiet(box) {
  const { session } = await box.machine();
  return [isQuietStart(session), isQuietEnd(session)];
}

for (const [what, [files, isEndQuiet]] of Object.entries(CHANGES)) {
  Deno.test(`the hook's steps load after ${what}, and only until it is dealt with`, async () => {
    using box = await settled();
    assert.deepEqual(await quiet(box), [true, true]);
    for (const entry of Object.entries(files)) box.write(...entry);
    assert.deepEqual(await quiet(box), [false, isEndQuiet]);
    await settle(box);
    assert.deepEqual(await quiet(box), [true, true]);
  });
}

Deno.test("a damaged store is left for the hook's steps to name", async () => {
  using box = await settled();
  box.write(`${STATE}/switches.json`, "{");
  assert.deepEqual(await quiet(box), [false, false]);
});
