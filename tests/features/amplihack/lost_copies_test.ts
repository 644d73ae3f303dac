import assert from "node:assert/strict";
import { ALL, machine, REMOVED, STOP } from "../../support/amplihack.ts";
import {
  LOCAL,
  on,
  PROJECT_FILE,
  sandbox,
  SCRIPT,
  STATE,
  test,
  USER,
} from "../../support/sandbox.ts";

const LOST = /^⚠️ This project no longer has a working copy of (\d+) .*hookwarden undo (\d+)$/;
const { Stop: _, ...WITHOUT_STOP } = ALL.hooks;

const LOSSES = {
  "its file is deleted": [8, (box) => box.remove(PROJECT_FILE)],
  "one hook leaves its file": [1, (box) => box.write(PROJECT_FILE, { hooks: WITHOUT_STOP })],
  "the client would drop its file": [8, (box) => box.write(PROJECT_FILE, { ...ALL, model: 5 })],
  "a list of permissions is no list": [
    8,
    (box) => box.write(PROJECT_FILE, { ...ALL, permissions: { allow: "x" } }),
  ],
};

for (const [loss, [count, lose]] of Object.entries(LOSSES)) {
  Deno.test(`a project is told once, each time, when ${loss}, and the advice works`, () => {
    using box = sandbox(machine(ALL, ALL));
    const before = box.text(USER);
    assert.deepEqual([box.start(), box.start(), box.start()], [REMOVED, "", ""]);
    lose(box);
    assert.equal(LOST.exec(box.start())?.[1], String(count));
    assert.equal(box.start(), "");
    box.write(PROJECT_FILE, ALL);
    assert.equal(box.start(), "");
    lose(box);
    box.run(["undo", LOST.exec(box.start())[2]]);
    assert.equal(box.text(USER), before);
  });
}

test("a project is told when the program that its copy starts has gone", () => {
  const more = {
    files: { "project/amplihack-hooks": SCRIPT },
    executable: ["project/amplihack-hooks"],
  };
  using box = sandbox(
    machine(on("Stop", STOP), on("Stop", '"$CLAUDE_PROJECT_DIR"/amplihack-hooks stop'), more),
  );
  assert.deepEqual([box.start(), box.start()], [REMOVED, ""]);
  box.remove("project/amplihack-hooks");
  assert.match(box.start(), LOST);
});

Deno.test("so is another folder whose copy the cleanup counted on", () => {
  const files = {
    "home/.claude.json": { projects: { "@ROOT@/other": {} } },
    "other/.claude/settings.json": ALL,
  };
  using box = sandbox(machine(ALL, ALL, { files }));
  assert.equal(box.start(), REMOVED);
  box.remove("other/.claude");
  assert.match(box.start({ cwd: "other" }), LOST);
});

const NO_LOSSES = {
  "is switched off": (box) => box.run(["disable", box.idOf('" stop')]),
  "moves to the local file": (box) => (box.write(LOCAL, ALL), box.remove(PROJECT_FILE)),
  "goes after the global hooks have come back": (
    box,
  ) => (box.write(USER, ALL), box.remove(PROJECT_FILE)),
};

for (const [event, happen] of Object.entries(NO_LOSSES)) {
  Deno.test(`nothing is said of a copy that ${event}`, () => {
    using box = sandbox(machine(ALL, ALL));
    box.start();
    happen(box);
    assert.equal(box.start(), "");
  });
}

Deno.test("with the journal gone, the notice advises no undo", () => {
  using box = sandbox(machine(ALL, ALL));
  box.start();
  box.remove(`${STATE}/journal`);
  box.remove(PROJECT_FILE);
  assert.match(box.start(), /no longer has a working copy .*: amplihack install$/);
});
