import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import * as library from "../../mod.ts";
import { COMMANDS } from "../../src/cli/commands.ts";
import { fingerprint } from "../../src/text/hash.ts";
import { PROJECT } from "../../scripts/lib/process.ts";
import { machine } from "../support/amplihack.ts";
import {
  enabling,
  group,
  installedPlugins,
  on,
  sandbox,
  SCRIPT,
  STATE,
  USER,
} from "../support/sandbox.ts";

const STOP = "amplihack-hooks stop";
const LOG = `${PROJECT}/tests/fixtures/nine-ran/debug.txt`;
const PLUGIN = { p: on("Stop", "from-plugin").hooks };
const FLAG_SETTINGS = JSON.stringify(on("Stop", "from-flag"));
const BINARY = "../bin/hookwarden";

/** No command names the root, so that a hook has the same id on every copy of this machine. */
const TREE = machine(
  { ...on("Stop", STOP, "notify"), ...enabling("p") },
  { hooks: { Stop: [group(undefined, STOP)], PreToolUse: [group("Bash", "sh guard.sh")] } },
  {
    files: { "bin/hookwarden": SCRIPT, "project/guard.sh": "true\n", ...installedPlugins(PLUGIN) },
    executable: ["bin/hookwarden"],
  },
);

async function idOf(box, command) {
  return (await library.inventory(box.options)).hooks.find((hook) => hook.command === command).id;
}

const ID = await (async () => {
  using box = sandbox(TREE);
  return await idOf(box, "notify");
})();

const disabled = (box) => library.disable({ ...box.options, id: ID });
const withSuite = (box) =>
  box.write("project/s.json", { cases: [{ event: "Setup", expect: { ran: 0 } }] });
const installed = (box) => library.install({ ...box.options, binary: BINARY });

async function changedTwice(box) {
  await library.applyCleanup(box.options);
  await disabled(box);
}

async function editedSinceSnapshots(box) {
  await library.snapshot(box.options);
  await library.snapshot({ ...box.options, output: "base.json" });
  box.write("project/guard.sh", "false\n");
}

async function vanished(box) {
  await library.sessionStart(box.options);
  box.write(USER, enabling("p"));
}

async function drifted(box) {
  await library.disable({ ...box.options, id: await idOf(box, "from-plugin") });
  for (const entry of Object.entries(installedPlugins(PLUGIN, "2.0.0"))) box.write(...entry);
}

/** A command line, the function and options that match it, and what has happened before. */
const READING = [
  [["list"], "inventory", {}, drifted],
  [["list", "--event", "PreToolUse", "--match", "Bash"], "inventory", {
    event: "PreToolUse",
    match: "Bash",
  }],
  [["list", "--settings", FLAG_SETTINGS, "--setting-sources", "user"], "inventory", {
    flags: { settings: FLAG_SETTINGS, settingSources: ["user"] },
  }],
  [["list", "--plugin", "p", "--source", "plugin"], "inventory", { plugin: "p", source: "plugin" }],
  [["list", "--grep", "STOP", "--by", "source"], "inventory", { grep: "STOP", by: "source" }],
  [["list", "--all-folders"], "inventory", { allFolders: true }, drifted],
  [["doctor", "--all-folders"], "diagnose", { allFolders: true }],
  [["list", ID], "explain", { id: ID }],
  [["doctor"], "diagnose", {}],
  [
    [
      "try",
      "--event",
      "PreModelSwitch",
      "--trust",
      "--expect",
      "block",
      "--input",
      '{"transcript_path":""}',
    ],
    "tryHooks",
    {
      event: "PreModelSwitch",
      trust: true,
      expect: "block",
      input: { transcript_path: "" },
    },
  ],
  [["test", "s.json"], "testHooks", { files: ["s.json"] }, withSuite],
  [["doctor", "--strict", "--skip", "own-hook"], "diagnose", { strict: true, skip: ["own-hook"] }],
  [["log", "--file", LOG], "log", { file: LOG }],
  [["log", "--file", LOG, "--stats"], "log", { file: LOG, stats: true }],
  [["after-edit", "../home/.claude/settings.json", "--dry-run"], "afterEdit", {
    file: "../home/.claude/settings.json",
    dryRun: true,
  }],
  [["audit"], "audit", {}],
  [["audit", "--baseline", "base.json"], "audit", { baseline: "base.json" }, editedSinceSnapshots],
  [["diff"], "diff", {}, editedSinceSnapshots],
  [["diff", "--baseline", "base.json"], "diff", { baseline: "base.json" }, editedSinceSnapshots],
  [["cleanup", "--dry-run"], "planCleanup", {}],
  [["undo", "--list"], "listChanges", {}, changedTwice],
  [["restore", "--list"], "listLost", {}],
];

