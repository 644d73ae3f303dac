import assert from "node:assert/strict";
import { ALL, machine, REMOVED, STOP } from "../../support/amplihack.ts";
import { command, group, on, sandbox, SCRIPT, STATE, USER } from "../../support/sandbox.ts";

Deno.test("undo restores the bytes, and the hooks stay until cleanup is run by hand", () => {
  using box = sandbox(machine(ALL, ALL));
  const before = box.text(USER);
  assert.equal(box.start(), REMOVED);
  assert.equal(box.json(["undo", "--dry-run"]).files[0].result, "exact");
  assert.notEqual(box.text(USER), before);
  assert.match(box.run(["undo"]).stdout, /byte for byte/);
  assert.equal(box.start(), "");
  assert.equal(box.text(USER), before);
  assert.equal(box.json(["cleanup"]).removed, 8);
  box.write(USER, before);
  assert.equal(box.start(), REMOVED);
});

Deno.test("undo keeps later edits, and puts each handler back where it was", () => {
  const hooks = {
    Stop: [group(undefined, "first", STOP, "last")],
    PreToolUse: ALL.hooks.PreToolUse,
  };
  using box = sandbox(machine({ hooks }, ALL));
  const before = box.value(USER).hooks;
  box.start();
  const added = { hooks: [command("added")] };
  box.write(USER, { theme: "dark", hooks: { Stop: [added, ...box.value(USER).hooks.Stop] } });
  assert.equal(box.json(["undo"]).files[0].result, "merged");
  assert.deepEqual(box.value(USER), {
    theme: "dark",
    hooks: { ...before, Stop: [added, ...before.Stop] },
  });
});

Deno.test("undo adds no second copy of hooks that have come back by themselves", () => {
  using box = sandbox(machine(ALL, ALL));
  box.start();
  box.write(USER, { theme: "dark", ...ALL });
  const before = box.text(USER);
  assert.equal(box.json(["undo"]).files[0].result, "unchanged");
  assert.equal(box.text(USER), before);
});

Deno.test("undo walks back one change at a time, and then says that none is left", () => {
  using box = sandbox(machine(ALL, ALL, { files: { "bin/hookwarden": SCRIPT } }));
  const states = [];
  for (const args of [["install", "--binary", "../bin/hookwarden"], ["cleanup"], ["uninstall"]]) {
    states.push(box.text(USER));
    assert.equal(box.run(args).code, 0);
  }
  for (const state of states.reverse()) {
    assert.equal(box.run(["undo"]).code, 0);
    assert.equal(box.text(USER), state);
  }
  assert.deepEqual(box.run(["undo"]), {
    code: 1,
    stdout: "",
    stderr: "hookwarden: There is nothing to undo\n",
  });
});

Deno.test("undo leaves a file that has been broken since, names the backup, and works after repair", () => {
  using box = sandbox(machine(on("Stop", STOP), ALL));
  const before = box.value(USER);
  box.start();
  box.write(USER, "{ broken");
  const { code, stderr } = box.run(["undo"]);
  assert.deepEqual([code, box.text(USER)], [1, "{ broken"]);
  assert.match(stderr, /000001\.backup/);
  box.write(USER, "{}");
  box.run(["undo"]);
  assert.deepEqual(box.value(USER), before);
});

Deno.test("undo takes no earlier change for the latest when that one's record is damaged", () => {
  using box = sandbox(machine(ALL, ALL));
  const before = box.text(USER);
  box.start();
  box.write(`${STATE}/journal/000002.json`, '{"version":1,"cha');
  assert.match(box.run(["undo"]).stderr, /000002\.json is damaged\. Delete it/);
  assert.deepEqual(box.json(["undo", "--list"]).damaged.map(({ id }) => id), [2]);
  box.run(["undo", "1"]);
  assert.equal(box.text(USER), before);
});

Deno.test("files from a newer hookwarden are refused, not overwritten", () => {
  using box = sandbox(machine(ALL, ALL));
  box.write(`${STATE}/journal/000001.json`, { version: 3 });
  box.write(`${STATE}/memory.json`, { version: 2 });
  assert.match(box.run(["undo"]).stderr, /a newer hookwarden wrote it/);
  assert.match(box.start(), /Cleanup failed/);
  assert.deepEqual(box.value(`${STATE}/memory.json`), { version: 2 });
});

Deno.test("undo N reverses that change alone, and --list shows what is left", () => {
  using box = sandbox(
    machine(ALL, ALL, { files: { "other/.claude/settings.json": on("Stop", "upload") } }),
  );
  const before = box.text(USER);
  box.start();
  const { id } = box.json(["list"], { cwd: "other" }).hooks.find(({ command }) =>
    command === "upload"
  );
  assert.equal(box.json(["disable", id], { cwd: "other" }).change, 2);
  const listed = () =>
    box.json(["undo", "--list"]).changes.map((
      { id, command, automatic, folder, files },
    ) => [id, command, automatic, folder, files]);
  const disabling = [2, "disable", false, `${box.root}/other`, [
    `${box.root}/other/.claude/settings.json`,
  ]];
  assert.deepEqual(listed(), [disabling, [1, "cleanup", true, `${box.root}/project`, [
    `${box.root}/${USER}`,
  ]]]);
  assert.equal(box.run(["undo", "1"]).code, 0);
  assert.deepEqual([box.text(USER), listed()], [before, [disabling]]);
  assert.match(box.run(["undo", "1"]).stderr, /There is no change 1 to undo/);
  assert.deepEqual([["x"], ["2", "--list"]].map((args) => box.run(["undo", ...args]).code), [2, 2]);
});

Deno.test("the number of an undone change is never given to another", () => {
  using box = sandbox(machine(ALL, ALL));
  const { change } = box.json(["cleanup"]);
  box.write(USER, { theme: "dark", ...ALL });
  assert.equal(box.json(["undo"]).files[0].result, "unchanged");
  assert.ok(box.json(["cleanup"]).change > change);
});

const BACKUP = `${STATE}/journal/000001.backup`;

const OBSTACLES = {
  "the file is away": [USER, undefined, /is not there/],
  "the backup is gone": [BACKUP, undefined, /it is gone/],
  "the backup is emptied": [BACKUP, () => "", /it is damaged/],
  "the backup is altered": [BACKUP, (text) => text.replace("120", "121"), /it is damaged/],
  "the record is altered": [
    `${STATE}/journal/000001.json`,
    (text) => text.replace("120", "121"),
    /is damaged/,
  ],
};

for (const [obstacle, [name, spoil, why]] of Object.entries(OBSTACLES)) {
  Deno.test(`undo refuses while ${obstacle}, and works afterwards`, () => {
    using box = sandbox(machine(ALL, ALL));
    const before = box.text(USER);
    box.start();
    const [whole, cleaned] = [box.text(name), box.text(USER)];
    if (spoil) box.write(name, spoil(whole));
    else box.remove(name);
    const { code, stderr } = box.run(["undo"]);
    assert.equal(code, 1);
    assert.match(stderr, why);
    box.write(name, whole);
    assert.equal(box.text(USER), cleaned);
    box.run(["undo"]);
    assert.equal(box.text(USER), before);
  });
}
