import assert from "node:assert/strict";
import { afterEdit } from "../../../mod.ts";
import { denoHost } from "../../../src/host/deno_host.ts";
import { turnsOutToMatter } from "../../../src/features/after_edit.ts";
import { editedFile, matters } from "../../../src/features/doctor/edit/gate.ts";
import {
  CONFIG,
  finished,
  group,
  on,
  posixTest,
  PROJECT_FILE,
  sandbox,
  USER,
} from "../../support/sandbox.ts";

const DEAD = { hooks: { PreToolUse: [group("bash", "echo s3cret-word")] } };
const DEAD_YAML = "hooks:\n  PreToolUse:\n    - matcher: bash\n      hooks:\n" +
  "        - { type: command, command: echo }\n";
const page = (more) => `---\nname: a\ndescription: b\n${more}---\n`;
const running = (program, script) => on("Stop", `${program} "$CLAUDE_PROJECT_DIR/${script}"`);
const MANIFEST = "project/kit/.claude-plugin/plugin.json";

async function checksAfter(box, name) {
  const { findings } = await afterEdit({ ...box.options, file: `${box.root}/${name}` });
  return findings.map(({ check }) => check);
}

async function feed(box, input) {
  const child = box.spawn(["after-edit"], { stdin: "piped" });
  await new Blob([input]).stream().pipeTo(child.stdin);
  const { code, stdout } = finished(await child.output());
  assert.equal(code, 0);
  return stdout && JSON.parse(stdout);
}

function edited(box, name, content = "") {
  const tool_input = { content, file_path: `${box.root}/${name}` };
  return feed(box, `${JSON.stringify({ cwd: box.options.folder, tool_input })}\n`);
}

/** The edited file, its new text, the check that must speak, and the files around it. */
const HARMS = [
  [PROJECT_FILE, DEAD, "dead-matcher"],
  [USER, "{,}", "invalid-json"],
  ["project/.claude/hooks.json", on("Stop", "echo"), "misplaced-file"],
  ["project/.claude/skills/a/SKILL.md", page(DEAD_YAML), "dead-matcher"],
  ["home/.claude/agents/a.md", page(DEAD_YAML), "dead-matcher"],
  ["project/kit/hooks/hooks.json", DEAD, "dead-matcher", { [MANIFEST]: { name: "kit" } }],
  [MANIFEST, { name: "kit", ...DEAD }, "dead-matcher"],
  [MANIFEST, "{", "invalid-json"],
  ["project/a.sh", "if then\n", "syntax-error", { [PROJECT_FILE]: running("sh", "a.sh") }],
  ["project/lib.sh", "if then\n", "syntax-error", {
    [PROJECT_FILE]: running("sh", "a.sh"),
    "project/a.sh": '. "$CLAUDE_PROJECT_DIR/lib.sh"\n',
  }],
  ["project/lib.mjs", "export const = 1;\n", "syntax-error", {
    [PROJECT_FILE]: running("node", "a.mjs"),
    "project/a.mjs": 'import "./lib.mjs";\n',
    "bin/node": "#!/bin/sh\n",
  }],
];

for (const [name, content, check, files = {}] of HARMS) {
  posixTest(`an edit of ${name} brings ${check}, and an edit of another file nothing`, async () => {
    const executable = Object.keys(files).filter((file) => file.startsWith("bin/"));
    using box = sandbox({ files: { ...files, "project/app.ts": "if (" }, executable });
    assert.deepEqual(await checksAfter(box, "project/app.ts"), []);
    box.write(name, content);
    assert.deepEqual(await checksAfter(box, name), [check]);
    assert.deepEqual(await checksAfter(box, "project/app.ts"), []);
  });
}

Deno.test("another file's faults and notes are left out", async () => {
  using box = sandbox({ files: { [USER]: DEAD, [PROJECT_FILE]: on("Stop", "echo") } });
  assert.deepEqual(await checksAfter(box, PROJECT_FILE), []);
});

