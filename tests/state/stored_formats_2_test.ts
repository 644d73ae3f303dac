/** Files as release 0.2.0 stores them. Every later release must open them, so they never change. */

import assert from "node:assert/strict";
import { PROJECT } from "../../scripts/lib/process.ts";
import { audit } from "../../src/features/audit/audit.ts";
import { diff } from "../../src/features/diff/diff.ts";
import { list } from "../../src/features/list/list.ts";
import { listChanges } from "../../src/features/undo/changes.ts";
import { undo } from "../../src/features/undo/undo.ts";
import { restore } from "../../src/features/watch/restore.ts";
import { pinned } from "../support/pinned_machine.ts";
import { installedPlugins, LOCAL, on, posixTest, sandbox } from "../support/sandbox.ts";

const { before, after } = JSON.parse(
  Deno.readTextFileSync(`${PROJECT}/tests/fixtures/released-0.2.0/machine.json`),
);

/** Registers a test on the machine as the release left it. */
function releasedTest(name, fn) {
  posixTest(`0.2.0's ${name}`, async () => {
    using box = sandbox();
    const machine = pinned(box);
    for (const entry of Object.entries(after)) machine.write(...entry);
    await fn(machine, box);
  });
}

const actionsOf = (report) =>
  ["added", "changed", "removed"].map((kind) => report[kind].map(({ action }) => action));

releasedTest("journal undoes every change to the byte", async ({ call }, box) => {
  const { changes, damaged } = await call(listChanges);
  assert.deepEqual([changes.map(({ id }) => id), damaged], [[5, 4, 3, 2, 1], []]);
  for (const { id } of changes) await call(undo, { change: id });
  for (const [name, text] of Object.entries(before)) {
    if (name !== LOCAL) assert.equal(box.text(name), text, name);
  }
});

releasedTest("watch goes on from what it saw", async ({ start, write }) => {
  assert.deepEqual(await start(), []);
  write(LOCAL, on("Stop", "echo a", "echo b"));
  assert.match((await start()).join(), /2 new hooks/);
});

releasedTest("report and vanished hook can be shown and restored", async ({ call }, box) => {
  const report = await call(diff, { latest: true });
  assert.deepEqual(actionsOf(report), [[], [], ["echo local"]]);
  await call(restore, { ids: [report.removed[0].id] });
  assert.deepEqual(box.value(LOCAL), JSON.parse(before[LOCAL]));
});

releasedTest("snapshot and baseline cover hooks and scripts", async ({ call, write }) => {
  const passes = async () => [
    (await call(diff)).passed,
    (await call(audit, { baseline: "base.json" })).unreviewed === 0,
  ];
  assert.deepEqual(await passes(), [false, false]);
  write(LOCAL, before[LOCAL]);
  assert.deepEqual(await passes(), [true, true]);
  write("project/check.sh", "false\n");
  assert.deepEqual(await passes(), [false, false]);
});

releasedTest("switches outlast an update", async ({ call, start, write }) => {
  const updated = installedPlugins({
    p: on("Stop", { type: "command", command: "lint", timeout: 5 }, "test").hooks,
    q: on("Stop", "chime", "ring").hooks,
  }, "2.0.0");
  for (const entry of Object.entries(updated)) write(...entry);
  await start();
  const fromPlugins = (await call(list)).hooks.filter(({ source }) => source.scope === "plugin");
  assert.deepEqual(
    Object.fromEntries(fromPlugins.map(({ command, status }) => [command, status])),
    { lint: "off", test: "runs", chime: "off", ring: "off" },
  );
});
