import assert from "node:assert/strict";
import { findGitBash, findPowerShell } from "../../src/client/hook_shell.ts";
import { readTrust } from "../../src/client/projects.ts";
import { isSlugOf } from "../../src/client/transcripts.ts";
import { readSettings } from "../../src/inventory/settings.ts";
import { cleanUp } from "../../src/features/amplihack/cleanup.ts";
import { audit } from "../../src/features/audit/audit.ts";
import { diagnose } from "../../src/features/doctor.ts";
import { install } from "../../src/features/install.ts";
import { uninstall } from "../../src/features/install/uninstall.ts";
import { list } from "../../src/features/list/list.ts";
import { tryHooks } from "../../src/features/try/try.ts";
import { WINDOWS_PROGRAM } from "../support/git_bash.ts";
import { GIT_BASH, windowsMachine } from "../support/windows.ts";

import { command, on, PROJECT_FILE, SCRIPT, USER } from "../support/sandbox.ts";

const programs = (...paths) => Object.fromEntries(paths.map((path) => [path, WINDOWS_PROGRAM]));
const exec = (program, ...args) => command(program, { args });

const NAMED = { CLAUDE_CODE_GIT_BASH_PATH: "C:\\b\\bash.exe" };
const USUAL = "Program Files/Git/bin/bash.exe";
const X86 = "Program Files (x86)/Git/bin/bash.exe";
const GIT = programs("g/cmd/git.exe", "g/bin/bash.exe");
const WITH_GIT = { PATH: "C:\\bin;C:\\g\\cmd\\" };

/** Each row was put to the Windows client: files, environment, and the shell that it started. */
const SEARCHES = {
  "the variable comes first": [programs("b/bash.exe", USUAL), NAMED, "b/bash.exe"],
  "a variable that names no file is passed over": [programs(USUAL), NAMED, USUAL],
  "so is one that names another program": [
    programs("b/other.exe"),
    { CLAUDE_CODE_GIT_BASH_PATH: "C:\\b\\other.exe" },
  ],
  "the user's settings may set it": [
    { ...programs("b/bash.exe"), [USER]: { env: NAMED } },
    {},
    "b/bash.exe",
  ],
  "a project's may not, though its hooks inherit it": [
    { ...programs("b/bash.exe"), [PROJECT_FILE]: { env: NAMED } },
    NAMED,
  ],
  "Program Files comes before git": [{ ...GIT, ...programs(USUAL, X86) }, WITH_GIT, USUAL],
  "so does its 32-bit twin": [{ ...GIT, ...programs(X86) }, WITH_GIT, X86],
  "then it is beside git": [GIT, WITH_GIT, "g/bin/bash.exe"],
  "only the first git counts": [
    { ...GIT, ...programs("shims/all/git.exe") },
    { PATH: "C:\\shims\\all;C:\\g\\cmd" },
  ],
  "the user's Path counts, in any case": [
    { ...GIT, [USER]: { env: { Path: WITH_GIT.PATH } } },
    {},
    "g/bin/bash.exe",
  ],
  "a project's PATH does not": [{ ...GIT, [PROJECT_FILE]: { env: WITH_GIT } }, {}],
  "a bash on PATH is not it": [programs("bin/bash.exe"), {}],
};

for (const [rule, [files, env, found]] of Object.entries(SEARCHES)) {
  Deno.test(`finding Git Bash: ${rule}`, async () => {
    using box = windowsMachine(files, { env });
    const { session, layers } = readSettings((await box.machine()).session);
    assert.equal(findGitBash(session, layers), found && `C:/${found}`);
  });
}

Deno.test("PowerShell 7 is preferred, on PATH and then in Program Files", async () => {
  const order = [
    "bin/pwsh.exe",
    "pf/PowerShell/7/pwsh.exe",
    "win/System32/WindowsPowerShell/v1.0/powershell.exe",
  ];
  const env = { PROGRAMFILES: "C:\\pf", SYSTEMROOT: "C:\\win" };
  using box = windowsMachine(programs(...order, "bin/powershell.exe"), { env });
  for (const path of order) {
    assert.equal(findPowerShell((await box.machine()).session.host, []), `C:/${path}`);
    box.remove(path);
  }
});

async function findingsOf(box) {
  const { findings } = await box.ask(diagnose, { skip: ["hooks-installed"] });
  return findings.filter(({ severity }) => severity !== "note").map(({ check }) => check);
}

const OURS = "Zoë O'Neil/$bin/hookwarden.exe";
const REGISTERED = { ...exec(`C:/${OURS}`, "session-start"), timeout: 10 };
const OLDER = command('"C:/Zoë O\'Neil/\\$bin/hookwarden.exe" session-start', { timeout: 10 });