posixTest("a file is known under any of its names", async () => {
  using box = sandbox({
    files: { "dotfiles/s.json": DEAD },
    symlinks: { [USER]: "../../dotfiles/s.json" },
  });
  assert.deepEqual(await checksAfter(box, "dotfiles/s.json"), ["dead-matcher"]);
});

Deno.test("the configuration turns it off or skips a check, and a broken one hides nothing", async () => {
  using box = sandbox({ files: { [USER]: DEAD } });
  for (const config of [{ afterEdit: false }, { skip: ["dead-matcher"] }, "{"]) {
    box.write(CONFIG, config);
    assert.equal((await checksAfter(box, USER)).length, config === "{" ? 1 : 0);
  }
});

Deno.test("the model gets a bounded list with no value in it, and the user one line", async () => {
  const groups = Array.from({ length: 200 }, (_, index) => group("bash", `echo s3cret ${index}`));
  using box = sandbox({ files: { [PROJECT_FILE]: { hooks: { PreToolUse: groups } } } });
  const answer = await edited(box, PROJECT_FILE, "{}\n".repeat(1_000_000));
  const { hookEventName, additionalContext } = answer.hookSpecificOutput;
  assert.equal(hookEventName, "PostToolUse");
  assert.match(additionalContext, /\[dead-matcher\] at .*settings\.json:\d+[^]*And 190 more/);
  assert.ok(additionalContext.length < 10_000);
  assert.match(answer.systemMessage, /^hookwarden: 200 \w+ .*settings\.json.*$/);
  assert.doesNotMatch(JSON.stringify(answer), /s3cret/);
});

Deno.test("it prints nothing and exits 0 on input that names no hook's file", async () => {
  using box = sandbox({ files: { [USER]: DEAD } });
  const naming = (file_path, cwd) => JSON.stringify({ cwd, tool_input: { file_path } });
  const inputs = ["", "{", "null", naming(7), naming("a\0b"), naming("/"), naming("a", "/gone")];
  for (const input of inputs) assert.equal(await feed(box, input), "");
  assert.equal(box.run(["after-edit", "--nonsense"]).code, 0);
});

posixTest("what the gate has kept never hides a file that has come to matter", async () => {
  using box = sandbox({
    files: {
      [PROJECT_FILE]: running("sh", "a.sh"),
      "project/a.sh": "true\n",
      "project/b.sh": "if then\n",
    },
  });
  // Nothing is kept of files that have only just been written.
  const machine = () => box.machine({ ...denoHost, now: () => Date.now() + 5000 });
  const gate = async (name) => {
    const { session } = await machine();
    return matters(session, editedFile(session, `${box.root}/${name}`));
  };
  const learn = async (name) => {
    await denoHost.sleep(30);
    const now = await machine();
    return turnsOutToMatter(now, editedFile(now.session, `${box.root}/${name}`));
  };
  const sourcing = ["project/a.sh", '. "$CLAUDE_PROJECT_DIR/b.sh"\n', "project/b.sh"];
  const declaring = [HARMS[3], HARMS[4], HARMS[6]].map(([name, content]) => [name, content, name]);
  for (const [name, content, affected] of [sourcing, ...declaring]) {
    assert.deepEqual([await learn("project/app.ts"), await gate(affected)], [false, false]);
    box.write(name, content);
    assert.equal(await gate(affected), undefined);
    assert.deepEqual([await learn(affected), await gate(affected)], [true, true]);
  }
});

Deno.test("a project that is a plugin too is not blamed for having the plugin's hook", async () => {
  const same = on("Stop", "echo");
  using box = sandbox({
    files: { [PROJECT_FILE]: same, "project/.claude-plugin/plugin.json": { name: "kit", ...same } },
  });
  assert.deepEqual(await checksAfter(box, PROJECT_FILE), []);
});
