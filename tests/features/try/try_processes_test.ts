/** `try` with no shell and with PowerShell. These hooks run on every system. */

import assert from "node:assert/strict";
import { tryHooks } from "../../../mod.ts";
import { command, isPosix, on, sandbox, test, USER } from "../../support/sandbox.ts";
import { FOR_PWSH, PWSH, shellTest, WITH_SHELL } from "../../support/shells.ts";

const DENO = Deno.execPath().replaceAll("\\", "/");
const SLASH = isPosix ? "/" : "\\";

const SCRIPTS = {
  "project/report.js": `
    const input = await new Response(Deno.stdin.readable).json();
    const [folder, kept] = ["CLAUDE_PROJECT_DIR", "Kept"].map(Deno.env.get);
    console.log(JSON.stringify([Deno.args, input.tool_input.command, input.cwd, folder, kept]));`,
  "project/block.js": `console.error("Nein, größer"); Deno.exit(2);`,
  "project/flood.js": `for (;;) Deno.stdout.writeSync(new Uint8Array(65536).fill(120));`,
  // Starts as many generations below itself as its argument says, and writes down its pid.
  "project/tree.js": `
    const below = Number(Deno.args[0]);
    const args = ["run", "-A", "tree.js", below - 1];
    if (below) new Deno.Command(Deno.execPath(), { args, detached: true }).spawn();
    Deno.writeTextFileSync("pid", String(Deno.pid) + " ", { append: true });
    setTimeout(() => {}, 100_000);`,
};

const script = (name, args = [], more = {}) =>
  command(DENO, { args: ["run", "-A", `${name}.js`, ...args], ...more });
const inPowerShell = (text, more) => command(text, { shell: "powershell", ...more });

function machine(handler, { settings, files, env } = {}) {
  return sandbox({
    files: { ...SCRIPTS, [USER]: { ...on("PreToolUse", handler), ...settings }, ...files },
    env: { DENO_NO_UPDATE_CHECK: "1", NO_COLOR: "1", ...env },
  });
}

const INPUT = { tool_input: { command: 'echo "größer" 😀' } };
const tried = (box) =>
  box.json(["try", "--event", "PreToolUse", "--trust", "--input", JSON.stringify(INPUT)]);

Deno.test("the exec form gets its arguments, payload and variables unchanged", () => {
  const args = ["", "a b", 'say "x"', "end\\", "%OS% $HOME & *", "größer"];
  using box = machine(script("report", [...args, "${CLAUDE_PROJECT_DIR}"]), {
    settings: { env: { Kept: "settings" } },
    env: { KEPT: "inherited" },
  });
  const folder = `${box.root}/project`.replaceAll("/", SLASH);
  assert.deepEqual(JSON.parse(tried(box).runs[0].stdout), [
    [...args, folder],
    INPUT.tool_input.command,
    folder,
    folder,
    "settings",
  ]);
});

shellTest("Git Bash's folder stays ahead of a Path that settings give", () => {
  using box = machine('echo "$PATH"', { settings: { env: { Path: "C:\\own" } }, env: WITH_SHELL });
  assert.match(tried(box).runs[0].stdout, /bin:\/c\/own/);
}, !isPosix);

Deno.test("the exec form blocks with exit 2", () => {
  using box = machine(script("block"));
  assert.deepEqual(tried(box).effect.toModel, ["Nein, größer"]);
});

Deno.test("a program that prints for ever is ended", () => {
  using box = machine(script("flood"));
  assert.equal(tried(box).runs[0].problems[0].code, "endless-output");
});

const pidsIn = (box) => box.exists("project/pid") ? box.text("project/pid").trim().split(" ") : [];

function survivors(box) {
  const [program, ...args] = isPosix ? ["ps", "-A", "-o", "pid=,stat="] : ["tasklist"];
  const { stdout } = new Deno.Command(program, { args }).outputSync();
  // Wine's tasklist prints UTF-16.
  const listed = new TextDecoder().decode(stdout).replaceAll("\0", "");
  const line = (pid) => isPosix ? `^ *${pid} +[^Z ]` : `^deno\\.exe +${pid} `;
  assert.match(listed, new RegExp(line(Deno.pid), "m"));
  return pidsIn(box).filter((pid) => new RegExp(line(pid), "m").test(listed));
}

