import assert from "node:assert/strict";
import { planCleanup } from "../../../mod.ts";
import { ALL, BINARY, machine, REMOVED, STOP, UNREADABLE } from "../../support/amplihack.ts";
import {
  canLayOut,
  command,
  group,
  isPosix,
  LOCAL,
  MANAGED,
  on,
  PROJECT_FILE,
  sandbox,
  SCRIPT,
  STATE,
  test,
  USER,
} from "../../support/sandbox.ts";

const SILENT = {
  "the global file is absent": [undefined, ALL],
  "the global file is blank": [" \n", ALL],
  "the global file has no hooks key": [{ model: "opus" }, ALL],
  "the global hooks are empty": [{ hooks: {} }, ALL],
  "the global file has only third-party hooks": [on("Stop", "notify"), ALL],
  "the marker is only in another setting": [{ permissions: { allow: [`Bash(${STOP})`] } }, ALL],
  "the hooks are those of xpia": [
    on("Stop", "~/tools/xpia/hooks/stop.py"),
    on("Stop", "~/tools/xpia/hooks/stop.py"),
  ],
  "a group has no handlers and a handler no command": [
    { hooks: { Stop: [{}, { hooks: [{}] }] } },
    ALL,
  ],
  "the project file is absent": [ALL, undefined],
  "the project has only third-party hooks": [ALL, on("Stop", "notify")],
};

for (const [situation, [global, project]] of Object.entries(SILENT)) {
  Deno.test(`session-start is silent and changes nothing when ${situation}`, () => {
    using box = sandbox(machine(global, project));
    const before = global && box.text(USER);
    assert.deepEqual(box.run(["session-start"]), { code: 0, stdout: "", stderr: "" });
    assert.equal(global && box.text(USER), before);
    assert.equal(box.exists(`${STATE}/journal`), false);
  });
}

Deno.test("session-start removes what both files have, once, and only reads the project's", () => {
  using box = sandbox(machine({ model: "opus", ...ALL }, ALL));
  const project = box.text(PROJECT_FILE);
  assert.equal(box.start(), REMOVED);
  assert.deepEqual(box.value(USER), { model: "opus", hooks: {} });
  assert.equal(box.text(PROJECT_FILE), project);
  assert.equal(box.start(), "");
});

Deno.test("cleanup goes handler by handler, and prunes only what it empties", () => {
  const hooks = {
    Stop: [
      group(undefined, "first", STOP, "last"),
      group(undefined, STOP),
      group(undefined, STOP),
      { hooks: [] },
    ],
    PreCompact: ALL.hooks.PreCompact,
    Notification: [],
  };
  using box = sandbox(machine({ hooks }, ALL));
  assert.equal(box.start(), REMOVED);
  assert.deepEqual(box.value(USER).hooks, {
    Stop: [{ hooks: [command("first"), command("last")] }, { hooks: [] }],
    Notification: [],
  });
});

Deno.test("cleanup finds hooks in a global file that the client would drop", () => {
  using box = sandbox(machine({ model: 5, ...ALL }, ALL));
  assert.equal(box.start(), REMOVED);
});

Deno.test("cleanup does not bring to life the hooks that a repeated key hides", () => {
  const list = (text) => JSON.stringify(on("Stop", text).hooks.Stop);
  using box = sandbox(machine(`{"hooks":{"Stop":${list("hidden")},"Stop":${list(STOP)}}}`, ALL));
  assert.equal(box.start(), REMOVED);
  assert.equal(box.text(USER), `{"hooks":{"Stop":${list("hidden")},"Stop":[]}}`);
});

for (
  const [what, files] of [["not JSON", { [USER]: "{ secret" }], ["a folder", { [`${USER}/x`]: "" }]]
) {
  Deno.test(`session-start warns when the global file is ${what}`, () => {
    using box = sandbox(machine(undefined, ALL, { files }));
    assert.equal(box.start(), UNREADABLE);
    const { code, stderr } = box.run(["cleanup"]);
    assert.equal(code, 1);
    assert.match(stderr, /settings\.json unchanged: it (is not valid JSON|cannot be read)/);
    assert.doesNotMatch(stderr, /secret/);
  });
}

for (const text of ["[]", '"x"', "42", "null"]) {
  Deno.test(`session-start leaves a global file of ${text} as it is`, () => {
    using box = sandbox(machine(text, ALL));
    const stderr = "WARN  Global settings.json was not a JSON object; left unchanged\n";
    assert.deepEqual(box.run(["session-start"]), { code: 0, stdout: "", stderr });
    assert.equal(box.text(USER), text);
  });
}

const ONE_FILE = {
  "the session starts at home": { cwd: "home" },
  "the project's file is a link to it": { symlinks: { [PROJECT_FILE]: `@ROOT@/${USER}` } },
  "the project's folder is a link to home's": {
    symlinks: { "project/.claude": "@ROOT@/home/.claude" },
  },
};

