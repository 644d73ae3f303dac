import assert from "node:assert/strict";
import { diagnose } from "../../../mod.ts";
import { membersOf } from "../../../src/text/json.ts";
import { Machine } from "../../../src/inventory/machine.ts";
import { perform } from "../../../src/change/operation.ts";
import { ALL, machine, STOP } from "../../support/amplihack.ts";
import { watchedHost } from "../../support/hosts.ts";
import {
  command,
  group,
  on,
  OWN_BINARY,
  PROJECT_FILE,
  sandbox,
  test,
  unwrapped,
  USER,
} from "../../support/sandbox.ts";
import { diagnose as doctorOperation } from "../../../src/features/doctor.ts";

const FOUND = "✓ amplihack hooks installed";
const NOT_FOUND =
  "✗ amplihack hooks not found in settings.json (checked global ~/.claude/settings.json and project-local .claude/settings.json)";

const FIRST_LINES = {
  "only the global file has them": [ALL, undefined, FOUND, 0],
  "only the project's file has them": [undefined, ALL, FOUND, 0],
  "neither file exists": [undefined, undefined, NOT_FOUND, 1],
  "there are only other hooks": [on("Stop", "echo amplihack"), {}, NOT_FOUND, 1],
  "the global file is broken": ["{\n!", ALL, FOUND, 1],
  "the project's file is broken": [ALL, "{\n!", FOUND, 1],
};

for (const [situation, [global, project, line, code]] of Object.entries(FIRST_LINES)) {
  Deno.test(`doctor's first line when ${situation}`, () => {
    using box = sandbox(machine(global, project));
    const result = box.run(["doctor"]);
    assert.deepEqual([result.stdout.split("\n")[0], result.code], [line, code]);
    if (situation.endsWith("broken")) {
      assert.match(result.stdout, /invalid-json[^]*settings\.json:2/);
    }
  });
}

Deno.test("a healthy setup gives a few calm lines", () => {
  const binary = `bin/${OWN_BINARY.name}`;
  using box = sandbox(
    machine(undefined, ALL, { files: { [binary]: OWN_BINARY.content }, executable: [binary] }),
  );
  box.run(["install", "--binary", "../bin/hookwarden"]);
  const stdout =
    `${FOUND}\n✓ hookwarden's session-start hook is registered\n\n11 hooks checked: no problems.\n`;
  const result = box.run(["doctor", "--strict"]);
  assert.deepEqual(result, { code: 0, stdout, stderr: "" });
});

test("five planted faults give five findings, and a dropped file says what it costs", () => {
  const hooks = {
    PreToolUse: [group("bash", "true"), { hooks: [{ type: "command" }] }],
    Stopp: [group(undefined, "true")],
    Stop: [
      group(undefined, "@ROOT@/gone.sh", command("true", { timeout: 5000 }), "echo a", "echo b"),
    ],
  };
  using box = sandbox(machine(ALL, { hooks }));
  const faults = box.json(["doctor"]).findings.filter(({ severity }) => severity !== "note");
  assert.deepEqual(faults.map(({ check }) => check), [
    "malformed-hook",
    "unknown-event",
    "dead-matcher",
    "missing-script",
    "huge-timeout",
  ]);
  assert.match(faults[0].message, /The client ignores this whole file: 7 hooks lost/);
  assert.ok(faults.every(({ hook, remedy }) => /^\w{7}$/.test(hook) && remedy));
});

Deno.test("--strict fails on a warning, and --skip or the configuration leaves a check out", () => {
  using box = sandbox({
    files: { [USER]: on("Stop", command("true", { timeout: 5000 })), "home/.amplihack/x": "" },
  });
  const codeOf = (...args) => box.run(["doctor", ...args]).code;
  assert.match(
    unwrapped(box.run(["doctor"]).stdout),
    /If you do not use amplihack.*\{"skip": \["hooks-installed"\]\}/,
  );
  assert.deepEqual([codeOf(), codeOf("--skip", "hooks-installed")], [1, 0]);
  const env = { XDG_CONFIG_HOME: `${box.root}/config` };
  box.write("config/hookwarden/config.json", { skip: ["hooks-installed"] });
  const configured = (...args) => box.run(["doctor", ...args], { env });
  assert.deepEqual(
    [configured(), configured("--strict"), configured("--strict", "--skip", "huge-timeout")].map((
      { code },
    ) => code),
    [0, 1, 0],
  );
  assert.doesNotMatch(configured().stdout, /amplihack/);
  assert.match(configured("--skip", "huge-timeot").stderr, /Did you mean huge-timeout\?/);
  box.write("config/hookwarden/config.json", { skip: "all" });
  assert.match(configured().stderr, /config\.json: "skip" is not a list/);
});

Deno.test("doctor notes why global copies are kept, and that our hook is not registered", () => {
  using box = sandbox(machine(ALL, on("Stop", STOP)));
  box.run(["cleanup"]);
  box.run(["undo"]);
  assert.deepEqual(
    box.json(["doctor"]).findings.map(({ severity, message }) => `${severity}: ${message}`),
    [
      "note: hookwarden's session-start hook is not registered.",
      "note: Kept 7 global amplihack hooks: the project has no copy.",
      "note: Kept 1 global amplihack hook: you brought it back with undo.",
    ],
  );
});

