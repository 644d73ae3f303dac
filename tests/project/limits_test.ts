import assert from "node:assert/strict";
import { isCheapPattern } from "../../src/client/patterns.ts";
import { openSession } from "../../src/client/session.ts";
import { systemError } from "../support/hosts.ts";
import { ALL, FAILED, machine, UNREADABLE } from "../support/amplihack.ts";
import {
  command,
  finished,
  group,
  isRoot,
  on,
  page,
  posixTest,
  PROJECT_FILE,
  sandbox,
  unwrapped,
  USER,
} from "../support/sandbox.ts";

const SKILL = "project/.claude/skills/s/SKILL.md";
const COMMANDS = [["list"], ["doctor"], ["audit"], ["cleanup"], ["session-start"], ["snapshot"], [
  "log",
], ["uninstall"]];

/** Far above any honest run: it only turns a hang into a failure. */
const HANG_MS = 30_000;

/** Runs every command. `finished` fails the test on a crash, a stack trace or a kill. */
async function survive(box, options) {
  const results = {};
  for (const args of COMMANDS) {
    const child = box.spawn(args, options);
    const timer = setTimeout(() => child.kill("SIGKILL"), HANG_MS);
    const output = await child.output();
    clearTimeout(timer);
    const { code, stdout, stderr } = finished(output);
    results[args[0]] = { code, text: unwrapped(stdout + stderr) };
  }
  assert.equal(results["session-start"].code, 0);
  return results;
}

const bomb = Array.from(
  { length: 12 },
  (_, n) => `k${n + 1}: &k${n + 1} [${`*k${n}, `.repeat(9)}*k${n}]\n`,
).join("");

/** [how to spoil the machine, what list, doctor and audit must say]. */
const PAST_A_LIMIT = {
  "a 4 GB settings file": [
    (box) => Deno.truncateSync(`${box.root}/${PROJECT_FILE}`, 2 ** 32),
    /larger than the limit of 8 MiB/,
  ],
  "deeply nested JSON": [
    (box) => box.write(PROJECT_FILE, `{"a":${"[".repeat(1e6)}${"]".repeat(1e6)}}`),
    /deeper than the limit of 100/,
  ],
  "deeply nested YAML": [
    (box) => box.write(SKILL, page("s", "x", `a: ${"[".repeat(1e5)}\n`)),
    /past the limit of 100 levels/,
  ],
  "YAML aliases that explode": [
    (box) => box.write(SKILL, page("s", "x", `k0: &k0 x\n${bomb}`)),
    /expands past the limit/,
  ],
  "a YAML alias inside itself": [
    (box) => box.write(SKILL, "---\nhooks: &a [*a]\n---\n"),
    /expands past the limit/,
  ],
  "endless frontmatter": [
    (box) => box.write(SKILL, page("s", "x", "a: b\n".repeat(1e5))),
    /longer than the limit/,
  ],
};

for (const [what, [spoil, refusal]] of Object.entries(PAST_A_LIMIT)) {
  posixTest(`${what} is refused by name, and nothing is lost`, async () => {
    using box = sandbox(machine(ALL, {}));
    const before = box.text(USER);
    spoil(box);
    const { list, doctor, audit } = await survive(box);
    for (const { code, text } of [list, doctor, audit]) {
      assert.equal(code, 1);
      assert.match(text, refusal);
      assert.match(text, /settings\.json|SKILL\.md/);
    }
    assert.equal(box.text(USER), before);
  });
}

const mkfifo = (path) => new Deno.Command("mkfifo", { args: [path] }).outputSync();

const NOT_FILES = {
  "a FIFO": mkfifo,
  "a device": (path) => Deno.symlinkSync("/dev/zero", path),
  "a loop of links": (path) => Deno.symlinkSync(path, path),
};

for (const [what, make] of Object.entries(NOT_FILES)) {
  posixTest(`${what} in place of any file hangs no command`, async () => {
    const files = {
      "project/.claude/skills/s/x": "",
      "home/.claude/projects/p/x": "",
      "home/.claude/debug/x": "",
      "project/.claude/settings.local.json": on("Stop", "./hook.sh"),
    };
    using box = sandbox({ files });
    for (
      const name of [
        USER,
        PROJECT_FILE,
        SKILL,
        "home/.claude.json",
        "project/.mcp.json",
        "project/hook.sh",
        "project/.git",
        "home/.claude/projects/p/a.jsonl",
      ]
    ) {
      make(`${box.root}/${name}`);
    }
    const { doctor } = await survive(box);
    assert.match(doctor.text, /unreadable-file/);
    assert.equal(box.start(), UNREADABLE);
  });
}

posixTest("folders that link back to themselves are read once", async () => {
  const symlinks = {
    "project/.claude/commands/a": ".",
    "project/.claude/commands/b": "..",
    "project/again": ".",
  };
  using box = sandbox({ files: { "project/.claude/commands/c.md": page("c", "x") }, symlinks });
  await survive(box);
  assert.equal(box.hooks().length, 1);
});

