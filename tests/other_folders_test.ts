import assert from "node:assert/strict";
import { ALL, machine, REMOVED, STOP } from "./support/amplihack.ts";
import { has, on, posixTest, sandbox, USER } from "./support/sandbox.ts";

const opened = (...folders) => ({
  "home/.claude.json": {
    projects: Object.fromEntries(folders.map((name) => [`@ROOT@/${name}`, {}])),
  },
});
const KEPT =
  /^Kept 8 global amplihack hooks: sessions in .* hookwarden cleanup --ignore-other-folders$/;

const RELYING = {
  "an opened folder has no hooks": { ...opened("project", "other"), "other/x": "" },
  "the home folder was opened": opened("home"),
  "an opened folder's file would be dropped": {
    ...opened("other"),
    "other/.claude/settings.json": { ...ALL, model: 5 },
  },
  "only a transcript names the folder": {
    "home/.claude/projects/slug/a.jsonl": '{"type":"queue"}\n{"cwd":"@ROOT@/other"}\n',
    "other/x": "",
  },
};

for (const [situation, files] of Object.entries(RELYING)) {
  Deno.test(`the global hooks stay, with one notice, when ${situation}`, () => {
    using box = sandbox(machine(ALL, ALL, { files }));
    assert.match(box.start(), KEPT);
    assert.equal(box.start(), "");
    assert.equal(box.json(["cleanup"]).removed, 0);
    assert.equal(box.json(["cleanup", "--ignore-other-folders"]).removed, 8);
  });
}

Deno.test("folders that are gone, or have their own copies, hold nothing up", () => {
  const files = { ...opened("project", "gone", "other"), "other/.claude/settings.json": ALL };
  using box = sandbox(machine(ALL, ALL, { files }));
  assert.equal(box.start(), REMOVED);
});

Deno.test("each hook stays for the folder that lacks it", () => {
  const { Stop: _stop, ...noStop } = ALL.hooks;
  const { PreCompact: _compact, ...noCompact } = ALL.hooks;
  const files = {
    ...opened("a", "b"),
    "a/.claude/settings.json": { hooks: noStop },
    "b/.claude/settings.json": { hooks: noCompact },
  };
  using box = sandbox(machine(ALL, ALL, { files }));
  assert.match(box.start(), /^Removed.*\nKept 2 /);
  assert.deepEqual(Object.keys(box.value(USER).hooks), ["PreCompact", "Stop"]);
});

Deno.test("the global hooks stay when the list of folders cannot be read", () => {
  using box = sandbox(machine(ALL, ALL, { files: { "home/.claude.json": '{"projects":' } }));
  assert.match(box.start(), /^Kept 8 .*other folders may need them/);
});

Deno.test("--ignore-other-folders overrides no other reason", () => {
  using box = sandbox(machine(ALL, on("Stop", STOP), { files: opened("home") }));
  assert.equal(box.json(["cleanup", "--ignore-other-folders"]).removed, 1);
});

const RELEASES = {
  "is deleted": (box) => box.remove("other"),
  "gets its own hooks": (box) => box.write("other/.claude/settings.json", ALL),
  "is forgotten by the client": (box) => box.write("home/.claude.json", {}),
};

for (const [event, release] of Object.entries(RELEASES)) {
  Deno.test(`the remembered folder stops counting once it ${event}`, () => {
    using box = sandbox(machine(ALL, ALL, { files: { ...opened("other"), "other/x": "" } }));
    assert.match(box.start(), KEPT);
    release(box);
    assert.equal(box.start(), REMOVED);
  });
}

Deno.test("a new reason gets its own notice after another has been given", () => {
  using box = sandbox(machine(ALL, ALL, { files: opened("home") }));
  assert.match(box.start(), KEPT);
  box.write("project/.claude/settings.json", { ...ALL, model: 5 });
  assert.match(box.start(), /^Kept 8 .*would not run/);
});

Deno.test("a later session in a subfolder is told once that it has no hooks", () => {
  using box = sandbox(machine(ALL, ALL, { files: { "project/src/x": "", "elsewhere/x": "" } }));
  assert.equal(box.start(), REMOVED);
  assert.match(box.start({ cwd: "project/src" }), /^No amplihack hooks run here.*hookwarden undo$/);
  assert.equal(box.start({ cwd: "project/src" }), "");
  assert.equal(box.start({ cwd: "elsewhere" }), "");
});

posixTest("so is a session in a worktree, unless that has hooks of its own", () => {
  const worktree = (name) => ["-C", "project", "worktree", "add", "-q", "--detach", `../${name}`];
  const git = [
    ["init", "-q", "project"],
    ["-C", "project", "commit", "-q", "--allow-empty", "-m", "x"],
    worktree("bare"),
    worktree("own"),
  ];
  using box = sandbox(machine(ALL, ALL, { git }));
  box.write("own/.claude/settings.json", ALL);
  assert.equal(box.start(), REMOVED);
  assert.match(box.start({ cwd: "bare" }), /hookwarden undo$/);
  assert.equal(box.start({ cwd: "own" }), "");
}, has("git"));