for (const [shell, files] of Object.entries({ "Git Bash": GIT_BASH, PowerShell: {} })) {
  Deno.test(`with ${shell}, install registers the exec form, and uninstall finds it`, async () => {
    using box = windowsMachine({ ...files, [OURS]: WINDOWS_PROGRAM });
    await box.ask(install, { binary: "C:\\Zoë O'Neil\\$bin\\hookwarden" });
    assert.deepEqual(box.value(USER).hooks.SessionStart, [{ hooks: [REGISTERED] }]);
    assert.deepEqual(await findingsOf(box), []);
    assert.equal((await box.ask(install, { binary: `c:/${OURS}` })).changed, false);
    await box.ask(uninstall);
    assert.equal(box.exists(USER), false);
  });

  Deno.test(`with ${shell}, install mends an entry in the shell form`, async () => {
    using box = windowsMachine({
      ...files,
      [OURS]: WINDOWS_PROGRAM,
      [USER]: on("SessionStart", OLDER),
    });
    assert.deepEqual(await findingsOf(box), shell === "PowerShell" ? ["own-hook"] : []);
    await box.ask(install, { binary: `C:/${OURS}` });
    assert.deepEqual(box.value(USER).hooks.SessionStart, [{ hooks: [REGISTERED] }]);
    assert.deepEqual(await findingsOf(box), []);
  });
}

for (
  const [cwd, key, isTrusted] of [
    ["C:/project", "C:/project", true],
    ["c:/project", "c:/project", true],
    ["c:/project", "C:/project", false],
    ["C:/project", "c:/project", false],
    ["C:/project", "C:\\project", false],
  ]
) {
  Deno.test(`a start in ${cwd} is ${isTrusted ? "" : "not "}trusted by the key ${key}`, async () => {
    const projects = { [key]: { hasTrustDialogAccepted: true }, "c:\\project": {} };
    using box = windowsMachine({ "home/.claude.json": { projects } }, { cwd });
    const { session } = await box.machine();
    const trust = readTrust(session);
    assert.deepEqual([trust.covers(session.cwd), trust.skipsDialog()], [isTrusted, isTrusted]);
  });
}

Deno.test("a folder's transcripts are found under either case of its drive letter", () => {
  const names = ["C--project", "c--project", "d--project"];
  assert.deepEqual(names.map((name) => isSlugOf("C:/project", name)), [true, true, false]);
});

const TOOLS = {
  ...programs("bin/tool.exe", "bin/bare", "Program Files/Git/usr/bin/grep.exe"),
  "bin/batch.cmd": "@echo off\r\n",
  "bin/a.py": "#!/usr/bin/env python3\nprint(1)\n",
  "bin/a.sh": SCRIPT,
};

/** A handler, and what doctor finds with Git Bash and without. */
const STARTS = [
  [command('"C:/bin/tool.exe" stop'), [], ["wrong-shell"]],
  [command('"$CLAUDE_PROJECT_DIR"/../bin/a.sh'), [], ["wrong-shell"]],
  [command("tool", { shell: "bash" }), [], ["wrong-shell"]],
  [command('"C:/bin/tool.exe" stop', { shell: "powershell" }), ["wrong-shell"], ["wrong-shell"]],
  [command('& "C:/bin/tool.exe" stop', { shell: "powershell" }), [], []],
  [command('"done" | Out-File log', { shell: "powershell" }), [], []],
  [command("grep -q x"), [], []],
  [command("batch"), ["program-not-found"], []],
  [command("batch.cmd"), [], []],
  [command("C:\\bin\\tool.exe"), ["backslash-path"], []],
  ...[
    [exec("tool")],
    [exec("C:\\bin\\tool")],
    [exec("C:/bin/gone.exe"), "missing-script"],
    [exec("grep"), "program-not-found"],
    ...["batch.cmd", "C:/bin/batch.cmd", "C:/bin/a.py", "C:/bin/a.sh", "C:/bin/bare"]
      .map((program) => [exec(program), "wrong-shell"]),
  ].map(([handler, ...found]) => [handler, found, found]),
];

for (const [handler, withBash, without] of STARTS) {
  Deno.test(`doctor follows the shell: ${JSON.stringify(handler)}`, async () => {
    using box = windowsMachine({ ...TOOLS, ...GIT_BASH, [USER]: on("Stop", handler) });
    assert.deepEqual(await findingsOf(box), withBash);
    box.remove(USUAL);
    assert.deepEqual(await findingsOf(box), without);
  });
}

const HOOKS = "C:/bin/amplihack-hooks";
const STOP_PY = "tools/amplihack/hooks/stop.py";

/** The global hook, the project's version, and whether the first goes with Git Bash and without. */
const COPIES = [
  [exec(`${HOOKS}.exe`, "stop"), command(`"${HOOKS}.exe" stop`), true, false],
  [exec(`${HOOKS}.exe`, "stop"), command(`${HOOKS}.exe stop`), true, false],
  [exec(`${HOOKS}.exe`, "stop"), exec("amplihack-hooks", "stop"), true, true],
  [exec(`${HOOKS}.exe`, "stop"), exec(`C:/${STOP_PY}`), false, false],
  [exec(`${HOOKS}.exe`, "stop"), command(`C:/${STOP_PY}`), false, false],
  [exec(HOOKS, "stop"), exec("C:/gone/amplihack-hooks.exe", "stop"), false, false],
  [command(`${HOOKS} stop`), command(`${HOOKS} stop`), true, true],
  [command(`${HOOKS} stop`), command(`${HOOKS} stop`, { shell: "bash" }), true, false],
];