Deno.test("doctor notices the launcher restoring the hooks, and not a single cleanup", () => {
  using box = sandbox(machine(ALL, ALL));
  const comebacks = () =>
    box.json(["doctor"]).findings.find(({ check }) => check === "keeps-coming-back")?.message;
  box.start();
  assert.equal(comebacks(), undefined);
  box.write(USER, ALL);
  assert.match(comebacks(), /came back after 1 cleanup\. amplihack's launcher/);
  box.start();
  assert.match(comebacks(), /came back after 1 cleanup/);
});

Deno.test("doctor makes no call that writes", async () => {
  using box = sandbox(machine(ALL, ALL));
  const calls = new Set();
  const session = box.session(watchedHost((name) => calls.add(name)));
  await perform(new Machine(session), doctorOperation, {});
  assert.ok(calls.has("read"));
  assert.deepEqual(
    [...calls].filter((name) => !/^(stat|lstat|realPath|list|read|open|close)$/.test(name)),
    [],
  );
});

const SECRET = "Zq9PLANTEDsecret";

const RICH = {
  model: "opus",
  env: { PATH: "/bin", CLAUDE_CODE_PLUGIN_DIRS: "x" },
  permissions: { allow: ["Bash"], defaultMode: "plan" },
  enabledPlugins: { "a@b": true },
  extraKnownMarketplaces: { b: { source: { source: "directory", path: "x" } } },
  hooks: {
    PreToolUse: [
      group("Bash", command("sh ./x.sh $CLAUDE_TOOL_X", { if: "Bash(x)", timeout: 5 }), {
        type: "http",
        url: "https://a.test",
        headers: { A: "b" },
      }),
    ],
    Stop: [group(undefined, STOP, command("x", { args: ["y"] }))],
  },
};

/** The value with the secret in place of, or inside, one key or value at a time. */
function* plantings(value) {
  yield SECRET;
  if (typeof value === "string") {
    yield* [value + SECRET, `${SECRET}/${value}`, `${SECRET}(${value})`];
  }
  for (const [key, member] of membersOf(value)) {
    const replace = (inner) =>
      Array.isArray(value) ? value.with(key, inner) : { ...value, [key]: inner };
    for (const planted of plantings(member)) yield replace(planted);
    if (!Array.isArray(value)) yield { ...replace(undefined), [key + SECRET]: member };
  }
}

Deno.test("a secret planted anywhere in a settings file, broken or not, never reaches a finding", async () => {
  const text = JSON.stringify(RICH);
  const inserted = Array.from(
    text,
    (_, index) => text.slice(0, index) + SECRET + text.slice(index),
  );
  using box = sandbox(machine(ALL, ALL));
  const checks = new Set();
  for (
    const [index, planted] of [
      ...[...plantings(RICH)].map((one) => JSON.stringify(one)),
      ...inserted,
    ].entries()
  ) {
    const [target, other] = index % 2 ? [USER, PROJECT_FILE] : [PROJECT_FILE, USER];
    box.write(target, planted);
    box.write(other, ALL);
    const report = await diagnose(box.options);
    assert.ok(!JSON.stringify(report).includes(SECRET), planted);
    for (const { check } of report.findings) checks.add(check);
  }
  assert.ok(checks.size >= 12, [...checks].join());
});

Deno.test("nor does it reach the text that doctor and session-start print", () => {
  for (const text of [`{"env": {"A": ${SECRET}}}`, JSON.stringify({ ...ALL, [SECRET]: SECRET })]) {
    using box = sandbox(machine(ALL, text));
    box.write("project/.claude/settings.local.json", on(SECRET, SECRET));
    const output = JSON.stringify([box.run(["doctor"]), box.run(["session-start"])]);
    assert.match(output, /unknown-event/);
    assert.ok(!output.includes(SECRET));
  }
});

const TRACES = {
  "its program on PATH": { "bin/amplihack": "#!/bin/sh\n" },
  "its program off PATH": { "home/.cargo/bin/amplihack-hooks": "" },
  "its folder": { "home/.amplihack/x": "" },
  "its tools in the project": { "project/.claude/tools/amplihack/x": "" },
  "its plugin": { "project/.claude/settings.json": { enabledPlugins: { "amplihack@m": false } } },
  "its marker in the local file": {
    "project/.claude/settings.local.json": on("Stop", "echo amplihack-hooks"),
  },
  "an earlier cleanup": {
    "home/.local/state/hookwarden/removals.json": {
      version: 1,
      entries: [["k", { time: 0, folder: "/x", hooks: [] }]],
    },
  },
  "no other hooks": { [USER]: {} },
};

Deno.test("the absence of amplihack is a note above the verdict for someone who has other hooks and no trace of it", () => {
  using box = sandbox({ files: { [USER]: on("Stop", "true") } });
  const { code, stdout } = box.run(["doctor", "--strict"]);
  assert.equal(code, 0);
  assert.match(stdout, /\n· amplihack hooks not found in settings\.json .*\n.*no problems\.\n$/);
  assert.doesNotMatch(stdout, /amplihack install/);
});

for (const [trace, files] of Object.entries(TRACES)) {
  Deno.test(`the absence of amplihack's hooks is an error on a machine with ${trace}`, () => {
    using box = sandbox({
      files: { [USER]: on("Stop", "true"), ...files },
      executable: Object.keys(files),
    });
    const { code, stdout } = box.run(["doctor"]);
    assert.equal(code, 1);
    assert.match(stdout, /^✗ amplihack hooks not found in settings\.json/);
  });
}
