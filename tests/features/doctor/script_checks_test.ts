import assert from "node:assert/strict";
import { diagnose } from "../../../mod.ts";
import {
  command,
  group,
  isPosix,
  on,
  posixTest,
  PROJECT_FILE,
  sandbox,
  SCRIPT,
  test,
  USER,
} from "../../support/sandbox.ts";

const HERE = '"$CLAUDE_PROJECT_DIR"';
const isDash = isPosix && Deno.realPathSync("/bin/sh").endsWith("/dash");
const TOOLS = ["jq", "node", "python3", "claude", "npx", "uvx", "powershell.exe"].map((name) =>
  `bin/${name}`
);

/** A project with one hook. `when` is an event, and after a space its matcher. */
function project(when, text, files = {}, fields = {}) {
  const [event, matcher] = when.split(" ");
  return {
    files: {
      [PROJECT_FILE]: { hooks: { [event]: [group(matcher, command(text, fields))] } },
      ...Object.fromEntries(TOOLS.map((tool) => [tool, SCRIPT])),
      ...files,
    },
    executable: [...TOOLS, ...Object.keys(files).filter((name) => /hook\.sh$|bin\//.test(name))],
  };
}

async function examine(tree, request = {}) {
  using box = sandbox(tree);
  const report = await diagnose({
    ...box.options,
    skip: ["hooks-installed", "own-hook"],
    ...request,
  });
  const findings = report.findings.filter(({ severity }) => severity !== "note");
  return {
    ...report,
    findings: findings.map((one) => ({ ...one, file: one.file.slice(box.root.length + 1) })),
  };
}

const checksOf = async (tree) => (await examine(tree)).findings.map(({ check }) => check);

/** The same shell code in each place where it may stand, with the file that a finding names. */
const FORMS = {
  "inline": (when, code, fields) => [project(when, code, {}, fields), PROJECT_FILE],
  "in a script": (when, code, fields) => [
    project(when, `${HERE}/hook.sh`, { "project/hook.sh": `#!/bin/sh\n\n${code}\n` }, fields),
    "project/hook.sh",
  ],
  "in a sourced file": (when, code, fields) => [
    project(when, `sh ${HERE}/hook.sh`, {
      "project/hook.sh": 'here="$(cd "$(dirname "$0")" && pwd)"\n. "$here/lib/part.sh"\n',
      "project/lib/part.sh": `# part\n\n${code}\n`,
    }, fields),
    "project/lib/part.sh",
  ],
};

const BASH = "PreToolUse Bash";
const BLOCK = `echo '{"decision":"block","reason":"Again"}'`;

/** By check: [event, shell code]. */
const FAULTS = {
  "program-not-found": [
    [BASH, "no-such-pick .a | cat"],
    [BASH, "cat | xargs -r -I {} no-such-format {}"],
    [BASH, 'x=$(no-such-pick .a); [ -n "$x" ] || exit 0'],
    [BASH, "if no-such-pick -e .a; then exit 2; fi"],
    [BASH, "pick() { no-such-pick; }; pick"],
    [BASH, 'pick="no-such-pick -a"; sudo=""; $sudo $pick'],
    [BASH, 'PATH="$HOME/bin:$PATH"; no-such-pick'],
  ],
  "missing-script": [[BASH, `f() { local lib=${HERE}; . "$lib/gone"; }; f`], [
    BASH,
    `. ${HERE}/gone`,
  ], [BASH, `lib=${HERE}/lib; . "$lib/gone.sh"; helper`]],
  "syntax-error": [[BASH, "echo 'it's' >&2"], [BASH, "if true; then exit 2"], [BASH, "true; fi"]],
  "ignored-output": [
    [BASH, `echo '{"decision":"deny"}'`],
    [BASH, `if grep -q rm; then printf '{"permissionDecision":"deny","reason":"%s"}' "$PWD"; fi`],
    [
      BASH,
      `jq -n --arg r "$PWD" '{hookSpecificOutput: {permissionDecision: "deny", permissionDecisionReason: $r}}'`,
    ],
    [BASH, `no() { echo "{\\"decision\\": \\"$1\\"}"; exit 0; }; grep -q rm && no reject`],
    [BASH, `echo Checking; ${BLOCK}`],
    [BASH, "if grep -q rm; then echo No deletes; exit 2; fi"],
    [
      "SessionStart",
      `echo '{"hookSpecificOutput":{"hookEventName":"Stop","additionalContext":"a"}}'`,
    ],
  ],
  "unseen-advice": [
    ["PostToolUse", "echo 'Remember to run the tests'"],
    [BASH, "if grep -q grep; then echo 'Use rg instead' >&2; fi; exit 0"],
  ],
  "cannot-block": [
    [BASH, "grep -q 'rm -rf' && exit 1; exit 0"],
    [BASH, 'n=$(grep -c "$RISKY"); if [ "$n" -gt 0 ]; then echo Blocked >&2; exit 1; fi'],
    [BASH, "if ! grep -q 'rm -rf'; then exit 0; else exit 1; fi"],
    [BASH, '[ "$(jq -r .tool_input.command)" = reboot ] && exit 1; exit 0'],
    [BASH, "npx own-check || { echo 'Blocked: the check fails' >&2; exit 1; }"],
    [BASH, "trap 'rm -f log' EXIT; grep -q 'rm -rf' && exit 1; exit 0"],
    [BASH, 'case "$(cat)" in *sudo*) echo "Denied" >&2; exit 1;; esac'],
    ["UserPromptSubmit", 'die() { echo "$1" >&2; exit 1; }; grep -q key && die "Blocked: a key"'],
  ],
  "wrong-input-field": [
    [BASH, "in=$(cat); c=$(echo \"$in\" | jq -r '.command // empty')"],
    ["PostToolUse Edit|Write", "f=$(jq -r .tool_input.path)"],
    ["PostToolUse", "f=$(cat | jq -r .tool_output)"],
    ["UserPromptSubmit", "jq -r .user_prompt >> log"],
    ["Stop", "jq -r .tool_input.file_path >> log"],
  ],
  "unset-variable": [
    [BASH, 'echo "$TOOL_INPUT" | grep -q rm && exit 2'],
    [BASH, 'f="${CLAUDE_FILE_PATH:-}"; [ -z "$f" ] && exit 0'],
    [BASH, 'echo "$INPUT" | jq . >> log'],
  ],
  "stop-loop": [["Stop", BLOCK], ["Stop", `set -e; if [ -f a ]; then touch b; fi; ${BLOCK}`], [
    "SubagentStop",
    "cat >/dev/null; echo More >&2; exit 2",
  ], ["Stop", `echo '{"hookSpecificOutput":{"hookEventName":"Stop","additionalContext":"More"}}'`]],
  "starts-claude": [["Stop", 'claude -p "Sum up" >> log'], [
    "SessionStart",
    "nohup claude --print hi >log &",
  ]],
  "fetches-package": [[BASH, "npx -y fence@latest"], [
    "PostToolUse",
    "cat | uvx fence@latest check",
  ]],
  ...isDash && {
    "bash-syntax": [
      "[[ -n $PWD ]]",
      "a=(1 2)",
      'cat <<< "$PWD" >log',
      'a="${PWD//a/b}"',
      '[ "$PWD" == a ]',
      "function f { true; }",
      "my-check() { true; }",
      "a+=b",
      "never() { a=(1 2); }",
      'if [ -n "$BASH_VERSION" ]; then a=(1 2); fi',
      "if false; then cat <(date); fi",
      "exec 2>log; if false; then case a in a) true;& esac; fi",
      "if command -v x &>/dev/null; then true; fi",
    ].map((code) => [BASH, code]),
  },
};

/** What resembles one of those, and is none. */
const HEALTHY = [
  [BASH, "command -v no-such-pick >/dev/null || exit 0; no-such-pick"],
  [BASH, "no-such-pick || cat >log"],
  [BASH, 'if [ "$(uname)" = Darwin ]; then no-such-pick; fi'],
  [BASH, 'case "$(cat)" in *.go*) no-such-fmt;; esac'],
  [BASH, 'PATH="$TOOLS:$PATH"; no-such-pick'],
  [BASH, 'eval "$(cat env)"; no-such-pick "$INPUT"'],
  [BASH, 'limit=5; timeout "$limit" jq . >log'],
  [BASH, '. "$LIB"; PATH=/bin; helper'],
  [BASH, "own() { true; }; own"],
  [BASH, `d=$CLAUDE_PLUGIN_ROOT; case $d in "") d=${HERE};; esac; ls "$d" >log`],
  [BASH, `d=$CLAUDE_PLUGIN_ROOT; if [ "$d" = "" ]; then d=${HERE}; fi; ls "$d" >log`],
  [BASH, 'source() { . "$1"; }; source /dev/null'],
  [BASH, "never() { [[ -n $PWD ]]; }"],
  [BASH, "exit 0\na=(1 2)"],
  [BASH, '[ -n "$BASH_VERSION" ] || exit 0\na=(1 2)'],
  [BASH, `d="$CLAUDE_PLUGIN_ROOT"; [ -n "$d" ] || d=${HERE}; ls "$d" >log`],
  [BASH, `e=$(jq -r .hook_event_name); [ "$e" = Stop ] && echo '{"decision":"deny"}'; exit 0`],
  [BASH, "c=$(jq -r .tool_input.command) || { echo 'Blocked: no input' >&2; exit 1; }"],
  [BASH, "grep -q safe || exit 1"],
  ["Stop", "[ -f lock ] && exit 0; claude -p hi >log"],
  [BASH, `quiet() { exec >log; }; quiet; echo '{"decision":"deny"}'`],
  [BASH, `quiet() { exec >log; exec 2>&1; }; quiet; echo '{"decision":"deny"}'`],
  [BASH, `mkdir -p logs && exec >logs/a || exit 0; echo '{"decision":"deny"}'`],
  [BASH, `say() { true; }; (say() { echo '{"decision":"deny"}'; }); say`],
  [BASH, `say() { true; }; x=$(say() { no-such-pick; }); say`],
  [BASH, `[ -f ${HERE}/gone ] && . ${HERE}/gone`],
  [BASH, `echo true > ${HERE}/made.sh; sh ${HERE}/made.sh`],
  [BASH, `cp ${HERE}/a ${HERE}/made.sh && ${HERE}/made.sh`],
  [BASH, `echo '{"decision":"deny"}' >> log`],
  [BASH, `x=$(echo '{"decision":"deny"}')`],
  [BASH, `echo '{"decision":"deny"}' | jq '.decision = "block"'`],
  [BASH, 'd=$(cat d); echo "{\\"decision\\": \\"$d\\", \\"continue\\": $d}"'],
  [BASH, `grep -q a f && ${BLOCK}; grep -q a f || echo '{}'`],
  [BASH, `if [ -n "$OTHER_CLIENT" ]; then echo '{"decision":"deny"}'; fi`],
  [BASH, `mode=pre; case $mode in stop) echo '{"decision":"deny"}';; esac`],
  [BASH, "grep -q rm && { echo Blocked >&2; exit 2; }; exit 0"],
  [BASH, "command -v jq >/dev/null || { echo 'Please install jq' >&2; exit 1; }"],
  [BASH, "(grep -q rm && exit 1) || exit 2"],
  [BASH, "jq -r '.tool_input.command // .command' >> log"],
  [BASH, "jq -r .command package.json >> log"],
  [BASH, "jq .tool_input | jq -r .command >> log"],
  [BASH, "jq -r .agent_id >> log"],
  [BASH, 'INPUT=$(cat); echo "$INPUT" >> log'],
  [BASH, 'read -r INPUT; echo "$INPUT" >> log'],
  [BASH, 'in="${CLAUDE_TOOL_INPUT:-$(cat)}"'],
  [BASH, "npx fence@1.2.3"],
  [BASH, "bash -c '[[ -n $PWD ]]'"],
  ["SessionStart", "npx -y fence@latest"],
  ["SessionStart", "echo 'Remember to run the tests'"],
  ["PostToolUse", "echo Formatted"],
  ["PostToolUse", "echo 'Remember to run the tests' >&2; exit 2"],
  ["Stop", `jq -e .stop_hook_active >/dev/null && exit 0; ${BLOCK}`],
  ["Stop", `[ -f done ] || ${BLOCK}`],
  ["Stop", `claude -p hi --settings '{"disableAllHooks":true}' >log`],
  ["Stop", '[ -n "$INNER" ] && exit 0; INNER=1 claude -p hi >log'],
  ["Stop", "claude --version >log"],
  ["SessionStart compact", "claude -p hi"],
  ["WorktreeCreate", 'd=/tmp/$(jq -r .name); mkdir "$d"; echo "$d"'],
  [BASH, `d=${HERE}; f() { local d=/gone; }; f; . "$d/../bin/jq"`],
  [BASH, `d=${HERE}; f() { local d; d=/gone; }; f; . "$d/../bin/jq"`],
  [BASH, `d=/gone; f() { . "$d/../bin/jq"; }; d=${HERE} f`],
  [BASH, 'f() { true; }; f /gone; . "$1/etc/profile"'],
  [BASH, 'd=/gone; f() { if [ -d a ]; then d=$(cat a); return; fi; }; f; . "$d/lib"'],
  [BASH, 'd=""; for one in *; do if grep -q a "$one"; then d=$one; break; fi; done; . "$d/lib"'],
  [BASH, `d=""; : "\${d:=$CLAUDE_PROJECT_DIR}"; . "$d/../bin/jq"`],
  [BASH, `command cd ${HERE}/../bin; . ./jq`],
  [BASH, 'pick="jq -r"; $pick .cwd >> log'],
  [BASH, "if [ -d /Library ]; then f() { jq . >log; }; else f() { no-such-pick; }; fi; f"],
  ["Stop", `set -o errexit; grep -q TODO notes; ${BLOCK}`],
  ["Stop", `set -u -e; [ -f todo ]; ${BLOCK}`],
  ["Stop", `: "\${WANTED:?}"; ${BLOCK}`],
  ["Stop", `n=0; : $((n += 1)); [ "$n" = 1 ] && exit 0; ${BLOCK}`],
  ["Stop", `seen=no; for one in *; do [ "$seen" = yes ] && exit 0; seen=yes; done; ${BLOCK}`],
  [BASH, `set -e -- ${HERE}; . "$1/../bin/jq"`],
  [BASH, `cd ${HERE}/../bin; cd /gone 2>/dev/null; . ./jq`],
  [BASH, "trap 'exit 2' EXIT; grep -q rm && { echo Blocked >&2; exit 1; }"],
  ["PostToolUse", "tell() { exit 2; }; trap tell EXIT; echo 'Please run the tests' >&2"],
  ["UserPromptSubmit", 'cat <<END\n{"systemMessage": "It costs \\$5"}\nEND'],
  ["Stop", 'powershell.exe -File "C:\\Tools\\chime.ps1"'],
];

/** Where a `PATH` leads in Git Bash is unknown, and a script cannot stand in for an `.exe`. */
const UNIX_ONLY = /^PATH="\$HOME|powershell\.exe/;

for (const [form, place] of Object.entries(FORMS)) {
  for (const [check, faults] of Object.entries(FAULTS)) {
    for (const [when, code] of faults) {
      test(`${check} finds, ${form}: ${code}`, async () => {
        const [tree, file] = place(when, code);
        const { findings } = await examine(tree);
        assert.deepEqual(findings.map((one) => [one.check, one.file]), [[check, file]]);
        if (file !== PROJECT_FILE && check !== "syntax-error") assert.equal(findings[0].line, 3);
      }, isPosix || !UNIX_ONLY.test(code));
    }
  }
  for (const [when, code] of HEALTHY) {
    test(`doctor spares, ${form}: ${code}`, async () => {
      assert.deepEqual(await checksOf(place(when, code)[0]), []);
    }, isPosix || !UNIX_ONLY.test(code));
  }
  test(`an async guard and a silent WorktreeCreate hook are found ${form}`, async () => {
    const guard = "grep -q rm && exit 2; exit 0";
    assert.deepEqual(await checksOf(place(BASH, guard, { async: true })[0]), ["cannot-block"]);
    assert.deepEqual(await checksOf(place(BASH, guard, { asyncRewake: true })[0]), []);
    assert.deepEqual(await checksOf(place("WorktreeCreate", "mkdir a; echo a >&2")[0]), [
      "no-worktree-path",
    ]);
  });
}

const PYTHON = "import json, os, subprocess, sys\ndata = json.load(sys.stdin)\n";
const NODE = 'const fs = require("fs");\nconst data = JSON.parse(fs.readFileSync(0, "utf8"));\n';

/** [check or none, event, Python, JavaScript]. */
const OTHER_LANGUAGES = [
  [
    "ignored-output",
    BASH,
    'if data: print(json.dumps({"decision": "deny", "reason": f"{data}"}))',
    'if (data) console.log(JSON.stringify({ decision: "deny", reason: why(1, 2) }));',
  ],
  [
    "ignored-output",
    BASH,
    'out = {"permissionDecision": "deny"}; print(json.dumps(out))',
    'const out = { permissionDecision: "deny" }; console.log(JSON.stringify(out));',
  ],
  [
    "cannot-block",
    BASH,
    'if data: print("Blocked", file=sys.stderr); sys.exit(1)',
    'if (data) { console.error("Blocked"); process.exit(1); }',
  ],
  [
    "unseen-advice",
    "PostToolUse",
    'print("Remember the tests")',
    'console.log("Remember the tests");',
  ],
  ["wrong-input-field", BASH, 'c = data.get("command", "")', "const c = data.toolInput.command;"],
  [
    "stop-loop",
    "Stop",
    'print(json.dumps({"decision": "block", "reason": "More"}))',
    'console.error("More"); process.exit(2);',
  ],
  [
    "starts-claude",
    "SessionEnd",
    'subprocess.run(["claude", "-p", "hi"])',
    'require("child_process").spawnSync("claude", ["-p", "hi"]);',
  ],
  [
    undefined,
    BASH,
    '# print(json.dumps({"decision": "deny"}))',
    '// console.log(JSON.stringify({ decision: "deny" }));',
  ],
  [
    undefined,
    BASH,
    'print(json.dumps({"decision": pick("deny")}))',
    "console.log(JSON.stringify({ ...data, decision }));",
  ],
  [
    undefined,
    BASH,
    'out = {"reason": "a"}\nout["decision"] = "block"\nprint(json.dumps(out))',
    'const out = { reason: "a" };\nout.decision = "block";\nconsole.log(JSON.stringify(out));',
  ],
  [
    undefined,
    BASH,
    'c = data["tool_input"].get("command") or data.get("command")',
    "const c = data.tool_input?.command ?? data.command;",
  ],
  [
    undefined,
    BASH,
    'c = os.environ.get("CLAUDE_TOOL_INPUT", "")',
    "const c = process.env.CLAUDE_TOOL_INPUT;",
  ],
  [
    undefined,
    "Stop",
    'if data["cwd"]: print(json.dumps({"decision": "block", "reason": "More"}))',
    "if (data.cwd) process.exit(2);",
  ],
  [
    undefined,
    "PostToolUse",
    'BLOCK = 2; print("Remember the tests", file=sys.stderr); sys.exit(BLOCK)',
    'console.error("Remember the tests"); process.exitCode = 2;',
  ],
  [
    undefined,
    "UserPromptSubmit",
    `print('{"decision": "%s", "reason": "a"}' % data)`,
    `console.log('{"decision": "%s", "reason": "a"}', data);`,
  ],
  [
    undefined,
    "UserPromptSubmit",
    `print('{\\t"decision": "bl', end=""); sys.stdout.write('ock", "reason": "a"}')`,
    `process.stdout.write('{"decision": "block", "reason": "a"}' + "\\n");`,
  ],
];

for (const [check, when, python, node] of OTHER_LANGUAGES) {
  for (
    const [runner, name, text] of [["python3", "hook.py", PYTHON + python], [
      "node",
      "hook.js",
      NODE + node,
    ]]
  ) {
    test(
      `${check ?? "nothing"} is found in ${text.slice(text.indexOf("\n", 40)).trim()}`,
      async () => {
        const { findings } = await examine(
          project(when, `${runner} ${HERE}/${name}`, { [`project/${name}`]: text }),
        );
        assert.deepEqual(
          findings.map((one) => [one.check, one.file, one.line]),
          check ? [[check, `project/${name}`, 3]] : [],
        );
      },
    );
  }
}

const MODULE = { "project/package.json": { type: "module" } };
const CRLF = "#!/bin/sh\r\nif true; then\r\n  exit 0\r\nfi\r\n";
const CHIME = "#!/bin/sh\ndate >> log\n";
const UNLESS_DONE = "grep -q TODO notes\necho More >&2\nexit 2\n";
const runs = (text, files) => project("Stop", text, files);
const twins = (own, other) =>
  runs(`${HERE}/hook.sh`, {
    "project/hook.sh": own,
    "home/hook.sh": other,
    [USER]: { hooks: { Stop: [group(undefined, "~/hook.sh")] } },
  });

/** [the checks that speak, a tree]. */
const TREES = {
  "CRLF behind bash": [["crlf-script"], runs(`bash ${HERE}/a`, { "project/a": CRLF })],
  "CRLF in a sourced file": [["crlf-script"], runs(`. ${HERE}/a`, { "project/a": CRLF })],
  "CRLF in Python": [[], runs(`python3 ${HERE}/a.py`, { "project/a.py": "import os\r\n" })],
  "require in a module": [
    ["module-type"],
    runs(`node ${HERE}/a.js`, { ...MODULE, "project/a.js": NODE }),
  ],
  "require in a .cjs file": [[], runs(`node ${HERE}/a.cjs`, { ...MODULE, "project/a.cjs": NODE })],
  "require below a nearer package.json": [
    [],
    runs(`node ${HERE}/h/a.js`, {
      ...MODULE,
      "project/h/package.json": {},
      "project/h/a.js": NODE,
    }),
  ],
  "an optional file that is required on one line": [
    [],
    runs(`node ${HERE}/a.js`, { "project/a.js": 'let b; try { b = require("./b"); } catch {}' }),
  ],
  "a required file that is gone": [
    ["missing-script"],
    runs(`node ${HERE}/a.js`, { "project/a.js": 'const b = require("./b");' }),
  ],
  "a required file with its ending left out": [
    [],
    runs(`node ${HERE}/a.js`, { "project/a.js": 'require("./b");', "project/b.js": "" }),
  ],
  "Python that looks for its input in a variable": [
    ["unset-variable"],
    runs(`python3 ${HERE}/a.py`, {
      "project/a.py": 'import os\nc = os.getenv("CLAUDE_TOOL_INPUT", "")',
    }),
  ],
  "bash in a bash script": [
    [],
    runs(`${HERE}/hook.sh`, { "project/hook.sh": "#!/usr/bin/env bash\n[[ -n $PWD ]]\n" }),
  ],
  ...isDash && {
    "bash in a script with no #! line": [
      ["bash-syntax"],
      runs(`${HERE}/bin/wrap.cmd`, { "project/bin/wrap.cmd": 'ls "${BASH_SOURCE[0]}" >log\n' }),
    ],
    "JSON after dash's echo -e": [["bash-syntax"], project(BASH, BLOCK.replace("echo", "echo -e"))],
  },
  "data after the last exit": [
    [],
    runs(`sh ${HERE}/a`, { "project/a": "true\nexit 0\nit's (data\n" }),
  ],
  "a script that sources itself": [
    [],
    runs(`sh ${HERE}/a`, { "project/a": '. "$0"; . "$0"; . "$0"\n' }),
  ],
  "a chmod first": [[], runs(`chmod +x ${HERE}/a && ${HERE}/a`, { "project/a": CHIME })],
  "a chmod of a file that is gone": [["missing-script"], runs(`chmod +x ${HERE}/a; ${HERE}/a`)],
  "a program on the PATH that the command sets": [
    [],
    runs('env PATH="$HOME/bin:$PATH" zippy', { "home/bin/zippy": SCRIPT }),
  ],
  "a relative path at startup": [
    [],
    project("SessionStart startup", "sh a", { "project/a": CHIME }),
  ],
  "a relative path at startup and after compaction": [
    ["relative-path"],
    project("SessionStart startup|compact", "sh a", { "project/a": CHIME }),
  ],
  "a stop that -e on the #! line lets through": [
    [],
    runs(`${HERE}/hook.sh`, { "project/hook.sh": `#!/bin/sh -e\n${UNLESS_DONE}` }),
  ],
  "a stop that sh -e lets through": [[], runs(`sh -e ${HERE}/a`, { "project/a": UNLESS_DONE })],
  "a stop that the caller's set -e does not let through": [
    ["stop-loop"],
    runs(`set -e; sh ${HERE}/a -e`, { "project/a": UNLESS_DONE }),
  ],
  "a stop that falls through a case": [
    [],
    runs(`bash ${HERE}/a`, { "project/a": `case a in a) true;& b) exit 0;; esac; ${BLOCK}` }),
  ],
  "output after a subshell that moved its own": [
    ["ignored-output"],
    project(BASH, `(exec >log); echo '{"decision":"deny"}'`),
  ],
  "a stop that a Python module may let through": [
    [],
    runs(`python3 ${HERE}/a.py`, {
      "project/a.py": "import sys\nimport guard\nguard.check()\nsys.exit(2)\n",
      "project/guard.py": "import os\ndef check():\n  if os.path.exists('done'): exit(0)\n",
    }),
  ],
  "a stop that a Node module may let through": [
    [],
    runs(`node ${HERE}/a.js`, {
      "project/a.js": 'require("./guard.js");\nprocess.exit(2);\n',
      "project/guard.js": 'if (require("fs").existsSync("done")) process.exit(0);',
    }),
  ],
  ...Object.fromEntries([
    [[], "--require a", "--require b"],
    [[], "--env-file=a", ""],
    [["runs-twice"], "--no-warnings", ""],
  ].map(([checks, ...options]) => [`one script under ${options.join(" and ")}`, [
    checks,
    project("Stop", `node ${options[0]} ${HERE}/a.js`, {
      [USER]: on("Stop", `node ${options[1]} ${HERE}/a.js`),
      "project/a.js": "work();\n",
    }),
  ]])),
  "identical scripts at two paths": [["runs-twice"], twins(CHIME, CHIME)],
  "different scripts of one name": [[], twins(CHIME, `${CHIME}date >> other\n`)],
  "identical scripts that read what is beside them": [
    [],
    twins(...Array(2).fill('#!/bin/sh\ncat "$(dirname "$0")/rules" >> log\n')),
  ],
};

for (const [what, [checks, tree]] of Object.entries(TREES)) {
  test(
    `doctor judges ${what}`,
    async () => assert.deepEqual(await checksOf(tree), checks),
    isPosix || !what.startsWith("CRLF"),
  );
}

posixTest("a missing program is named only when it is well known", async () => {
  const messageFor = async (name) =>
    (await examine(runs(`PATH=/nowhere; x=$(${name} .a)`))).findings[0].message;
  assert.match(await messageFor("jq"), /^`jq` is not on this PATH/);
  assert.doesNotMatch(await messageFor("acme-secret"), /acme/);
});

const FORMATS = 'f=$(jq -r .tool_input.file_path); git add "$f"; npx prettier --write "$f"';
const MANY_PRINTS = Array.from({ length: 80 }, (_, n) => `grep -q ${n} f && { echo ${n}; exit; }`);

/** [the cause of the hook's gap, if it has one, its command, the script `a`]. */
const GAPS = [
  [undefined, `sh ${HERE}/a`, CHIME],
  [undefined, FORMATS],
  [undefined, 'if [ -n "$(eval "$CHECK")" ]; then exit 2; fi'],
  ["chosen", 'echo "$(eval "$CHECK")"'],
  [undefined, 'echo "$(git status)"'],
  [undefined, "if own-check >/dev/null; then exit 2; fi"],
  [undefined, `ruby ${HERE}/a.rb >log || true`],
  [undefined, `python3 ${HERE}/a`, PYTHON],
  ["unread", `zsh ${HERE}/a`, CHIME],
  ["unread", `. ${HERE}/gone`],
  ["unparsed", `sh ${HERE}/a`, "if true\n"],
  ["chosen", 'sh "$SOMEWHERE"/a'],
  ["chosen", 'eval "$(cat a)"'],
  ["handed-over", "npx own-check"],
  ["handed-over", "own-check >log"],
  ["handed-over", 'out=$(own-check); echo "$out"'],
  ["handed-over", "own-check | tee log"],
  ["handed-over", "own-check >log; code=$?; date >>log; exit $code"],
  ["computed", "exit $(wc -l <log)"],
  ["computed", `jq 'if .a then {decision: "block"} else {} end'`],
  ["too-long", `sh ${HERE}/a`, "true\n".repeat(30_000)],
  ["too-long", `sh ${HERE}/a`, MANY_PRINTS.join("\n")],
];

for (const [cause, text, script = ""] of GAPS) {
  test(`the gap in ${text} (${script.length} in its script) is ${cause ?? "none"}`, async () => {
    const { unexamined, gaps } = await examine(runs(text, { "project/a": script }));
    assert.deepEqual(gaps.map((gap) => gap.cause), cause ? [cause] : []);
    assert.deepEqual(unexamined, gaps.map(({ hook }) => hook));
  });
}

test("only --verbose names an unexamined hook, with its cause", () => {
  using box = sandbox(runs("npx acme-check"));
  const [plain, verbose] = [[], ["--verbose"]].map((flags) => box.run(["doctor", ...flags]).stdout);
  assert.match(plain, /cannot tell what 1 hook will answer/);
  assert.doesNotMatch(plain + JSON.stringify(box.json(["doctor"])), /acme/);
  assert.match(verbose, /leaves the answer to a program[^]*acme-check/);
});

test("a command is still checked when its script is past the limits", async () => {
  const tree = runs(`sh ${HERE}/a; sh ${HERE}/gone`, { "project/a": "true\n".repeat(30_000) });
  assert.deepEqual(await checksOf(tree), ["missing-script"]);
});
