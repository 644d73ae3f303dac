import assert from "node:assert/strict";
import { saveCase, testHooks, undoChange } from "../../../mod.ts";
import { has, on, posixTest, unwrapped } from "../../support/sandbox.ts";
import { shellTest } from "../../support/shells.ts";
import { answering, GUARD, SUITE, withProject } from "../../support/suites.ts";

const DELETE = { event: "PreToolUse", input: { tool_input: { command: "rm -rf build" } } };

const save = (box, request) =>
  saveCase({ ...box.options, save: ".claude/hooks.test.yaml", ...request });

shellTest("try --save starts a suite that passes, adds no case twice, and can be undone", () => {
  using box = withProject(on("PreToolUse", GUARD));
  const args = ["try", "--event", "PreToolUse", "--input", JSON.stringify(DELETE.input)];
  const run = (...more) => box.run([...args, "--save", ".claude/hooks.test.yaml", ...more]);
  assert.match(run("--dry-run").stdout, /nothing was added/);
  assert.equal(run("--setting-sources", "user").code, 2);
  assert.ok(!box.exists(SUITE));
  assert.match(run().stdout, /is blocked[^]*Added to \.\/\.claude\/hooks\.test\.yaml/);
  assert.match(run().stdout, /has this case already/);
  assert.equal(
    box.text(SUITE),
    `cases:
  - name: 'block: Bash rm -rf build'
    event: PreToolUse
    match: Bash
    input:
      tool_input:
        command: rm -rf build
    expect:
      verdict: block
      toModel: No deletes
`,
  );
  assert.equal(box.run(["test"]).code, 0);
  box.run(["undo"]);
  assert.ok(!box.exists(SUITE));
});

const IDLE = "{ event: Stop, expect: { ran: 0 } }";
const IDLE_JSON = '{"event": "Stop", "expect": {"ran": 0}}';

/** A suite as the text before and after the place of the new case, and how many it has then. */
const SUITES = [
  [`# Ünïcode\ncases:\n  # first\n  - ${IDLE} # why`, "\n\n# the end\n", 2],
  [`\ufeffcases:\r\n- ${IDLE}`, "\r\n$schema: x\r\n", 2],
  [`cases:\n    - event: Stop\n      expect: {ran: 0}\n      name: |\n        long`, "", 2],
  [`cases: [${IDLE}`, "] # flow\n", 2],
  ["cases: [", "]\n", 1],
  ["cases:", "\n# later\n", 1],
  ["# yaml-language-server: $schema=x", "", 1],
  ["$schema: x", "\n", 1],
  [`{\n\t"cases": [\n\t\t${IDLE_JSON}`, "\n\t]\n}\n", 2, "s.json"],
  ["", "", 1, "s.json"],
];

shellTest("every byte of a suite stays, however it is written", async () => {
  using box = withProject(on("PreToolUse", GUARD));
  for (const [before, after, count, name = "s.yaml"] of SUITES) {
    box.write(`project/${name}`, before + after);
    await save(box, { ...DELETE, save: name });
    const text = box.text(`project/${name}`);
    assert.ok(text.startsWith(before) && text.endsWith(after), text);
    if (after.includes("\r")) assert.doesNotMatch(text, /[^\r]\n/);
    const { cases, passed } = await testHooks({ ...box.options, files: [name] });
    assert.deepEqual([cases.length, passed], [count, true], text);
    await undoChange(box.options);
    assert.equal(box.text(`project/${name}`), before + after);
  }
});

shellTest("nothing is saved of a broken hook, against --expect, or into another file", async () => {
  for (const [hook, expect] of [["exit 1"], ["if then"], ["true", "block"]]) {
    using box = withProject(on("PreToolUse", hook));
    const { passed, failures } = await save(box, { ...DELETE, expect });
    assert.deepEqual([passed, failures.length, box.exists(SUITE)], [false, 1, false], hook);
    await assert.rejects(save(box, { ...DELETE, save: ".claude/settings.json" }), /no key "hooks"/);
  }
});

posixTest("a real payload is saved without its secrets, its session and its paths", async () => {
  const telling = `jq -r '"Saw \\(.tool_input.command), in \\(.transcript_path)"' >&2; exit 2`;
  using box = withProject(on("PreToolUse", telling));
  const { root } = box;
  const input = {
    hook_event_name: "PreToolUse",
    tool_name: "Bash",
    session_id: "5b1e0c1e",
    transcript_path: `${root}/home/.claude/projects/p/5b1e0c1e.jsonl`,
    cwd: `${root}/project`,
    tool_input: { command: `API_TOKEN=Hunter2pw cp ${root}/project/a ${root}/home /etc` },
  };
  const saved = (await save(box, { input })).case;
  assert.equal(
    saved.input.tool_input.command,
    "API_TOKEN=*** cp ${PROJECT_DIR}/a ${HOME_DIR} /etc",
  );
  assert.equal(saved.expect.toModel, "Saw API_TOKEN=");
  assert.doesNotMatch(box.text(SUITE), /Hunter2pw|5b1e0c1e|tmp|cwd/);
  assert.ok((await testHooks(box.options)).passed);
}, has("jq"));

shellTest("a case is not saved when masking its secret changes the result", () => {
  using box = withProject(on("PreToolUse", GUARD.replace("rm -rf", "Hunter2pw")));
  const input = JSON.stringify({ tool_input: { command: "API_TOKEN=Hunter2pw deploy" } });
  const { code, stdout } = box.run([
    "try",
    "--event",
    "PreToolUse",
    "--input",
    input,
    "--save",
    "s",
  ]);
  assert.deepEqual([code, box.exists("project/s")], [1, false]);
  assert.match(unwrapped(stdout), /with that masked the result differs/);
});

shellTest("a rewrite is saved by its steady fields, and a hook by its name", async () => {
  const updatedInput = { command: "ls @ROOT@/project/a", description: "API_TOKEN=Hunter2pw" };
  using box = withProject(on("PreToolUse", ". ./long.sh", "exit 2"), {
    "project/long.sh": answering({ permissionDecision: "allow", updatedInput }),
  });
  const [{ id, name }] = box.hooks();
  const { hooks, expect } = (await save(box, { ids: [id] })).case;
  assert.deepEqual([hooks, expect], [[name], {
    verdict: "pass",
    decision: "allow",
    updatedInput: { command: "ls ${PROJECT_DIR}/a" },
  }]);
  assert.deepEqual((await save(box, { event: "Stop" })).case.expect, { ran: 0 });
  assert.ok((await testHooks(box.options)).passed);
});
