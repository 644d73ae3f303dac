import assert from "node:assert/strict";
import { diagnose } from "../../../mod.ts";
import { LIMITS } from "../../../src/host/limits.ts";
import { latestExcerpts, mayShowFailure } from "../../../src/features/log/failing/excerpts.ts";
import { PROJECT } from "../../../scripts/lib/process.ts";
import { posixTest, PROJECT_FILE, sandbox, SCRIPT } from "../../support/sandbox.ts";

const MINUTE = 60_000;
const TIMESTAMP = /(?<="timestamp":")[^"]+/g;
const PROGRAMS = ["bin/uv", "bin/bun", "bin/python3"];

/**
 * A machine with cut-down transcripts of the real client. They are moved to a minute from now, so
 * that every file is older until a test says otherwise.
 */
function planted(name, edit = (lines) => lines) {
  const { files, executable, transcripts } = JSON.parse(
    Deno.readTextFileSync(`${PROJECT}/tests/fixtures/failing/${name}.json`),
  );
  const box = sandbox({
    files: { ...files, ...Object.fromEntries(PROGRAMS.map((path) => [path, SCRIPT])) },
    executable: [...executable, ...PROGRAMS],
  });
  const times = Object.values(transcripts).flat().join().match(TIMESTAMP).map(Date.parse);
  const shift = Date.now() + MINUTE - Math.min(...times);
  const folder = `home/.claude/projects/${`${box.root}/project`.replace(/[^a-zA-Z0-9]/g, "-")}`;
  const touch = (path, time = Math.max(...times) + shift + MINUTE) =>
    Deno.utimeSync(`${box.root}/${path}`, new Date(time), new Date(time));
  const record = (file, lines, later = 0) =>
    box.write(
      `${folder}/${file}`,
      `${lines.join("\n")}\n`.replace(
        TIMESTAMP,
        (time) => new Date(Date.parse(time) + shift + later).toISOString(),
      ),
    );
  for (const [file, lines] of Object.entries(transcripts)) record(file, edit(lines));
  const findings = async () => {
    const report = await diagnose({ ...box.options, verbose: true });
    return report.findings.filter(({ check }) => check === "keeps-failing");
  };
  return Object.assign(box, {
    transcripts,
    record,
    touch,
    findings,
    failing: async () => (await findings()).map(nameIn),
    editSettings(from, to) {
      box.write(PROJECT_FILE, box.text(PROJECT_FILE).replace(from, to));
      touch(PROJECT_FILE);
    },
  });
}

const nameIn = ({ action }) => /([\w-]+)(\.sh|\.py)?$/.exec(action)[1];
const withoutFailures = (lines) => lines.filter((line) => !line.includes('"attachment"'));

const CAUSES = {
  path: /last 8 runs.*PATH lacked `uv`, which this shell has/,
  "exec-form": /last 8 runs.*PATH lacked `bun`, which this shell has/,
  old: /Python that ran it is too old/,
  match: /Python that ran it is too old/,
  module: /module `no_such_module` was not found/,
  slow: /Cancelled at its timeout/,
  narrow: /last 4 runs.*Exit 1 does not block/,
  background: /last 8 runs.*exited with 1/,
  after: /last 5 runs/,
  "after-failure": /last 3 runs/,
};
const ALL = Object.keys(CAUSES);
const allBut = (...names) => ALL.filter((name) => !names.includes(name));

posixTest(
  "a hook that always fails is named with its cause, unlike its healthy twins",
  async () => {
    using box = planted("causes");
    const findings = await box.findings();
    assert.deepEqual(findings.map(nameIn), ALL);
    for (const finding of findings) assert.match(finding.message, CAUSES[nameIn(finding)]);
  },
);

posixTest("starts, prompts, stops and subagents are counted, over several sessions", async () => {
  using box = planted("turns");
  assert.deepEqual(await box.failing(), "start prompt stop agent-start agent-stop tool".split(" "));
});

posixTest("the report holds no output of a hook and no value from a settings file", () => {
  using box = planted("causes");
  box.write(
    "project/h/module.py",
    "import importlib, os\nimportlib.import_module(os.environ['M'])",
  );
  const { stdout } = box.run(["doctor", "--json"]);
  assert.match(stdout, /A module was not found/);
  assert.doesNotMatch(stdout, /SAID_BY_HOOK|no_such_module|exec-form|0\.3|NoneType/);
});

posixTest("log gives the same causes, and takes the command that doctor advises", async () => {
  using box = planted("causes");
  const [{ remedy }] = await box.findings();
  const { runs } = box.json(/`hookwarden (log .*)`/.exec(remedy)[1].split(" "));
  const causeOf = (name) => runs.find(({ command }) => command.includes(name)).cause;
  assert.equal(causeOf("path.sh"), "The session's PATH lacked `uv`, which this shell has");
  assert.match(causeOf("module.py"), /`no_such_module`/);
});

posixTest("a missing script's exit 2 is a failure, unless another finding has it", async () => {
  using box = planted("causes");
  const { findings } = await diagnose({ ...box.options, verbose: true, skip: ["missing-script"] });
  const named = findings.filter(({ check }) => check === "keeps-failing").map(nameIn);
  assert.deepEqual(named.filter((name) => !ALL.includes(name)), ["gone", "inner-gone"]);
});