const WRITING = [
  [["try", "--event", "PreModelSwitch", "--save", "s.json"], "saveCase", {
    event: "PreModelSwitch",
    save: "s.json",
  }, withSuite],
  [["disable", ID], "disable", { id: ID }],
  [["enable", ID], "enable", { id: ID }, disabled],
  [["doctor", "--fix"], "diagnose", { fix: true }],
  [["snapshot"], "snapshot", {}],
  [["snapshot", "--output", "base.json"], "snapshot", { output: "base.json" }],
  [["restore", ID], "restore", { ids: [ID] }, vanished],
  [["cleanup"], "applyCleanup", {}],
  [["cleanup", "--ignore-other-folders"], "applyCleanup", { ignoreOtherFolders: true }],
  [["undo"], "undoChange", {}, changedTwice],
  [["undo", "1"], "undoChange", { change: 1 }, changedTwice],
  [["install", "--binary", BINARY, "--scope", "local"], "install", {
    binary: BINARY,
    scope: "local",
  }],
  [["uninstall"], "uninstall", {}, installed],
  [["session-start"], "sessionStart", {}, drifted],
  [["session-end"], "sessionEnd", {}, drifted],
  [["disable", "--plugin", "p"], "disable", { plugin: "p" }],
  [["enable", "--plugin", "p"], "enable", { plugin: "p" }, drifted],
];