const TREES = {
  "no shell": [script("tree", ["2"]), {}, test],
  "a POSIX shell": [`exec "${DENO}" run -A tree.js 2`, WITH_SHELL, shellTest],
  "PowerShell": [inPowerShell(`& "${DENO}" run -A tree.js 2`), FOR_PWSH, test, !!PWSH],
};

for (const [shell, [handler, env, register, canRun]] of Object.entries(TREES)) {
  register(`an interruption ends three generations under ${shell}`, async () => {
    using box = machine(handler, { env });
    const controller = new AbortController();
    const watch = setInterval(() => pidsIn(box).length === 3 && controller.abort(), 50);
    const request = { event: "PreToolUse", trust: true, signal: controller.signal };
    await assert.rejects(tryHooks({ ...box.options, ...request }), /Interrupted/)
      .finally(() => clearInterval(watch));
    assert.deepEqual(survivors(box), []);
  }, canRun);
}

Deno.test("a timeout ends the tree, with no help from PATH", () => {
  using box = machine(script("tree", ["1"], { timeout: 5 }), { env: { PATH: "" } });
  const [{ outcome, exitCode }] = tried(box).runs;
  assert.deepEqual([outcome, exitCode, survivors(box)], ["timeout", undefined, []]);
});

const DENIAL = `@{ hookSpecificOutput = @{ hookEventName = "PreToolUse"; permissionDecision = "deny"
  permissionDecisionReason = ($input | ConvertFrom-Json).tool_name } } | ConvertTo-Json`;

const IN_POWERSHELL = {
  "JSON that it prints": [DENIAL, "blocked", ["Bash"]],
  "its own exit 2": ['[Console]::Error.WriteLine("No"); exit 2', "blocked", ["No"]],
  "a script's exit 2": ['& "${CLAUDE_PROJECT_DIR}/guard.ps1"', "blocked", ["Guard"]],
  "a program's exit 2": [`& "${DENO}" run block.js`, "blocked", ["Nein, größer"]],
  "a quoted program": [`"${DENO}" run block.js`, "failed", []],
};

for (const [what, [text, outcome, toModel]] of Object.entries(IN_POWERSHELL)) {
  test(`try reads from PowerShell ${what}`, () => {
    const files = { "project/guard.ps1": '[Console]::Error.WriteLine("Guard")\r\nexit 2\r\n' };
    using box = machine(inPowerShell(text), { files, env: FOR_PWSH });
    const { runs, effect } = tried(box);
    assert.deepEqual([runs[0].outcome, effect.toModel], [outcome, toModel]);
  }, !!PWSH);
}

const IN_THE_FOLDER = [
  script("block"),
  command(DENO, { args: ["run", `\${CLAUDE_PROJECT_DIR}${SLASH}block.js`] }),
  inPowerShell(`.${SLASH}guard.ps1`),
  inPowerShell(`& "$env:CLAUDE_PROJECT_DIR${SLASH}guard.ps1"`),
  inPowerShell(`& (Join-Path $env:CLAUDE_PROJECT_DIR "guard.ps1")`),
  inPowerShell(`pwsh -File guard.ps1`),
  inPowerShell(`& "${DENO}" run block.js`),
];

for (const handler of IN_THE_FOLDER) {
  const name = [handler.command, handler.args ?? []].flat().join(" ").replace(DENO, "deno");
  Deno.test(`without trust, try refuses ${name}`, () => {
    using box = machine(handler, { files: { "project/guard.ps1": "exit 2" } });
    const { runs, notTried } = box.json(["try", "--event", "PreToolUse"]);
    assert.deepEqual([runs, notTried.map(({ code }) => code)], [[], ["refused"]]);
  });
}
