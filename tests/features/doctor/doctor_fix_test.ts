import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { dump } from "js-yaml";
import { diagnose, undo } from "../../../mod.ts";
import { EVENTS } from "../../../src/client/events.ts";
import { CHECKS } from "../../../src/features/doctor.ts";
import { before, HOOK, MENDABLE, onBash, project, RUN } from "../../support/mendable.ts";
import {
  command,
  CONFIG,
  enabling,
  group,
  installedPlugins,
  isPosix,
  LOCAL,
  MANAGED,
  on,
  page,
  pluginRoot,
  posixTest,
  PROJECT_FILE,
  sandbox,
  SCRIPT,
  test,
  USER,
} from "../../support/sandbox.ts";

const doctor = (box, options) =>
  diagnose({ ...box.options, skip: ["hooks-installed", "own-hook"], ...options });
const fixAll = (box, options) => doctor(box, { fix: true, unsafe: true, ...options });
const ratings = ({ findings }) => findings.map(({ check, fixable }) => `${check} ${fixable}`);
const plain = (value) => JSON.parse(JSON.stringify(value));
const UNQUOTED = "$CLAUDE_PROJECT_DIR/hook.sh";

/** The bytes and mode of every file but hookwarden's own state. */
function filesOf({ root }) {
  return Object.fromEntries(
    readdirSync(root, { recursive: true }).filter((name) => !/\.local.state/.test(name)).sort()
      .map((name) => [name, Deno.statSync(`${root}/${name}`)]).filter(([, { isFile }]) => isFile)
      .map(([name, { mode }]) => [name, [mode, Deno.readFileSync(`${root}/${name}`).join()]]),
  );
}

/** Fixes everything, and holds that to all that `--fix` promises. Returns its report. */
async function assertMends(box, inspect, options = {}) {
  const original = filesOf(box);
  const { mendable } = await doctor(box, options);
  const preview = await fixAll(box, { dryRun: true, ...options });
  assert.deepEqual([filesOf(box), box.exists("home/.local/state")], [original, false]);
  const report = await fixAll(box, options);
  assert.deepEqual([report.findings, report.refusals, report.change], [[], [], 1]);
  assert.deepEqual(report.fixed, preview.fixed);
  assert.ok(mendable.unsafe > 0);
  assert.deepEqual((await doctor(box, options)).findings, []);
  await inspect();
  await undo(box.options);
  assert.deepEqual(filesOf(box), original);
  return report;
}

async function assertUntouched(box, expected, options) {
  const original = filesOf(box);
  const report = await fixAll(box, options);
  assert.deepEqual([ratings(report), report.fixed, filesOf(box)], [expected, [], original]);
}

Deno.test("every check that has a fix has a machine to mend", () => {
  assert.deepEqual(
    Object.keys(MENDABLE).sort(),
    CHECKS.filter(({ mends }) => mends).map(({ id }) => id).sort(),
  );
});

const FORMS = {
  "as it is": (text) => text,
  "with a byte order mark and CRLF": (text) => `\ufeff${text.replaceAll("\n", "\r\n")}\r\n`,
  "with tabs": (text) => text.replace(/^ +/gm, ({ length }) => "\t".repeat(length / 2)),
  "on one line": (text) => text.replace(/\n */g, ""),
};