/** A value as JSON has it, less what differs between two copies of a machine: root and clock. */
function portable(box, value) {
  const text = JSON.stringify(value).replaceAll(box.root, "@ROOT@")
    .replaceAll(box.root.replaceAll("/", "\\\\"), "@ROOT@")
    .replace(/[^"]*hookwarden-\w+(?=[\\/]+transcript)/g, "@SCRATCH@")
    .replaceAll(fingerprint(box.options.folder), "@FOLDER@");
  return JSON.parse(text, (key, field) => key === "time" ? typeof field : field);
}

/** Every file's text. Of the state, whose files hold times, only the names unless `whole`. */
function filesOf(box, whole = false) {
  const files = readdirSync(box.root, { recursive: true })
    .map((name) => name.replaceAll("\\", "/"))
    .filter((name) => statSync(`${box.root}/${name}`).isFile() && !name.startsWith("home/.cache"))
    .map((name) => [name, whole || !name.startsWith(STATE) ? box.text(name) : ""]);
  return portable(box, Object.fromEntries(files));
}

function compare([args, name, options, prepare], writes) {
  const title = args.join(" ").replace(LOG, "FILE").replace(FLAG_SETTINGS, "JSON");
  Deno.test(`${name}() gives the report of ${title} --json, and leaves the same files`, async () => {
    using one = sandbox(TREE);
    using twin = sandbox(TREE);
    for (const box of [one, twin]) await prepare?.(box);
    const before = filesOf(one, true);
    const report = await library[name]({ ...one.options, ...options });
    assert.deepEqual(portable(one, report), portable(twin, twin.json(args)));
    assert.deepEqual(filesOf(one), filesOf(twin));
    assert[writes ? "notDeepEqual" : "deepEqual"](filesOf(one, true), before);
  });
}

for (const row of READING) compare(row, false);

for (const row of WRITING) {
  const [args, name, options, prepare] = row;
  compare(row, true);
  compare([[...args, "--dry-run"], name, { ...options, dryRun: true }, prepare], false);
}

const ROWS = [...READING, ...WRITING];
const distinct = (names) => [...new Set(names)].sort();

Deno.test("every command has a row, and among the writing ones if it takes --dry-run", () => {
  const withFlag = (flag) =>
    Object.keys(COMMANDS).filter((name) => COMMANDS[name].parameters.flags?.[flag]).sort();
  const commandsIn = (rows) => distinct(rows.map(([[command]]) => command));
  // A completion script is the command line's own, and no report.
  assert.deepEqual(distinct([...commandsIn(ROWS), "completions"]), Object.keys(COMMANDS).sort());
  // With `test`, the flag holds back the hooks, since it writes nothing itself.
  // With `after-edit`, it holds back only the cache.
  assert.deepEqual(distinct([...commandsIn(WRITING), "test", "after-edit"]), withFlag("dryRun"));
});

Deno.test("every function that matches a command has a row, and every export is in the docs", () => {
  const others = ["AmbiguousHook", "Failure", "UsageError", "detect", "undo"];
  assert.deepEqual(
    distinct([...ROWS.map(([, name]) => name), ...others]),
    Object.keys(library).sort(),
  );
  const page = Deno.readTextFileSync(`${PROJECT}/docs/library.md`);
  assert.deepEqual(Object.keys(library).filter((name) => !page.includes(`| \`${name}\``)), []);
});

Deno.test("session-start --dry-run foretells the real run", async () => {
  using box = sandbox(TREE);
  await drifted(box);
  const before = filesOf(box);
  const planned = box.json(["session-start", "--dry-run"]);
  const done = box.json(["session-start"]);
  const changed = Object.entries(filesOf(box))
    .filter(([name, text]) => !name.startsWith(STATE) && text !== before[name]);
  assert.equal(changed.length, 2);
  assert.deepEqual(
    planned.edits.map(({ file }) => file).sort(),
    changed.map(([name]) => `${box.root}/${name}`).sort(),
  );
  assert.deepEqual(planned.cleanup.verdicts.map(({ action }) => action), ["remove"]);
  assert.ok(!box.text(USER).includes(STOP));
  assert.deepEqual([planned.warnings, done.warnings, done.notices.length], [[], [], 2]);
  assert.deepEqual(box.json(["session-start", "--dry-run"]).edits, []);
});

Deno.test("session-start --dry-run gives a notice without using it up", () => {
  using box = sandbox(machine(on("Stop", STOP), on("Stop", "amplihack-hooks other")));
  const { notices } = box.json(["session-start", "--dry-run"]);
  assert.match(notices[0], /^Kept 1 /);
  assert.deepEqual(box.json(["session-start"]).notices, notices);
  assert.deepEqual(box.json(["session-start", "--dry-run"]).notices, []);
});

Deno.test("inventory() marks the hook that a plugin's update brought back", async () => {
  using box = sandbox(TREE);
  await drifted(box);
  const { hooks } = await library.inventory(box.options);
  assert.deepEqual(hooks.filter(({ drift }) => drift).map(({ command }) => command), [
    "from-plugin",
  ]);
});

const REFUSED = [
  [["list", "--event", "PreToolUs"], "inventory", { event: "PreToolUs" }, 2, /PreToolUse/],
  [["doctor", "--skip", "own-hok"], "diagnose", { skip: ["own-hok"] }, 2, /own-hok/],
  [["list", "--plugin", "q"], "inventory", { plugin: "q" }, 2, /Did you mean p\?/],
  [["doctor", "--fix", "--all-folders"], "diagnose", { fix: true, allFolders: true }, 2, /-C/],
  [["disable", "0000000"], "disable", { id: "0000000" }, 1, /0000000/],
  [["undo", "7"], "undoChange", { change: 7 }, 1, /no change 7/],
];

for (const [args, name, options, exitCode, words] of REFUSED) {
  Deno.test(`${name}() throws the error of ${args.join(" ")}`, async () => {
    using box = sandbox(TREE);
    const { code, stderr } = box.run(args);
    assert.equal(code, exitCode);
    await assert.rejects(library[name]({ ...box.options, ...options }), (error) => {
      assert.ok(error instanceof library.Failure);
      assert.equal(error instanceof library.UsageError, exitCode === 2);
      assert.match(error.message, words);
      return stderr.includes(error.message);
    });
  });
}