for (const [situation, more] of Object.entries(ONE_FILE)) {
  test(`the global hooks stay, in silence, when ${situation}`, () => {
    using box = sandbox(machine(ALL, undefined, more));
    assert.equal(box.start(), "");
    assert.deepEqual(
      new Set(box.json(["cleanup"]).verdicts.map(({ reason }) => reason.code)),
      new Set(["same-file"]),
    );
  }, canLayOut(more));
}

const NOT_LOADED = {
  "has a comment": [`// note\n${JSON.stringify(ALL)}`],
  "has a bad setting": [{ ...ALL, verbose: "true" }],
  "has a setting that cannot be validated": [{ ...ALL, futureSetting: 1 }],
  "has a nested setting that cannot be validated": [{ ...ALL, sandbox: { future: 1 } }],
  "has a malformed guard": [{ hooks: { ...ALL.hooks, PermissionRequest: [{}] } }],
  "has parked hooks": [{ ...ALL, old: on("PreToolUse", "x").hooks }],
  "turns all hooks off": [{ ...ALL, disableAllHooks: true }],
  "is turned off by the local file": [ALL, { [LOCAL]: { disableAllHooks: true } }],
  "is turned off by policy": [ALL, { [MANAGED]: { allowManagedHooksOnly: true } }],
};

for (const [situation, [project, files]] of Object.entries(NOT_LOADED)) {
  Deno.test(`the global hooks stay, with one notice, when the project's file ${situation}`, () => {
    using box = sandbox(machine(ALL, project, { files }));
    const before = box.text(USER);
    const notice = box.start();
    assert.match(notice, /^Kept 8 global amplihack hooks: [^\n]+$/);
    assert.doesNotMatch(notice, /remov/i);
    assert.equal(box.start(), "");
    assert.equal(box.text(USER), before);
  });
}

Deno.test("annotations in the project's file do not hold the cleanup up", () => {
  using box = sandbox(machine(ALL, { ...ALL, $comment: "x", _note: 1, description: "y" }));
  assert.equal(box.start(), REMOVED);
});

Deno.test("a partial removal is followed by a Kept line in the same message", () => {
  using box = sandbox(machine(ALL, on("Stop", STOP)));
  const [first, second, third] = box.start().split("\n");
  assert.equal(first, REMOVED);
  assert.match(second, /^Kept 7 global amplihack hooks: the project has no copy/);
  assert.equal(third, undefined);
  assert.equal(box.start(), "");
});

const PY = "project/.claude/tools/amplihack/hooks/stop.py";
const IN_PROJECT = '"$CLAUDE_PROJECT_DIR"/.claude/tools/amplihack/hooks/stop.py';
const script = (text = SCRIPT) => ({ files: { [PY]: text }, executable: [PY] });
const GONE = "@ROOT@/nowhere/tools/amplihack/hooks/stop.py";

/** [the project's handler, what else is there, the global handler]. */
const COPIES = {
  "an identical handler, even one that cannot start": [GONE, {}, GONE],
  "an identical handler with backslashes": [
    "tools\\amplihack\\hooks\\stop.py",
    {},
    "tools\\amplihack\\hooks\\stop.py",
  ],
  "an identical handler with the marker in args": [
    command("python3", { args: [GONE] }),
    {},
    command("python3", { args: [GONE] }),
  ],
  "the same subcommand, quoted differently": [`${BINARY} stop`],
  "an alias": [`'${BINARY}' agentStop`],
  "the exec form": [command(BINARY, { args: ["stop"] })],
  "a path from ~": ["~/.local/bin/amplihack-hooks stop"],
  "a bare name on PATH": ["amplihack-hooks stop", { env: { PATH: "@ROOT@/home/.local/bin" } }],
  "the script": [IN_PROJECT, script()],
  "the script behind python, with no execute bit": [`python3 ${IN_PROJECT}`, {
    files: { [PY]: "pass", "bin/python3": SCRIPT },
    executable: ["bin/python3"],
  }],
  "a longer timeout": [command(`${BINARY} stop`, { timeout: 900 })],
  "a broken version, when the global path does not exist": [
    ".claude/tools/amplihack/hooks/stop.py || true",
    {},
    GONE,
  ],
};

