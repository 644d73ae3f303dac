import assert from "node:assert/strict";
import { findGitBash, findPowerShell } from "../src/client/hook_shell.ts";
import { readTrust } from "../src/client/projects.ts";
import { isSlugOf } from "../src/client/transcripts.ts";
import { readSettings } from "../src/inventory/settings.ts";
import { diagnose } from "../src/features/doctor.ts";
import { install } from "../src/features/install.ts";
import { uninstall } from "../src/features/install/install.ts";
import { command, on, PROJECT_FILE, USER } from "./support/sandbox.ts";
import { EXE, GIT_BASH, windowsMachine } from "./support/windows.ts";

const programs = (...paths) => Object.fromEntries(paths.map((path) => [path, EXE]));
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
    using box = windowsMachine({ ...files, [OURS]: EXE });
    await box.ask(install, { binary: "C:\\Zoë O'Neil\\$bin\\hookwarden" });
    assert.deepEqual(box.value(USER).hooks.SessionStart, [{ hooks: [REGISTERED] }]);
    assert.deepEqual(await findingsOf(box), []);
    assert.equal((await box.ask(install, { binary: `c:/${OURS}` })).changed, false);
    await box.ask(uninstall);
    assert.equal(box.exists(USER), false);
  });

  Deno.test(`with ${shell}, install mends an entry in the shell form`, async () => {
    using box = windowsMachine({ ...files, [OURS]: EXE, [USER]: on("SessionStart", OLDER) });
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
