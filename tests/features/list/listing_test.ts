import assert from "node:assert/strict";
import { diagnose, inventory, UsageError } from "../../../mod.ts";
import {
  command,
  enabling,
  group,
  has,
  installedPlugins,
  LOCAL,
  on,
  ON_TERMINAL,
  page,
  pluginRoot,
  posixTest,
  PROJECT_FILE,
  sandbox,
  SCRIPT,
  USER,
} from "../../support/sandbox.ts";

const LONG = "a-plugin-with-a-very-long-name";
const BOOTSTRAP = `node -e "${"prepare();".repeat(20)}" hooks/cost.js`;

const FILTERED = {
  files: {
    ...installedPlugins({
      guard: { Stop: [{ description: "Counts TOKENS", id: "cost", hooks: [command("./c.sh")] }] },
      [LONG]: { Stop: [group(undefined, command(BOOTSTRAP, { async: true }))] },
    }),
    [`${pluginRoot("guard")}/skills/s/SKILL.md`]: page("s", "from-skill"),
    [USER]: { ...on("Stop", "mine --token zq81marl"), ...enabling("guard", LONG) },
    [PROJECT_FILE]: on("SessionStart", "ours"),
  },
};

Deno.test("each filter narrows the list and its summary, and they combine", async () => {
  using box = sandbox(FILTERED);
  const names = async (view) =>
    (await inventory({ ...box.options, ...view })).hooks.map(({ name }) => name);
  assert.deepEqual(await names({ plugin: "guard" }), ["cost", "from-skill"]);
  assert.deepEqual(await names({ plugin: "guard@acme", source: "skill" }), ["from-skill"]);
  assert.deepEqual(await names({ source: "project" }), ["ours"]);
  assert.deepEqual(await names({ grep: "counts tokens" }), ["cost"]);
  assert.deepEqual(await names({ grep: "prepare(" }), ["cost.js"]);
  assert.deepEqual(await names({ grep: "zq81" }), []);
  assert.equal((await inventory({ ...box.options, source: "user" })).summary.willRun, 1);
  await assert.rejects(names({ plugin: "gaurd" }), /Did you mean guard\?/);
  await assert.rejects(names({ source: "users" }), /Did you mean user\?/);
  assert.equal(box.run(["list", "abc", "--grep", "x"]).code, 2);
});

Deno.test("--by source heads each source, and a pipe gets every row whole", () => {
  using box = sandbox(FILTERED);
  const { stdout } = box.run(["list", "--by", "source"]);
  assert.match(stdout, /^project\n {2}\w{7} {2}runs {2}SessionStart +ours$/m);
  assert.match(stdout, new RegExp(`^plugin ${LONG}@acme\n.* Stop +cost.js async {2}node`, "m"));
  assert.ok(stdout.includes(BOOTSTRAP));
});

posixTest("a terminal gets the start of a plugin's name, and the hook's name", () => {
  using box = sandbox(FILTERED);
  const { stdout } = box.run(["list"], ON_TERMINAL);
  assert.match(stdout, / plugin a-plugin-with-a-… {2}cost.js async\r$/m);
  assert.match(stdout, / plugin guard +cost {2}\.\/c\.sh\r$/m);
}, has("script"));

Deno.test("a suggestion spells a flag as the help does", () => {
  using box = sandbox();
  assert.match(box.run(["doctor", "--dry-rn"]).stderr, /did you mean --dry-run\?/);
});

const GUARD = '"$CLAUDE_PROJECT_DIR"/guard.sh';

/** `a` has a hook of its own, `b` has none, `c` is known only from a transcript, and `gone` is gone. */
function manyFolders(...userHooks) {
  const opened = ["project", "a", "b", "gone"]
    .map((name) => [`@ROOT@/${name}`, { hasTrustDialogAccepted: true }]);
  return sandbox({
    files: {
      [USER]: on("Stop", ...userHooks),
      "home/.claude.json": { projects: Object.fromEntries(opened) },
      "home/.claude/projects/c/1.jsonl": '{"type":"user","cwd":"@ROOT@/c"}\n',
      "a/.claude/settings.json": on("Stop", "/missing/own.sh"),
      "b/guard.sh": SCRIPT,
      "c/notes.txt": "",
      "project/guard.sh": SCRIPT,
    },
    executable: ["b/guard.sh", "project/guard.sh"],
  });
}

const namesIn = (box, folders) => folders?.map((folder) => folder.slice(box.root.length + 1));

