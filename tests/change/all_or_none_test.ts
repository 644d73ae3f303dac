import assert from "node:assert/strict";
import { undoChange } from "../../mod.ts";
import { perform } from "../../src/change/operation.ts";
import { diagnose } from "../../src/features/doctor.ts";
import { undoableRecords } from "../../src/features/undo/changes.ts";
import { FIRST, make, NEW, PLANS, SECOND, stateOf, TREE } from "../support/changes.ts";
import { systemError, unsynced, watchedHost } from "../support/hosts.ts";
import { HOOK, project, RUN } from "../support/mendable.ts";
import { group, LOCAL, posixTest, PROJECT_FILE, sandbox, STATE, USER } from "../support/sandbox.ts";

const misspelt = (event, text) => ({ hooks: { [event]: [group(undefined, text)] } });

/** Three settings files to rewrite, and a script that lacks its execute bit. */
const FAULTY = project(
  { hooks: { Stop: [group(undefined, RUN)], setup: [group(undefined, "true a")] } },
  { [USER]: misspelt("stop", "true b"), [LOCAL]: misspelt("stop", "true c") },
  { executable: [] },
);
const FILES = [USER, PROJECT_FILE, LOCAL, HOOK];

const contents = (box) =>
  FILES.map((name) => `${Deno.statSync(`${box.root}/${name}`).mode} ${box.text(name)}`);
const leftovers = (box) =>
  ["home/.claude", "project/.claude"].flatMap((folder) => box.names(folder))
    .filter((name) => name.endsWith(".tmp"));
const records = async (box) => undoableRecords((await box.machine(unsynced())).session);

/**
 * Runs `doctor --fix` with call 1, 2, 3… of its writing as the first to fail. `failsLater` says
 * which later calls fail too. `check` is given what each failed run left.
 */
async function sweep(code, failsLater, check) {
  for (let step = 1, wasHit = true; wasHit; step++) {
    using box = sandbox(FAULTY);
    const before = contents(box);
    // Writing starts with the lock. A read that fails before it only changes what doctor finds.
    let calls = -Infinity;
    const machine = await box.machine(watchedHost((name) => {
      if (name === "lock") calls = 0;
      if (++calls === step || (calls > step && failsLater(name))) throw systemError(code);
    }));
    const { message } = await perform(machine, diagnose, { fix: true, unsafe: true })
      .then(() => ({}), (error) => error);
    wasHit = calls >= step;
    const changed = FILES.filter((_, at) => contents(box)[at] !== before[at]);
    if (message === undefined) assert.deepEqual(changed, FILES, `call ${step} claimed success`);
    else await check(box, changed, message, `call ${step}: ${message}`);
    if (changed.length > 0) await undoChange(box.options);
    assert.deepEqual(contents(box), before, `call ${step} could not be undone`);
  }
}

const WHOLE_OR_NOTHING = {
  "any one call fails": ["EIO", () => false],
  "the disk fills up at any call": ["ENOSPC", (name) => /^(create|write|sync)$/.test(name)],
};

for (const [situation, [code, failsLater]] of Object.entries(WHOLE_OR_NOTHING)) {
  posixTest(`doctor --fix changes all of its files or none when ${situation}`, async () => {
    const counts = new Set();
    await sweep(code, failsLater, async (box, changed, message, where) => {
      const isWhole = /All of the change was written; `hookwarden undo 1`/.test(message);
      assert.deepEqual(changed, isWhole ? FILES : [], where);
      assert.equal((await records(box)).length, isWhole ? 1 : 0, where);
      assert.deepEqual(leftovers(box), [], where);
      counts.add(changed.length);
    });
    assert.deepEqual(counts, new Set([0, FILES.length]));
  });
}

posixTest(
  "doctor --fix names just the files that stay changed when every later call fails",
  async () => {
    const counts = new Set();
    await sweep("EIO", () => true, (box, changed, message, where) => {
      const [, list] = /stays made in (.*); `hookwarden undo 1` takes that back$/.exec(message) ??
        [];
      const named = /All of the change/.test(message)
        ? FILES
        : list?.split(", ").map((path) => path.slice(box.root.length + 1)) ?? [];
      assert.deepEqual(new Set(named), new Set(changed), where);
      counts.add(changed.length);
    });
    assert.deepEqual(counts, new Set([0, 1, 2, 3, 4]));
  },
);

/** A host that refuses to rename anything onto `SECOND`, after calling `meanwhile`. */
function refusingSecond(meanwhile = () => {}) {
  return watchedHost((name, _from, to) => {
    if (name !== "rename" || !to.endsWith(SECOND)) return;
    meanwhile();
    throw systemError("ENOSPC");
  });
}

Deno.test("a failed change takes back its stores, and removes a file that it had created", async () => {
  using box = sandbox(TREE);
  const start = stateOf(box.root);
  const plan = (to) => [...to(NEW).add("three"), ...PLANS["change several files"](to)];

  await assert.rejects(
    make(await box.machine(refusingSecond()), box.root, plan),
    /b\.json unchanged: the disk is full$/,
  );

  assert.deepEqual(stateOf(box.root), start);
  assert.deepEqual(box.names(`${STATE}/journal`), []);
});

Deno.test("a failed change is not taken back over another program's edit, and says so", async () => {
  using box = sandbox(TREE);
  const start = box.value(FIRST);
  const host = refusingSecond(() => box.write(FIRST, { ...box.value(FIRST), outside: 1 }));

  await assert.rejects(
    make(await box.machine(host), box.root, PLANS["change several files"]),
    /The change stays made in .*a\.json, .*notices\.json; `hookwarden undo 1` takes that back$/,
  );

  await undoChange(box.options);
  assert.deepEqual(box.value(FIRST), { ...start, outside: 1 });
});
