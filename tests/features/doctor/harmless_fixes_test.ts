import assert from "node:assert/strict";
import * as fc from "fast-check";
import { diagnose } from "../../../mod.ts";
import { SEED } from "../../support/generators.ts";
import { has, on, posixTest, PROJECT_FILE, sandbox, SCRIPT, USER } from "../../support/sandbox.ts";

const HERE = '"$CLAUDE_PROJECT_DIR"';

const fix = (box, unsafe) =>
  diagnose({ ...box.options, skip: ["hooks-installed", "own-hook"], fix: true, unsafe });

function commandsIn(box, file = PROJECT_FILE) {
  return box.value(file).hooks?.Stop?.flatMap(({ hooks }) => hooks.map((one) => one.command)) ?? [];
}

/** The exit code and output of one of this file's own commands, run as a hook. */
function run({ options: { folder, env } }, command) {
  const { code, stdout } = new Deno.Command("/bin/sh", {
    args: ["-c", `echo '{"session_id":"s1","cwd":"c"}' | /bin/sh -c "$1"`, "sh", command],
    cwd: folder,
    env: { ...env, CLAUDE_PROJECT_DIR: folder, MOVE: "cd sub", GO: "cd" },
    clearEnv: true,
  }).outputSync();
  return [code, new TextDecoder().decode(stdout)];
}

const says = (word) => `#!/bin/sh\necho ${word} "$@"\n`;
const SCRIPTS = {
  "project/a.sh": says("top"),
  "project/sub/a.sh": says("sub"),
  "project/sub/sub/a.sh": says("deep"),
  "bin/notify.sh": says("path"),
};
const LIBRARIES = { "project/move.sh": "cd sub\n", "project/stay.sh": "x=1\n" };

/** What may come before a script's path, and perhaps change what that means. */
const LEADS = [
  "cd sub",
  "cd $CLAUDE_PROJECT_DIR/sub",
  "(cd sub)",
  "command cd sub",
  ". ./move.sh",
  ". ./stay.sh",
  'eval "$MOVE"',
  "$MOVE",
  "$GO sub",
  "go() { cd sub; }; go",
  "[ -d sub ] && cd sub",
  "cd gone 2>/dev/null",
  "for d in sub; do cd $d; done",
  "for f in a.sh ./a.sh; do echo $f; done",
  "CLAUDE_PROJECT_DIR=/gone",
  "unset CLAUDE_PROJECT_DIR",
  "IFS=/",
  "echo a.sh './a.sh' \"sh a.sh\"",
  "cat <<END\nsh a.sh in $CLAUDE_PROJECT_DIR\nEND\ntrue",
  "true # sh a.sh\ntrue",
  "printf '<%s>' $CLAUDE_PROJECT_DIR/*.sh ${CLAUDE_PROJECT_DIR}",
];
const WRAPPERS = [
  "",
  "",
  "",
  "nice ",
  "env A=a.sh ",
  "command ",
  "env -i ",
  "env -u CLAUDE_PROJECT_DIR ",
];
const STARTS = [
  "sh a.sh",
  "./a.sh a.sh",
  "sh './a.sh'",
  "bash notify.sh",
  "sh $CLAUDE_PROJECT_DIR/a.sh",
  "sh -c './a.sh'",
  "sh -c 'cd sub; ./a.sh'",
  'sh -c "sh a.sh"',
];
const SETTINGS = [
  (call) => call,
  (call) => call,
  (call) => `${call} | cat`,
  (call) => `echo "$(${call})"`,
  (call) => `f() { ${call}; }; f; cd sub; f`,
  (call) => `for n in 1 2; do ${call}; cd sub; done; true`,
];

const hook = fc.tuple(
  fc.array(fc.constantFrom(...LEADS), { maxLength: 2 }),
  ...[WRAPPERS, STARTS, SETTINGS].map((choices) => fc.constantFrom(...choices)),
).map(([leads, wrapper, start, set]) => [...leads, set(wrapper + start)].join("; "));