Deno.test("list --all-folders gives a shared hook once, and each other with its folders", async () => {
  using box = manyFolders("shared");
  const report = await inventory({ ...box.options, allFolders: true });
  assert.deepEqual(namesIn(box, report.folders), ["project", "a", "b", "c"]);
  assert.deepEqual(report.hooks.map(({ name, folders }) => [name, namesIn(box, folders)]), [
    ["shared", undefined],
    ["own.sh", ["a"]],
  ]);
  // On Windows every folder also has the note that a policy in the registry is not read.
  const notes = report.notes.filter(({ code }) => code !== "outside-policy");
  assert.deepEqual(notes.map(({ code, folders }) => [code, namesIn(box, folders)]), [
    ["untrusted", ["c"]],
  ]);
  assert.match(
    box.run(["list", "--all-folders"]).stdout,
    /^== In every folder\nStop\n.*shared\n\n(Note: [^=]*)?== In \S+\/a\n[^]*\n2 hooks will run in 4 folders;/,
  );
});

Deno.test("a hook that one folder stops has a row for each status, and counts once", async () => {
  using box = manyFolders("shared");
  box.write("b/.claude/settings.json", { disableAllHooks: true });
  const { hooks, summary } = await inventory({ ...box.options, allFolders: true, grep: "shared" });
  assert.deepEqual(hooks.map(({ status, folders }) => [status, namesIn(box, folders)]), [
    ["runs", ["a", "c", "project"]],
    ["off", ["b"]],
  ]);
  assert.deepEqual([summary.willRun, summary.off], [1, 0]);
});

posixTest("doctor --all-folders gives each fault once, with the folders that have it", async () => {
  using box = manyFolders("/missing/shared.sh", GUARD);
  box.write("d/notes.txt", "");
  box.write("home/.claude/projects/d/1.jsonl", '{"type":"user","cwd":"@ROOT@/d"}\n');
  box.write("d/guard.sh", SCRIPT);
  box.chmod("d/guard.sh", 0o755);
  const { findings, hooks, passed } = await diagnose({ ...box.options, allFolders: true });
  assert.deepEqual(
    findings.filter(({ check }) => check === "missing-script")
      .map(({ folders }) => namesIn(box, folders)),
    [undefined, ["a", "c"], ["a"]],
  );
  assert.equal(findings.filter(({ check }) => check === "own-hook").length, 1);
  assert.deepEqual([hooks, passed], [3, false]);
  const { stdout, code } = box.run(["doctor", "--all-folders"]);
  assert.equal(code, 1);
  assert.match(stdout, /^ {4}in {4}\S+\/a,\s+\S+\/c$[^]*3 hooks checked in 5 folders/m);
  assert.doesNotMatch(stdout, /shared\.sh|own\.sh|guard\.sh/);
});

const foldersWith = async (box, id) =>
  (await diagnose({ ...box.options, allFolders: true })).findings
    .filter(({ check }) => check === id).map(({ folders }) => namesIn(box, folders));

for (const call of [GUARD, "./guard.sh", '"$(pwd)"/guard.sh', "cd . && sh guard.sh"]) {
  posixTest(`doctor --all-folders follows ${call} in a script for each folder`, async () => {
    using box = manyFolders('sh "$HOME"/outer.sh');
    box.write("home/outer.sh", `${call}\n`);
    box.write("home/.claude/projects/d/1.jsonl", '{"type":"user","cwd":"@ROOT@/d"}\n');
    box.write("d/guard.sh", SCRIPT);
    assert.deepEqual(await foldersWith(box, "missing-script"), [["a", "c"], ["a"]]);
  });
}

posixTest(
  "doctor --all-folders looks at the files of folders that have the same hooks",
  async () => {
    using box = manyFolders("true");
    box.write("b/.claude/hooks.json", on("Stop", "stray"));
    assert.deepEqual(await foldersWith(box, "misplaced-file"), [["b"]]);
    box.write(USER, on("PostToolUse", "npx -y linter"));
    box.write("b/package.json", {});
    assert.deepEqual(await foldersWith(box, "fetches-package"), [["a", "c", "project"]]);
  },
);

Deno.test("--all-folders names a record that it cannot read, and refuses what is for one folder", async () => {
  using box = manyFolders("shared");
  box.write("home/.claude.json", "{");
  const options = { ...box.options, allFolders: true };
  for (const operation of [inventory, diagnose]) {
    assert.match((await operation(options)).unreadRecords[0], /\.claude\.json cannot be read/);
  }
  await assert.rejects(diagnose({ ...options, fix: true }), UsageError);
  await assert.rejects(inventory({ ...options, flags: { addDirs: ["x"] } }), UsageError);
});

Deno.test("a file of permissions is passed over only while the client accepts it", async () => {
  using box = manyFolders("shared");
  box.write("b/.claude/settings.local.json", { permissions: { allow: "Bash" } });
  box.write(LOCAL, { permissions: { allow: ["Bash(ls)"] } });
  const { findings } = await diagnose({ ...box.options, allFolders: true });
  const invalid = findings.filter(({ check }) => check === "invalid-setting");
  assert.deepEqual(invalid.map(({ folders }) => namesIn(box, folders)), [["b"]]);
});