posixTest("folders that cannot be read are reported, and keep the global hooks", async () => {
  using box = sandbox(
    machine(ALL, ALL, { files: { [SKILL]: "", "home/.claude/projects/p/x": "" } }),
  );
  const locked = ["project/.claude/skills", "home/.claude/projects"];
  for (const folder of locked) box.chmod(folder, 0);
  const { doctor, cleanup } = await survive(box).finally(() =>
    locked.forEach((folder) => box.chmod(folder, 0o700))
  );
  assert.match(doctor.text, /permission denied.*\.claude\/skills/);
  assert.match(cleanup.text, /Kept 8/);
}, !isRoot);

posixTest("a read-only home stops every write, and not doctor", () => {
  using box = sandbox(machine(ALL, ALL));
  const folders = ["home", "home/.claude", "home/.local"];
  for (const folder of folders) box.chmod(folder, 0o500);
  const [notice, doctor] = [box.start(), box.run(["doctor"])];
  for (const folder of folders) box.chmod(folder, 0o700);
  assert.deepEqual([notice, doctor.code], [FAILED, 0]);
}, !isRoot);

Deno.test("with no home, each command says so", async () => {
  using box = sandbox();
  for (
    const { text } of Object.values(
      await survive(box, { env: { HOME: undefined, USERPROFILE: undefined } }),
    )
  ) {
    assert.match(text, /Cannot find the home folder/);
  }
});

// The runtime cannot start in a deleted folder, so this is the folder going just after that.
Deno.test("a deleted working folder is named as the cause, and -C gets round it", () => {
  using box = sandbox();
  const cwd = () => {
    throw systemError("ENOENT");
  };
  const host = { ...box.session().host, cwd };
  assert.throws(() => openSession(host), /working folder no longer exists/);
  assert.equal(openSession(host, box.options.folder).cwd, box.options.folder);
});

const ENDLESS = [
  "(a+)+$",
  "^(?=(\\w*)*!)",
  "(?<=(.*)*x)y",
  ".*.*.*.*.*.*!",
  "(a|a)".repeat(40),
  "a?".repeat(40),
  "(.)\\1*.*",
];

Deno.test("a matcher that might never finish is reported as uncertain, not evaluated", async () => {
  using box = sandbox({
    files: {
      [USER]: { hooks: { PreToolUse: ENDLESS.map((matcher, n) => group(matcher, `echo ${n}`)) } },
    },
  });
  await survive(box);
  const hooks = box.hooks("--event", "PreToolUse", "--match", `${"a".repeat(60)}?`);
  assert.deepEqual(
    hooks.map(({ uncertain }) => /never finish/.test(uncertain)),
    ENDLESS.map(() => true),
  );
});

Deno.test("the matchers that people write are evaluated", () => {
  const usual = [
    "mcp__.*__write.*",
    "^(Edit|Write|MultiEdit)$",
    "^(?!Read$).*",
    "(Notebook)?Edit",
    "mcp__a__.*|mcp__b__.*|mcp__c__.*|mcp__d__.*",
    "[(+*]+",
  ];
  assert.deepEqual(usual.filter((pattern) => !isCheapPattern(pattern)), []);
});

Deno.test("deeply nested or very long shell is left unjudged", async () => {
  const commands = [
    "$(".repeat(20_000),
    `${"(".repeat(9000)}x${")".repeat(9000)}`,
    `${'"$('.repeat(240)}x${')"'.repeat(240)}`,
    "${a:-".repeat(9000),
    "x && ".repeat(12_000) + "x",
    "a".repeat(1e6),
  ];
  using box = sandbox({ files: { [PROJECT_FILE]: on("Stop", ...commands) } });
  const { list, audit } = await survive(box);
  assert.match(list.text, /6 hooks will run/);
  assert.match(audit.text, /could not all be followed/);
});

Deno.test("megabytes of escapes or backticks overflow no pattern", async () => {
  const files = {
    [PROJECT_FILE]: { _note: '"'.repeat(3e6), ...on("Stop", "x") },
    [SKILL]: `\`\`\`!${"a`".repeat(2e6)}`,
  };
  using box = sandbox({ files });
  assert.match((await survive(box)).audit.text, /2 things from this folder/);
});

Deno.test("twenty thousand hooks are within the limits", async () => {
  const many = (make) => Array.from({ length: 5000 }, (_, n) => make(n));
  const hooks = {
    PreToolUse: many((n) => group(`Tool${n}`, "/opt/amplihack-hooks pre-tool-use")),
    Stop: [group(undefined, ...many((n) => command(`/opt/amplihack-hooks stop ${n}`)))],
  };
  using box = sandbox({ files: { [USER]: { hooks }, [PROJECT_FILE]: { hooks } } });
  const { cleanup } = await survive(box);
  assert.match(cleanup.text, /Removed redundant/);
  assert.equal(box.run(["undo"]).code, 0);
});