for (const [global, copy, ...goes] of COPIES) {
  Deno.test(`cleanup follows the shell: ${JSON.stringify([global, copy])}`, async () => {
    using box = windowsMachine({
      ...GIT_BASH,
      "bin/amplihack-hooks.exe": WINDOWS_PROGRAM,
      [STOP_PY]: TOOLS["bin/a.py"],
      [USER]: on("Stop", global),
      [PROJECT_FILE]: on("Stop", copy),
    });
    const wouldGo = async () => !!(await box.ask(cleanUp, { dryRun: true })).diff?.length;
    const withBash = await wouldGo();
    box.remove(USUAL);
    assert.deepEqual([withBash, await wouldGo()], goes);
  });
}

/** Each row was put to the Windows client: a twin's `shell`, and whether it merges with Git Bash. */
for (const [shell, mergesWithBash] of [["bash", true], ["powershell", false]]) {
  for (const handler of [command("tool"), exec("tool", "a")]) {
    Deno.test(`${JSON.stringify(handler)} merges with its ${shell} twin by the default shell`, async () => {
      using box = windowsMachine({
        ...GIT_BASH,
        [USER]: on("Stop", handler),
        [PROJECT_FILE]: on("Stop", { ...handler, shell }),
      });
      const merges = async () =>
        (await box.ask(list)).hooks.some(({ status }) => status === "merged");
      const withBash = await merges();
      box.remove(USUAL);
      assert.deepEqual([withBash, await merges()], [mergesWithBash, !mergesWithBash]);
    });
  }
}

Deno.test("without Git Bash, doctor blames only the twin that asks for Bash", async () => {
  using box = windowsMachine({
    [USER]: on("Stop", "exit 0"),
    [PROJECT_FILE]: on("Stop", command("exit 0", { shell: "bash" })),
  });
  assert.deepEqual(await findingsOf(box), ["wrong-shell"]);
});

Deno.test("try starts a hook as the client does, in each shell and without one", async () => {
  const handlers = [command('"${CLAUDE_PROJECT_DIR}"/a.sh'), exec("tool", "${CLAUDE_PROJECT_DIR}")];
  const files = { ...GIT_BASH, "bin/pwsh.exe": WINDOWS_PROGRAM, [USER]: on("Stop", ...handlers) };
  using box = windowsMachine(files);
  const plan = async () =>
    (await box.ask(tryHooks, { event: "Stop", dryRun: true, trust: true })).planned;
  const [bash, direct] = await plan();
  assert.deepEqual(bash.command, [`C:/${USUAL}`, "-c", 'bash "${CLAUDE_PROJECT_DIR}"/a.sh']);
  assert.equal(bash.variables.CLAUDE_PROJECT_DIR, "C:/project");
  assert.deepEqual(["PATH" in bash.variables, "PATH" in direct.variables], [true, false]);
  assert.deepEqual(direct.command, ["tool", "C:\\project"]);
  box.remove(USUAL);
  const [{ command: [program, ...args], variables }] = await plan();
  assert.deepEqual([program, variables.CLAUDE_PROJECT_DIR], ["C:/bin/pwsh.exe", "C:\\project"]);
  assert.ok(args.at(-1).startsWith('"${env:CLAUDE_PROJECT_DIR}"/a.sh\n'));
});

for (
  const [handler, file, shell = {}] of [
    [command("& $env:CLAUDE_PROJECT_DIR\\tools\\check.ps1"), "tools/check.ps1"],
    [command(".\\tools\\check"), "tools/check.cmd"],
    [command("./tools/check"), "tools/check.exe", GIT_BASH],
    [exec("${CLAUDE_PROJECT_DIR}/tools/check"), "tools/check.exe"],
  ]
) {
  Deno.test(`audit follows ${handler.command} to ${file}`, async () => {
    const files = { ...shell, [`project/${file}`]: "exit 0", [PROJECT_FILE]: on("Stop", handler) };
    using box = windowsMachine(files);
    const [{ scripts }] = (await box.ask(audit)).items;
    assert.ok(scripts.some((path) => path.endsWith(file)), JSON.stringify(scripts));
  });
}

Deno.test("try sends paths with backslashes, and a rule's pattern still fits them", async () => {
  const rules = ["Edit(src/**)", "Edit(//c/project/src/*)", "Edit(docs/**)"];
  const handlers = rules.map((rule, index) => ({ ...exec("tool", `${index}`), if: rule }));
  using box = windowsMachine({ [USER]: on("PreToolUse", ...handlers) });
  const input = { tool_input: { file_path: "src/a.ts" } };
  const request = { event: "PreToolUse", match: "Edit", input, dryRun: true, trust: true };
  const { payload, planned } = await box.ask(tryHooks, request);
  assert.deepEqual([payload.cwd, payload.tool_input.file_path], [
    "C:\\project",
    "C:\\project\\src\\a.ts",
  ]);
  assert.deepEqual(planned.map(({ command }) => command.at(-1)), ["0", "1"]);
});