for (const unsafe of [false, true]) {
  posixTest(
    `--fix${unsafe ? " --unsafe" : ""} leaves a working hook doing what it did`,
    async () => {
      using box = sandbox({
        files: { ...SCRIPTS, ...LIBRARIES },
        executable: Object.keys(SCRIPTS),
      });
      const hooks = await fc.sample(hook, { seed: SEED + Number(unsafe), numRuns: 300 });
      const working = hooks
        // Hooks that a fix would give one text are a matter for the merging rule.
        .map((command, index) => `: ${index}; ${command}`)
        .map((command) => ({ command, result: run(box, command) }))
        .filter(({ result: [code] }) => code === 0)
        // With its own IFS a command may split a path on purpose, which only --unsafe disregards.
        .filter(({ command }) => !unsafe || !command.includes("IFS="));
      box.write(PROJECT_FILE, on("Stop", ...working.map(({ command }) => command)));
      await fix(box, unsafe);
      const after = commandsIn(box);
      assert.equal(after.length, working.length);
      const changed = working.map((one, index) => ({ ...one, fixed: after[index] }))
        .filter(({ command, fixed }) => command !== fixed);
      assert.ok(changed.length > 40, `only ${changed.length} hooks were fixed`);
      for (const { command, fixed, result } of changed) {
        assert.deepEqual(run(box, fixed), result, `${command}\nbecame\n${fixed}`);
      }
    },
    has("bash"),
  );
}

const PY = `${HERE}/.claude/hooks/a.py`;
const KEPT = Symbol();

/** What `--unsafe` makes of a project's hook whose file is missing: another, the same, or none. */
const MISSING = {
  [`/c/Users/pat/bin/python3 ${PY}`]: `python3 ${PY}`,
  [`"C:/Python312/python.exe" ${PY}`]: `python3 ${PY}`,
  'python3 "D:/code/shop/.claude/hooks/a.py"': `python3 ${PY}`,
  "python3 'D:\\code\\shop\\.claude\\hooks\\a.py'": `python3 ${PY}`,
  "/opt/gone/python3.12 /Users/pat/shop/.claude/hooks/a.py": `python3 ${PY}`,
  "sh /Users/pat/.claude/mine.sh": 'sh "$HOME"/.claude/mine.sh',
  [`/Users/pat/shop/.venv/bin/python ${PY}`]: KEPT,
  [`${HERE}/tools/runner ${PY}`]: KEPT,
  "python3 /Users/pat/shop/other.py": KEPT,
  "sh ~/teammates.sh": KEPT,
  [`python3 ${HERE}/a.py`]: KEPT,
  [`sh ${HERE}/.claude/hooks/a.sh`]: KEPT,
  [`sh ${HERE}/dist/built.sh`]: KEPT,
  [`sh ${HERE}/gone.sh && echo done`]: KEPT,
  [`sh ${HERE}/.claude/hooks/gone.sh`]: undefined,
};

for (const [command, mended] of Object.entries(MISSING)) {
  const verb = mended === KEPT ? "keeps" : mended ? "mends" : "removes";
  posixTest(`--unsafe ${verb} ${command}`, async () => {
    using box = sandbox({
      files: {
        [PROJECT_FILE]: on("Stop", command),
        "project/.claude/hooks/a.py": "pass\n",
        "home/.claude/mine.sh": SCRIPT,
        "bin/python3": SCRIPT,
      },
      executable: ["bin/python3"],
    });
    await fix(box, true);
    assert.deepEqual(commandsIn(box), mended ? [mended === KEPT ? command : mended] : []);
  });
}

posixTest("a user's hook is not tied to the project that happens to have its script", async () => {
  const command = "sh /Users/pat/shop/tools/a.sh";
  using box = sandbox({ files: { [USER]: on("Stop", command), "project/tools/a.sh": SCRIPT } });
  await fix(box, true);
  assert.deepEqual(commandsIn(box, USER), [command]);
});

posixTest("the jq fix leaves stdin, output and exit code to the hook", async () => {
  for (const end of ["", ";", " # why"]) {
    const command = `echo "$CLAUDE_SESSION_ID"; cat; exit 3${end}`;
    using box = sandbox({ files: { [PROJECT_FILE]: on("Stop", command) } });
    await fix(box, true);
    assert.deepEqual(run(box, commandsIn(box)[0]), [3, 's1\n{"session_id":"s1","cwd":"c"}\n']);
  }
}, has("jq"));
