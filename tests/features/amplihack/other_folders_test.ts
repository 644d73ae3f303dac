import assert from "node:assert/strict";
import { ALL, machine, REMOVED, STOP } from "../../support/amplihack.ts";
import { has, on, posixTest, sandbox, test, USER } from "../../support/sandbox.ts";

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
  assert.match(
    box.start({ cwd: "project/src" }),
    /^No amplihack hooks run here.*hookwarden undo 1$/,
  );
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
  assert.match(box.start({ cwd: "bare" }), /hookwarden undo 1$/);
  assert.equal(box.start({ cwd: "own" }), "");
}, has("git"));

const TRANSCRIPTS = "home/.claude/projects/slug";
const startedIn = (folder) => `${JSON.stringify({ cwd: `@ROOT@/${folder}` })}\n`;

Deno.test("every folder that shares a transcript folder counts", () => {
  for (const [first, second] of [["my-app", "my_app"], ["日本", "中国"]]) {
    const files = {
      [`${TRANSCRIPTS}/a.jsonl`]: startedIn(first),
      [`${TRANSCRIPTS}/b.jsonl`]: startedIn(second),
      [`${first}/.claude/settings.json`]: ALL,
      [`${second}/x`]: "",
    };
    using box = sandbox(machine(ALL, ALL, { files }));
    assert.match(box.start(), new RegExp(`^Kept 8 .*${second} have no copy`));
  }
});

const UNKNOWN = {
  "the list is empty": { "home/.claude.json": "" },
  "the list is no object": { "home/.claude.json": "[]" },
  "the list has another shape": { "home/.claude.json": { projects: [] } },
  "a transcript is empty": {
    [`${TRANSCRIPTS}/a.jsonl`]: startedIn("project"),
    [`${TRANSCRIPTS}/b.jsonl`]: "",
  },
  "a transcript is cut off": { [`${TRANSCRIPTS}/a.jsonl`]: '{"type":"queue"}\n{"cwd":"/ot' },
  "no transcript names its folder": { [`${TRANSCRIPTS}/a.jsonl`]: '{"type":"queue"}\n' },
};

for (const [situation, files] of Object.entries(UNKNOWN)) {
  Deno.test(`the other folders are unknown when ${situation}`, () => {
    using box = sandbox(machine(ALL, ALL, { files }));
    const { verdicts, unreadRecords } = box.json(["cleanup"]);
    assert.deepEqual([verdicts[0].reason.code, unreadRecords.length], ["folders-unknown", 1]);
  });
}

Deno.test("a session that ended before its first prompt holds nothing up", () => {
  const files = {
    [`${TRANSCRIPTS}/a.jsonl`]: '{"type":"queue"}\n',
    [`${TRANSCRIPTS}/b.jsonl`]: startedIn("project"),
  };
  using box = sandbox(machine(ALL, ALL, { files }));
  assert.equal(box.start(), REMOVED);
});

Deno.test("cleanup names every folder that relies on the hooks, and those that an override leaves bare", () => {
  const files = {
    ...opened("bare", "some", "full"),
    "bare/x": "",
    "some/.claude/settings.json": on("Stop", STOP),
    "full/.claude/settings.json": ALL,
  };
  using box = sandbox(machine(ALL, ALL, { files }));
  const fates = (...flags) =>
    box.json(["cleanup", "--dry-run", ...flags]).otherFolders
      .map((
        { folder, hooks, leftWithNone },
      ) => [folder.slice(box.root.length), hooks.length, leftWithNone]);
  assert.deepEqual(fates(), [["/bare", 8, false], ["/some", 7, false]]);
  assert.deepEqual(fates("--ignore-other-folders"), [["/bare", 8, true], ["/some", 7, false]]);
  assert.match(box.run(["cleanup"]).stdout, /bare {2}needs 8 hooks\n.*some {2}needs 7 hooks/);
  assert.match(
    box.run(["cleanup", "--ignore-other-folders"]).stdout,
    /bare {2}will have no amplihack hooks\n.*some {2}will lose 7 hooks/,
  );
});

test("the Kept notice says whether a hook really runs twice here", () => {
  const copies = {
    [STOP]: "None runs twice here.",
    [STOP.replaceAll('"', "")]: "1 hook will run twice here.",
    "@ROOT@/gone/amplihack-hooks stop": "None runs twice here.",
  };
  for (const [copy, sentence] of Object.entries(copies)) {
    using box = sandbox(machine(on("Stop", STOP), on("Stop", copy), { files: opened("home") }));
    assert.ok(box.start().includes(`. ${sentence} `), copy);
  }
});