posixTest("a script that is put back with its old date is mended", async () => {
  using box = planted("causes");
  box.write("project/h/gone.py", "pass\n");
  assert.deepEqual(await box.failing(), ALL);
});

const CHANGES = {
  "its script": [(box) => box.touch("project/h/after.sh"), allBut("after")],
  "its command": [(box) => box.editSettings("after.sh", "after.sh now"), allBut("after")],
  "its timeout": [(box) => box.editSettings("0.3", "30"), allBut("slow")],
  "its if": [(box) => box.editSettings("Bash(echo *)", "Bash(echo 1)"), allBut("narrow")],
  "its interpreter": [(box) => box.touch("bin/python3"), allBut("old", "match", "module")],
  "the folder of the program that it lacked": [
    (box) => box.touch("bin"),
    allBut("path", "exec-form"),
  ],
  "the PATH in the settings": [
    (box) => box.editSettings("{", '{"env": {"PATH": "@ROOT@/bin:/bin:/usr/bin"},'),
    [],
  ],
  "another setting only": [(box) => box.editSettings("{", '{"model": "opus",'), ALL],
};

for (const [what, [change, expected]] of Object.entries(CHANGES)) {
  posixTest(`after a change to ${what}, only what may still fail is named`, async () => {
    using box = planted("causes");
    change(box);
    // An async result names no command, so any edit of the settings may have replaced its hook.
    const named = (names) => names.filter((name) => name !== "background");
    assert.deepEqual(named(await box.failing()), named(expected));
  });
}

posixTest("a later session in which nothing fails clears every hook", async () => {
  using box = planted("causes");
  box.record("later.jsonl", withoutFailures(box.transcripts["session1.jsonl"]), MINUTE);
  assert.deepEqual(await box.failing(), []);
});

posixTest("an earlier success counts, unless the hook may have been added since", async () => {
  using box = planted("causes");
  box.record("earlier.jsonl", withoutFailures(box.transcripts["session1.jsonl"]), -MINUTE / 2);
  assert.deepEqual(await box.failing(), []);
  box.touch(PROJECT_FILE, Date.now() + MINUTE * 0.75);
  assert.deepEqual(await box.failing(), ALL);
});

posixTest("the sessions of another folder with the same slug do not count", async () => {
  const elsewhere = (line) => line.replace('"cwd":"@ROOT@/project"', '"cwd":"@ROOT@-project"');
  using box = planted("causes", (lines) => lines.map(elsewhere));
  assert.deepEqual(await box.failing(), []);
});

posixTest(
  "a plugin that was updated in mid-session needs a restart, until it has one",
  async () => {
    using box = planted("update");
    const [finding, ...others] = await box.findings();
    assert.match(finding.message, /^Plugin p@m, in 2 hooks: .* updated or removed in mid-session/);
    assert.match(finding.remedy, /^Restart each session/);
    assert.deepEqual(others, []);

    const lines = box.transcripts["session1.jsonl"];
    const resumed = withoutFailures(lines).map((line) =>
      line.replace(TIMESTAMP, (time) => new Date(Date.parse(time) + MINUTE).toISOString())
        .replaceAll("toolu_", "later_")
    );
    box.record("session1.jsonl", [...lines, ...resumed]);
    assert.deepEqual(await box.findings(), []);
  },
);

posixTest("the failures of a plugin's earlier version are not held against it", async () => {
  const crashing = (line) => line.replace("Failed to run: Plugin directory", "It broke");
  const thrice = (lines) =>
    [0, 1, 2].flatMap(() => lines.filter((line) => /attachment/.test(line)));
  using box = planted("update", (lines) => thrice(lines).map(crashing));
  assert.equal((await box.findings()).length, 2);
  box.touch("home/.claude/plugins/cache/m/p/1.1.0/hooks/hooks.json");
  assert.deepEqual(await box.findings(), []);
});

posixTest(
  "of a long transcript only the ends are read, and they still show its start",
  async () => {
    const filler = JSON.stringify({ type: "other", text: "x".repeat(LIMITS.sessionTailBytes * 3) });
    using box = planted("turns", (lines) => lines.toSpliced(5, 0, filler));
    assert.ok((await box.failing()).includes("start"));
    for (let index = 0; index < 9; index++) box.record(`${index}.jsonl`, [filler]);
    const sessions = latestExcerpts(box.session());
    assert.equal(sessions.length, LIMITS.recentSessions);
    for (const { head, tail } of sessions.flatMap(({ excerpts }) => excerpts)) {
      assert.ok(
        head.length <= LIMITS.transcriptHeadBytes && tail.length <= LIMITS.sessionTailBytes,
      );
    }
  },
);

posixTest("transcripts with no sign of a failure are not parsed", () => {
  using healthy = planted("turns", withoutFailures);
  using failing = planted("turns");
  const isParsed = (box) => latestExcerpts(box.session()).some(mayShowFailure);
  assert.deepEqual([isParsed(healthy), isParsed(failing)], [false, true]);
});