const NOT_COPIES = {
  "another hook": [`"${BINARY}" pre-compact`, {}, STOP, /has no copy/],
  "the hook with other arguments": [`"${BINARY}" stop --help`, {}, STOP, /has no copy/],
  "a command that only mentions it": [`echo ${BINARY} stop`, {}, STOP, /has no copy/],
  "half of a global command": [`${BINARY} stop`, {}, `${STOP} && notify`, /has no copy/],
  "a missing program": ["@ROOT@/nowhere/amplihack-hooks stop", {}, STOP, /does not exist/],
  "an empty program": [IN_PROJECT, script(""), STOP, /empty/],
  "a script with no execute bit": [IN_PROJECT, { files: { [PY]: SCRIPT } }, STOP, /execute bit/],
  "a #! line that ends in CRLF": [IN_PROJECT, script("#!/bin/sh\r\n"), STOP, /CRLF/],
  "a #! line that names nothing": [
    IN_PROJECT,
    script("#!/nowhere/python\n"),
    STOP,
    /interpreter does not exist/,
  ],
  "a #! line whose program is not on PATH": [
    IN_PROJECT,
    script("#!/usr/bin/env python0\n"),
    STOP,
    /not on PATH/,
  ],
  "a script with no #! line": [IN_PROJECT, script("import sys\n"), STOP, /no #! line/],
  "a Python script given to sh": [`sh ${IN_PROJECT}`, script(), STOP, /cannot be shown/],
  "a relative path": [".claude/tools/amplihack/hooks/stop.py", script(), STOP, /working folder/],
  "~ beside args": [
    command("~/.local/bin/amplihack-hooks", { args: ["stop"] }),
    {},
    STOP,
    /working folder/,
  ],
  "$HOME beside args": [
    command("$HOME/.local/bin/amplihack-hooks", { args: ["stop"] }),
    {},
    STOP,
    /working folder/,
  ],
  "an unknown variable": ["$TOOLS/amplihack-hooks stop", {}, STOP, /cannot be shown/],
  "a bare name that is not on PATH": ["amplihack-hooks stop", {}, STOP, /not on PATH/],
  "a compound command": [`${STOP} || true`, {}, STOP, /one simple command/],
  "a redirected command": [`${STOP} >/dev/null`, {}, STOP, /one simple command/],
  "a wrapped command": [`timeout 1 ${STOP}`, {}, STOP, /one simple command/],
  "an async handler": [command(`${BINARY} stop`, { async: true }), {}, STOP, /background/],
  "a shorter timeout": [command(`${BINARY} stop`, { timeout: 5 }), {}, STOP, /shorter timeout/],
  "a handler that does not block": [
    `${BINARY} stop`,
    {},
    command(STOP, { onFailure: "block" }),
    /does not block/,
  ],
  "a handler that is switched off": [
    command(STOP, { if: "HookwardenOff" }),
    {},
    STOP,
    /does not run/,
  ],
  "a malformed handler": [command(STOP, { timeout: "5" }), {}, STOP, /does not run/],
  "a broken version, when the global path is only missing here": [
    GONE,
    {},
    IN_PROJECT,
    /does not exist/,
  ],
};

async function verdictOn(tree) {
  using box = sandbox(tree);
  const { verdicts } = await planCleanup(box.options);
  assert.equal(verdicts.length, 1);
  return verdicts[0].reason?.message ?? verdicts[0].action;
}

for (const [what, [project, more, global = STOP]] of Object.entries(COPIES)) {
  test(`a copy: ${what}`, async () => {
    assert.equal(await verdictOn(machine(on("Stop", global), on("Stop", project), more)), "remove");
  }, isPosix || what !== "the exec form");
}

for (const [what, [project, more, global, why]] of Object.entries(NOT_COPIES)) {
  test(`not a copy: ${what}`, async () => {
    assert.match(await verdictOn(machine(on("Stop", global), on("Stop", project), more)), why);
  }, isPosix || !/#!|execute bit/.test(what));
}

test("not a copy: a bare name that the project's own PATH does not reach", async () => {
  const project = { env: { PATH: "/usr/bin" }, ...on("Stop", "amplihack-hooks stop") };
  const env = { PATH: "@ROOT@/home/.local/bin" };
  assert.match(await verdictOn(machine(on("Stop", STOP), project, { env })), /not on PATH/);
});

test("not a copy: an unquoted variable that holds a space", async () => {
  const path = PY.replace("project", "my app");
  const files = {
    [path]: SCRIPT,
    "my app/.claude/settings.json": on("Stop", IN_PROJECT.replaceAll('"', "")),
  };
  const tree = machine(on("Stop", STOP), undefined, { cwd: "my app", files, executable: [path] });
  assert.match(await verdictOn(tree), /unquoted variable/);
});

Deno.test("a copy must be on the same event, with a matcher and if at least as wide", async () => {
  const guard = (matcher, rule) => ({
    hooks: { PreToolUse: [group(matcher, command(STOP, { if: rule }))] },
  });
  const verdict = (global, project) => verdictOn(machine(global, project));
  assert.match(await verdict(guard("*"), on("Stop", STOP)), /has no copy/);
  assert.match(await verdict(guard("*"), guard("Bash")), /narrower/);
  assert.match(await verdict(guard("Ed.*"), guard("Edit")), /narrower/);
  assert.match(await verdict(guard("Bash"), guard("Bash", "Bash(git *)")), /narrower/);
  assert.equal(await verdict(guard("Bash"), guard("Edit|Bash")), "remove");
  assert.equal(await verdict(guard("*", "Bash(git *)"), guard(undefined, "Bash")), "remove");
});