for (const [check, rows] of Object.entries(MENDABLE)) {
  for (const { name, safety, tree, mended } of rows) {
    // These need an execute bit, `sh` on the PATH, or a backslash that is no separator.
    const register = /execute bit|with args|backslashes|Homebrew/.test(name) ? posixTest : test;
    register(
      `${check}: the fix for ${name} mends it, and is undone, in any form of file`,
      async () => {
        const settings = tree.files[PROJECT_FILE];
        const text = typeof settings === "string" ? settings : JSON.stringify(settings, null, 2);
        for (const [form, reshape] of Object.entries(FORMS)) {
          const given = reshape(text.replace("{", '{\n  "language": "日本語 🙂",'));
          using box = sandbox({ ...tree, files: { ...tree.files, [PROJECT_FILE]: given } });
          assert.ok(ratings(await doctor(box)).includes(`${check} ${safety}`), form);
          const { fixed } = await doctor(box, { fix: true, dryRun: true });
          assert.equal(fixed.length, Number(safety === "safe"), form);
          await assertMends(box, () => {
            const after = box.text(PROJECT_FILE);
            assert.deepEqual(
              JSON.parse(after.replace("\ufeff", "")),
              plain({ language: "日本語 🙂", ...mended }),
            );
            const style = (one) =>
              [/^\ufeff/, /[^\r]\n/, /\r\n/, /^ /m, /^\t/m].map((mark) => mark.test(one));
            assert.deepEqual(style(after), style(given), form);
          });
        }
      },
    );

    const { hooks } = tree.files[PROJECT_FILE];
    if (!hooks) continue;
    register(`${check}: the fix for ${name} works in a skill's frontmatter`, async () => {
      const file = "project/.claude/skills/s/SKILL.md";
      const skill = page("s", undefined, `# kept\n${dump(plain({ hooks }))}`);
      using box = sandbox({ ...tree, files: { ...tree.files, [PROJECT_FILE]: {}, [file]: skill } });
      await assertMends(
        box,
        () => assert.match(box.text(file), /# kept\n[^]*---\nDo the task.\n$/),
      );
    });
  }
}

posixTest("many faults of one hook go in one change", async () => {
  const flat = { matcher: "bash", command: "./hook.sh", timeout: "5000" };
  const text = JSON.stringify({ hooks: { post_tool_use: [flat] } }).replace("]", ",]");
  using box = sandbox(project(text, {}, { executable: [] }));
  const { fixed } = await assertMends(box, () =>
    assert.deepEqual(box.value(PROJECT_FILE), {
      hooks: { PostToolUse: [group("Bash", command(RUN, { timeout: 5 }))] },
    }));
  assert.equal(fixed.length, 7);
});

test("every event can be misspelt at once", async () => {
  const events = [...EVENTS.keys()].filter((event) => event !== "WorktreeCreate");
  const spelled = (spell) =>
    Object.fromEntries(events.map((event) => [spell(event), [group("*", RUN)]]));
  using box = sandbox(project({ hooks: spelled((event) => event.toLowerCase()) }));
  await assertMends(box, () => assert.deepEqual(box.value(PROJECT_FILE).hooks, spelled(String)));
});

const gone = '"$CLAUDE_PROJECT_DIR"/gone.sh';
const TWINS = {
  "in one group": [onBash(UNQUOTED, UNQUOTED), onBash(RUN, RUN)],
  "in two groups": [
    before(group("bash", UNQUOTED), group("bash", UNQUOTED)),
    before(group("Bash", RUN), group("Bash", RUN)),
  ],
  "under a rule": [
    before(group("Bash(git *)", RUN, RUN)),
    onBash(...Array(2).fill(command(RUN, { if: "Bash(git *)" }))),
  ],
  "in the flat form": [
    before(command(RUN), command(RUN)),
    before(...Array(2).fill(group(undefined, RUN))),
  ],
  "whose script is gone": [
    before(group("Bash", gone, RUN, gone), group("Bash", gone), group("Edit", RUN)),
    before(group("Bash", RUN), group("Edit", RUN)),
  ],
};

for (const [where, [faulty, mended]] of Object.entries(TWINS)) {
  test(`identical twins ${where} are all mended`, async () => {
    using box = sandbox(project(faulty));
    await assertMends(box, () => assert.deepEqual(box.value(PROJECT_FILE), plain(mended)));
  });
}

posixTest("findings that share a fix all count as fixed", async () => {
  using box = sandbox(
    project(before(group("bash", `${RUN} a`, `${RUN} b`)), {}, { executable: [] }),
  );
  assert.equal((await doctor(box)).findings.length, 4);
  assert.equal((await assertMends(box, () => {})).fixed.length, 4);
});

const opened = { "home/.claude.json": { projects: { "@ROOT@/other": {} } } };
const OTHER = "other/.claude/settings.json";
/** The other files beside a project with an unquoted hook, and how safe its fix then is. */
const COPIES = {
  "every copy is respelled": [{ [USER]: onBash(UNQUOTED), [LOCAL]: onBash(UNQUOTED) }, "safe"],
  "another folder has no copy": [
    { [USER]: onBash(UNQUOTED), ...opened, [OTHER]: onBash("true") },
    "safe",
  ],
  "a copy is managed": [{ [MANAGED]: onBash(UNQUOTED) }, "unsafe"],
  "another folder has a copy": [
    { [USER]: onBash(UNQUOTED), ...opened, [OTHER]: onBash(UNQUOTED) },
    "unsafe",
  ],
  "the other folders are unknown": [
    { [USER]: onBash(UNQUOTED), "home/.claude.json": "{" },
    "unsafe",
  ],
  "the new spelling is there already": [{ [LOCAL]: onBash(RUN) }, "unsafe"],
  "another fix makes the same spelling": [{ [LOCAL]: onBash("./hook.sh") }, "unsafe"],
};

for (const [when, [files, safety]] of Object.entries(COPIES)) {
  test(`a respelling is ${safety} when ${when}`, async () => {
    using box = sandbox(project(onBash(UNQUOTED), files));
    const statuses = () => box.hooks().map(({ status }) => status);
    const earlier = statuses();
    const { findings } = await doctor(box);
    assert.equal(
      findings.find(({ check, file }) =>
        check === "unquoted-variable" && file.endsWith(PROJECT_FILE)
      ).fixable,
      safety,
    );
    await doctor(box, { fix: true });
    assert.deepEqual(statuses(), earlier);
    assert.deepEqual(box.value(PROJECT_FILE), onBash(safety === "safe" ? RUN : UNQUOTED));
  });
}

test(
  "a file that cannot take its fix is named, and its hook's copy is left alone",
  async () => {
    using box = sandbox(project(onBash(UNQUOTED, "./hook.sh x")));
    const text = new TextEncoder().encode(JSON.stringify({ a: "?", ...onBash(UNQUOTED) }));
    Deno.writeFileSync(`${box.root}/${LOCAL}`, text.map((byte) => byte === 63 ? 0xff : byte));
    const { refusals } = await doctor(box, { fix: true });
    assert.match(refusals.join(), /settings.local.json unchanged/);
    assert.deepEqual(box.value(PROJECT_FILE), onBash(UNQUOTED, `${RUN} x`));
  },
);

test("a fix that wakes a hook is not safe", async () => {
  using spaced = sandbox({
    cwd: "my app",
    files: { "my app/.claude/settings.json": onBash(UNQUOTED), "my app/hook.sh": SCRIPT },
    executable: ["my app/hook.sh"],
  });
  assert.deepEqual((await doctor(spaced, { fix: true })).fixed, []);
  using box = sandbox({
    files: { "mine/hooks/hooks.json": onBash("sh ./x.sh"), "mine/x.sh": SCRIPT },
  });
  assert.deepEqual(box.json(["doctor", "--fix", "--plugin-dir", "../mine"]).fixed, []);
  box.run(["doctor", "--fix", "--unsafe", "--plugin-dir", "../mine"]);
  assert.deepEqual(box.value("mine/hooks/hooks.json"), onBash('sh "$CLAUDE_PLUGIN_ROOT"/x.sh'));
});

test("a path is respelled where it runs, and not in a message", async () => {
  const message = `echo "run ./hook.sh now" 'or ./hook.sh later' >> "$HOME/log"`;
  using box = sandbox(project(onBash(`${message}; ./hook.sh`)));
  await doctor(box, { fix: true });
  assert.deepEqual(box.value(PROJECT_FILE), onBash(`${message}; ${RUN}`));
});

const MISCASED = before(group("bash", "true"));
const CACHED = `${pluginRoot("p")}/x.sh`;
const MARKET = "home/.claude/plugins/marketplaces/acme/x.json";
const linked = (to, files) => ({ files, symlinks: { [PROJECT_FILE]: `@ROOT@/${to}` } });
const NOT_OURS = {
  "a managed file": [{ files: { [MANAGED]: MISCASED } }, "dead-matcher"],
  "a plugin's cache": [{
    files: { ...installedPlugins({ p: MISCASED.hooks }), [USER]: enabling("p") },
  }, "dead-matcher"],
  "a link to the managed folder": [
    linked("managed/x.json", { "managed/x.json": MISCASED }),
    "dead-matcher",
  ],
  "a link to the cache": [linked(CACHED, { [CACHED]: MISCASED }), "dead-matcher"],
  "a link to a marketplace": [linked(MARKET, { [MARKET]: MISCASED }), "dead-matcher"],
  "a file that managed settings link to": [
    { files: { [USER]: MISCASED }, symlinks: { [MANAGED]: `@ROOT@/${USER}` } },
    "dead-matcher",
    "dead-matcher",
  ],
  "a script in the cache": [
    { files: { [USER]: onBash(`@ROOT@/${CACHED}`), [CACHED]: SCRIPT } },
    "not-executable",
  ],
  "a managed hook's script": [
    { files: { [MANAGED]: onBash(RUN), [HOOK]: SCRIPT } },
    "not-executable",
  ],
  "a script outside the project that names it": [
    project(onBash("~/x.sh"), { "home/x.sh": SCRIPT }),
    "not-executable",
  ],
  "a script's text": [project(onBash(RUN), { [HOOK]: "#!/bin/sh\r\nexit 0\r\n" }), "bad-shebang"],
};

for (const [what, [tree, ...checks]] of Object.entries(NOT_OURS)) {
  test(`--fix never touches ${what}`, async () => {
    using box = sandbox(tree);
    await assertUntouched(box, checks.map((check) => `${check} undefined`));
  }, isPosix || !/link|script/.test(what));
}

posixTest("--fix never touches a read-only file", async () => {
  using box = sandbox(project(before(group("bash", RUN))));
  for (const file of [PROJECT_FILE, HOOK]) box.chmod(file, 0o444);
  await assertUntouched(box, ["dead-matcher undefined", "not-executable undefined"]);
});

const under = (event, groups = [group("Bash", RUN)]) => ({ hooks: { [event]: groups } });
/** Faults with no fix, or with more than one reading. */
const UNCLEAR = {
  "unknown-event": [
    ..."PreCommit PostEdit post Start Step TaskDeleted SubagentIdle PostToolUseSuccess PreToolBatch SessionStop _Stop StopX Stop2"
      .split(" ").map((event) => under(event)),
    under("pre_tool_use", [group("Bash", { type: "script", command: RUN })]),
    under("pre_tool_use", "./hook.sh"),
  ],
  "dead-matcher": [
    "Bash git",
    "*.ts",
    "*Nothing",
    "Bash(git add|git push)",
    "Bash(git .*)",
    "Edit(*.ts)|Write(*.ts)",
    "WebFetch(domain:a.example)",
  ]
    .map((matcher) => before(group(matcher, RUN))),
  "dead-if": ["webfetch(domain:a.example)", "Agent(Explore)", "mcp__srv", "mcp__srv__ping(x)"]
    .map((rule) => before(group("*", command(RUN, { if: rule })))),
  "relative-path": [
    'eval "$SETUP"; sh ./hook.sh',
    "run() { sh hook.sh; }; run",
    "CLAUDE_PROJECT_DIR=/; sh hook.sh",
    "env -u CLAUDE_PROJECT_DIR sh -c 'sh hook.sh'",
    'sh -c "true; sh hook.sh ; true"',
  ].map((text) => onBash(text)),
  "huge-timeout": [onBash(command(RUN, { timeout: 1_000_000 }))],
  "ignored-field": [
    onBash(command(RUN, { timeout_ms: 30 })),
    before(group(undefined, command(RUN, { matcher: "*.ts" }))),
    before({ ...group("Skill", RUN), if: "Skill(one)" }),
    under("Stop", [{ ...group(undefined, RUN), if: "Bash" }]),
  ],
  "malformed-hook": [
    onBash(command(RUN, { timeout: "30s" })),
    before(command(RUN, { matcher: ["Bash"] })),
  ],
};

for (const [check, samples] of Object.entries(UNCLEAR)) {
  test(`${check} makes no guess`, async () => {
    for (const settings of samples) {
      using box = sandbox(project(settings));
      assert.deepEqual(
        ratings(await doctor(box)),
        [`${check} undefined`],
        JSON.stringify(settings),
      );
    }
  });
}

posixTest("a fix changes only the part of a word that is at fault", async () => {
  const corrected = {
    "grep -q hook.sh log; sh hook.sh": `grep -q hook.sh log; sh ${RUN}`,
    "sh -c './hook.sh a'": `sh -c '${RUN} a'`,
    "sh '$CLAUDE_PROJECT_DIR'/hook.sh b": `sh ${RUN} b`,
    "true $CLAUDE_PROJECT_DIR/$GLOB": 'true "$CLAUDE_PROJECT_DIR"/$GLOB',
    "true $CLAUDE_PROJECT_DIR/\\$HOME": 'true "$CLAUDE_PROJECT_DIR"/\\$HOME',
    'true "$(cd $CLAUDE_PROJECT_DIR)"': 'true "$(cd "$CLAUDE_PROJECT_DIR")"',
    "true ${CLAUDE_PROJECT_DIR:-${PWD}}/a": 'true "${CLAUDE_PROJECT_DIR:-${PWD}}"/a',
    '"$CLAUDE_PROJECT_DIR"\\my\\ hook.sh': '"$CLAUDE_PROJECT_DIR"/my\\ hook.sh',
  };
  using box = sandbox(project(onBash(...Object.keys(corrected)), { "project/my hook.sh": SCRIPT }));
  await fixAll(box);
  assert.deepEqual(box.value(PROJECT_FILE), plain(onBash(...Object.values(corrected))));
});

test("a word that stands in the command in another spelling gets no fix", async () => {
  using box = sandbox(project(onBash('sh -c "./hook.sh"')));
  const { findings } = await doctor(box, { verbose: true });
  assert.deepEqual(findings.map(({ check, fix }) => [check, fix]), [["relative-path", undefined]]);
});

posixTest("no shell text is put in front of a command that has args", async () => {
  const args = ["-c", 'echo "$CLAUDE_TOOL_NAME" >> log'];
  using box = sandbox(project(onBash(command("/bin/sh", { args }))));
  await assertUntouched(box, ["unset-variable undefined"]);
});

test("a group's ignored field is found while its first handler is switched off", async () => {
  const handlers = [command("true", { if: "HookwardenOff" }), RUN];
  using box = sandbox(project(before({ ...group("Bash", ...handlers), timeout: 5 })));
  assert.deepEqual(ratings(await doctor(box)), ["ignored-field unsafe"]);
});

test(
  "round minutes, hours and days are seconds, and round seconds are milliseconds",
  async () => {
    const seconds = [600, 1200, 1800, 3600, 7200, 18000, 36000, 43200, 86400, 432000, 604800];
    const milliseconds = [1500, 3000, 6000, 30000, 60000, 180000, 3600000, 86400000];
    const hooks = (timeouts) =>
      on("Stop", ...timeouts.map((timeout, n) => command(`${RUN} ${n}`, { timeout })));
    using box = sandbox(project(hooks([...seconds, ...milliseconds])));
    await fixAll(box);
    assert.deepEqual(
      box.value(PROJECT_FILE),
      hooks([...seconds, ...milliseconds.map((one) => one / 1000)]),
    );
  },
);

const slow = command(UNQUOTED, { timeout: 5000 });
const SILENCED = {
  "its command": onBash(slow),
  "its matcher": before(group("bash", slow), group("edit", slow)),
  "its event": {
    hooks: { pre_tool_use: [group("Bash", slow)], post_tool_use: [group("Bash", slow)] },
  },
  "its event, which is there already": {
    hooks: { ...onBash("true").hooks, pre_tool_use: [group("Bash", slow)] },
  },
  "its shape": before(slow),
  "its neighbour": onBash(gone, slow),
};

for (const [what, settings] of Object.entries(SILENCED)) {
  test(
    `a silenced finding is not fixed, and stays silent after a fix to ${what}`,
    async () => {
      using box = sandbox(project(settings));
      const ignore = (await doctor(box)).findings.filter(({ check }) => check === "huge-timeout")
        .map(({ check, hook }) => ({ check, hook }));
      box.write(CONFIG, { ignore });
      await assertMends(box, async () => {
        assert.equal(box.text(PROJECT_FILE).match(/5000/g).length, ignore.length);
        assert.equal((await doctor(box)).silenced, ignore.length);
      });
    },
  );
}

test("a fix that a silenced finding shares is not applied", async () => {
  using box = sandbox(project(before(group("bash", `${RUN} a`, `${RUN} b`))));
  box.write(CONFIG, { ignore: [{ check: "dead-matcher", hook: box.idOf("sh a") }] });
  await assertUntouched(box, ["dead-matcher undefined"]);
});

test("a thousand faulty hooks in one group are mended in one change", async () => {
  const many = Array.from(
    { length: 1000 },
    (_, n) => command(`${UNQUOTED} ${n}`, { timeout: 5000 }),
  );
  const text = JSON.stringify(before(group("Bash(git *)", ...many))).replace("}", ",}");
  using box = sandbox(project(text));
  const { fixed, findings } = await fixAll(box);
  assert.deepEqual([fixed.length, findings], [3001, []]);
});
