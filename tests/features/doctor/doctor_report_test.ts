import assert from "node:assert/strict";
import { diagnose } from "../../../mod.ts";
import {
  before,
  HOOK,
  inCache,
  MENDABLE,
  onBash,
  project,
  RUN,
  UPDATED_PLUGIN,
  WITH_SERVER,
} from "../../support/mendable.ts";
import {
  command,
  CONFIG,
  enabling,
  group,
  installedPlugins,
  on,
  page,
  pluginRoot,
  posixTest,
  PROJECT_FILE,
  sandbox,
  SCRIPT,
  test,
  unwrapped,
  USER,
} from "../../support/sandbox.ts";

const SKIP = ["hooks-installed", "own-hook"];
const doctor = (box, ...args) => box.run(["doctor", "--skip", SKIP.join(), ...args]).stdout;
const findingsIn = async (box) => (await diagnose({ ...box.options, skip: SKIP })).findings;

const ROOT = pluginRoot("p");
const STRAY = on("Stop", RUN);
const plugin = (hooks, files = {}, settings = {}) =>
  project(settings, { ...installedPlugins({ p: hooks }), [USER]: enabling("p"), ...files });
const ending = (fields) => on("SessionEnd", command("true", fields));
const matching = (matcher, files) =>
  project(before(group(matcher, RUN)), { ...WITH_SERVER, ...files });
const AGENT = "home/.claude/agents/a.md";
const PLUGIN_HOOKS = `${ROOT}/hooks/hooks.json`;

/** By check: faulty machines, each with the file at fault. */
const PLACEMENT = {
  "unsupported-type": [
    [project(on("SessionStart", { type: "prompt", prompt: "Greet" }))],
    [project(on("SessionStart", { type: "http", url: "https://a.example" }))],
    [project(on("PreCompact", { type: "agent", prompt: "Check" }))],
  ],
  "session-end-timeout": [[plugin(ending({ timeout: 30 }).hooks), PLUGIN_HOOKS]],
  "misplaced-file": [
    ...[
      "home/.claude.json",
      "home/.claude/settings.local.json",
      "home/.claude/hooks.json",
      "project/.claude/hooks.json",
      "project/.claude/hooks/hooks.json",
    ].map((file) => [project({}, { [file]: STRAY }), file]),
    [project({}, { "project/.claude/hooks.json": STRAY.hooks }), "project/.claude/hooks.json"],
    [
      project({}, { "home/.claude.json": { projects: { "@ROOT@/project": STRAY } } }),
      "home/.claude.json",
    ],
    [
      project({}, {
        "home/.claude.json": JSON.stringify(STRAY).replaceAll("hooks", "hoo\\u006Bs"),
      }),
      "home/.claude.json",
    ],
    ...[".claude-plugin/hooks.json", "hooks.json"].map((name) => [
      plugin({}, { [`${ROOT}/${name}`]: STRAY }),
      `${ROOT}/${name}`,
    ]),
    ...[
      on("Stop", 'test -f "$CLAUDE_PROJECT_DIR"/hooks.json'),
      on("Stop", 'cat "$CLAUDE_PROJECT_DIR"/hooks.json >/dev/null'),
      STRAY,
    ].map((unrelated) => [
      plugin({}, { [`${ROOT}/.claude-plugin/hooks.json`]: STRAY }, unrelated),
      `${ROOT}/.claude-plugin/hooks.json`,
    ]),
    ...[
      project(on("Stop", 'cat "$CLAUDE_PROJECT_DIR"/.cursor/hooks.json >/dev/null')),
      project(on("Stop", 'cat "$CLAUDE_PROJECT_DIR"/.claude/git-hooks.json >/dev/null')),
      plugin(on("Stop", 'cat "$CLAUDE_PLUGIN_ROOT"/hooks.json >/dev/null').hooks),
    ].map((tree) => [
      { ...tree, files: { ...tree.files, "project/.claude/hooks.json": STRAY } },
      "project/.claude/hooks.json",
    ]),
  ],
  "unknown-event": [
    [project({}, { [AGENT]: page("a", undefined, "hooks:\n  pre: echo before\n") }), AGENT],
    [project({ hooks: { postCommit: ["make lint"] } })],
  ],
  "old-plugin-version": [[project(onBash(inCache("1.0.0")), UPDATED_PLUGIN)]],
  "plugin-tool-name": [[matching("Edit|mcp__notes__add")], [matching("mcp__notes__(add|list)")]],
  "dead-if": [[
    project(before(group("WebFetch", command(RUN, { if: "WebFetch(domain:a.example)" })))),
  ]],
};

for (const [check, machines] of Object.entries(PLACEMENT)) {
  machines.forEach(([tree, file = PROJECT_FILE], index) => {
    test(
      `${check} finds misplacement ${index + 1}, and nothing else is reported`,
      async () => {
        using box = sandbox(tree);
        assert.deepEqual(
          (await findingsIn(box)).map((
            found,
          ) => [found.check, found.severity, found.file, found.plugin]),
          [[check, "warning", `${box.root}/${file}`, file.startsWith(ROOT) ? "p@acme" : undefined]],
        );
      },
    );
  });
}

posixTest("a fault in a script is reported once for all the hooks that run it", async () => {
  const script = "project/shared.sh";
  const start = 'sh "$CLAUDE_PROJECT_DIR"/shared.sh';
  using box = sandbox(
    project(on("Stop", `${start} a`, `${start} b`), { [script]: "/missing/tool\n" }),
  );
  const [{ check, file, line, message, hook, hooks }, ...others] = await findingsIn(box);
  assert.deepEqual([check, file, line, others], ["missing-script", `${box.root}/${script}`, 1, []]);
  assert.match(message, /^In 2 hooks: The script/);
  assert.deepEqual([new Set(hooks).size, hooks[0]], [2, hook]);
});

const SPARE = "project/.claude/hooks/hooks.json";
const IN_PLACE = {
  "a file that a plugin's script reads from the project": plugin(
    on("Stop", 'cat "$CLAUDE_PROJECT_DIR"/.claude/hooks/hooks.json >/dev/null').hooks,
    { [SPARE]: on("Stop", "other") },
  ),
  "a prompt hook on Stop": project(on("Stop", { type: "prompt", prompt: "Done?" })),
  "a SessionEnd timeout in settings": project(ending({ timeout: 30 })),
  "a plugin's short SessionEnd timeout": plugin(ending({ timeout: 1 }).hooks),
  "a plugin's async SessionEnd hook": plugin(ending({ timeout: 30, async: true }).hooks),
  "a SessionEnd wait that the user has raised": plugin(ending({ timeout: 30 }).hooks, {}, {
    env: { CLAUDE_CODE_SESSIONEND_HOOKS_TIMEOUT_MS: "30000" },
  }),
  "local settings in a session at home": {
    cwd: "home",
    files: { "home/.claude/settings.local.json": on("Stop", "true") },
  },
  "a template that has been copied": project(STRAY, { [SPARE]: on("Stop", "./hook.sh", "other") }),
  "a file that a hook's script reads": project(onBash(RUN), {
    [SPARE]: on("Stop", "other"),
    "project/hook.sh": '#!/bin/sh\ncat "$CLAUDE_PROJECT_DIR"/.claude/hooks/hooks.json >/dev/null\n',
  }),
  "a plugin's source in .claude": project({}, {
    [SPARE]: STRAY,
    "project/.claude-plugin/plugin.json": { name: "x", hooks: "./.claude/hooks/hooks.json" },
  }),
  "another program's hooks": project({}, {
    [SPARE]: { hooks: { afterFileEdit: [{ command: "x" }] } },
  }),
  "a file that the manifest names": plugin({}, {
    [`${ROOT}/.claude-plugin/plugin.json`]: { name: "p", hooks: "./.claude-plugin/hooks.json" },
    [`${ROOT}/.claude-plugin/hooks.json`]: STRAY,
  }),
  "a plugin's hooks for another program": plugin(onBash("true").hooks, {
    [`${ROOT}/hooks.json`]: STRAY,
  }),
  "remarks among the events": project({
    hooks: { description: "x", _stop: "x", preferences: "x" },
  }),
  "the installed version of a plugin": project(onBash(inCache("2.0.0")), UPDATED_PLUGIN),
  "both names of a server": matching("mcp__notes__.*|mcp__plugin_p_notes__.*"),
  "a matcher that covers every server": matching("mcp__notes__add|mcp__.*"),
  "the user's own server of a plugin's name": matching("mcp__notes__.*", {
    "project/.mcp.json": { mcpServers: { notes: { command: "x" } } },
  }),
  "an if with no pattern": project(before(group("WebFetch", command(RUN, { if: "WebFetch(*)" })))),
};

for (const [what, tree] of Object.entries(IN_PLACE)) {
  test(`doctor finds nothing out of place in ${what}`, async () => {
    using box = sandbox(tree);
    assert.deepEqual(await findingsIn(box), []);
  });
}

test(
  "the summary counts the findings that each flag mends, and a fix may uncover more",
  () => {
    const tree = project(
      before(group("bash", "./hook.sh a", "./hook.sh b"), command(RUN, { timeout: "5000" })),
    );
    using box = sandbox(tree);
    const summary = unwrapped(doctor(box));
    assert.match(summary, /`--fix` mends 2 findings\. `--fix --unsafe` mends 5 findings in all/);
    assert.match(doctor(box, "--fix", "--unsafe", "--dry-run"), /Would fix 6 findings/);
    assert.match(
      unwrapped(doctor(box, "--fix")),
      /Fixed 2 findings.*undo 1.*--unsafe` mends 3 findings,/,
    );
    assert.match(doctor(box, "--fix", "--unsafe"), /Fixed 4 findings[^]*no problems/);
    assert.match(doctor(box, "--fix"), /Nothing was fixed/);
  },
);

const SECRET = `ghp_${"a1B2".repeat(9)}`;
const secretive = () =>
  project({
    hooks: {
      PRIVATE_event: [group("Bash", "true")],
      PreToolUse: [
        group(`Bash(PRIVATE ${SECRET})`, `./hook.sh PRIVATE --token ${SECRET}`),
        group("mcp__PRIVATE", command(`/PRIVATE/gone.sh ${SECRET}`, { timeout: 777000 })),
        group("*", command(`PRIVATE-program ${SECRET}`, { if: `mcp__PRIVATE__x(${SECRET})` })),
        group("Edit", `${inCache("1.0.0")} PRIVATE ${SECRET}`),
        {
          type: "http",
          url: `https://PRIVATE.example/?token=${SECRET}`,
          headers: { Authorization: SECRET },
        },
      ],
    },
  }, { ...UPDATED_PLUGIN, "project/.claude/hooks.json": on("Stop", `PRIVATE ${SECRET}`) });

for (const format of ["text", "json", "sarif"]) {
  test(`${format} holds no value from settings, and with --verbose no secret`, () => {
    using box = sandbox(secretive());
    const show = (...args) => doctor(box, "--format", format, ...args);
    assert.match(show(), /dead-matcher/);
    assert.doesNotMatch(show(), /PRIVATE|ghp_|777000/);
    for (const flags of [["--verbose"], ["--fix", "--unsafe", "--dry-run", "--verbose"]]) {
      assert.ok(!show(...flags).includes(SECRET.slice(4)), flags.join());
    }
    if (format !== "sarif") assert.match(show("--verbose"), /PRIVATE/);
    assert.doesNotMatch(show("--fix", "--unsafe"), /PRIVATE|ghp_|777000/);
  });
}

posixTest("--verbose shows the text of every fix", async () => {
  for (const [check, rows] of Object.entries(MENDABLE)) {
    for (const { tree } of rows) {
      using box = sandbox(tree);
      const { findings } = await diagnose({ ...box.options, verbose: true });
      assert.ok(findings.find((found) => found.check === check).fix, check);
    }
  }
});

test("an installed plugin's fault is reported once, with what its user can do", async () => {
  const hooks =
    before(group("bash", "true", "echo a"), group("Edit", command("true", { timeout: 5000 })))
      .hooks;
  using box = sandbox(plugin(hooks));
  const [many, one, ...rest] = await findingsIn(box);
  assert.deepEqual([many.hooks.length, many.fixable, rest], [2, undefined, []]);
  assert.match(many.message, /^Plugin p@acme, in 2 hooks: /);
  assert.match(
    many.remedy,
    /^Update it with `claude plugin update p@acme`, or tell its author\. The author's part: Use/,
  );
  assert.ok(one.remedy.includes(`run \`hookwarden disable ${one.hook}\`.`));
});

test("a note that nobody can act on is left to --verbose", async () => {
  const unquoted = on("Stop", "sh $CLAUDE_PLUGIN_ROOT/x.sh").hooks;
  using box = sandbox(plugin(unquoted, { [`${ROOT}/x.sh`]: SCRIPT }));
  assert.deepEqual(await findingsIn(box), []);
  assert.match(doctor(box, "--verbose"), /note +unquoted-variable/);
  assert.match(doctor(box, "--plugin-dir", `@ROOT@/${ROOT}`), /note +unquoted-variable/);
});

test("a WorktreeCreate hook that never runs does not answer for one that prints no path", async () => {
  const [silent, printing] = ["touch made", "echo /tmp/tree"];
  using box = sandbox(project(on("WorktreeCreate", silent, printing)));
  assert.deepEqual(await findingsIn(box), []);
  box.write(PROJECT_FILE, on("WorktreeCreate", silent, { type: "prompt", prompt: "Where?" }));
  assert.ok((await findingsIn(box)).some(({ check }) => check === "no-worktree-path"));
});

posixTest("hundreds of other hooks do not hide a script's wrong field", async () => {
  const others = Array.from({ length: 300 }, (_, index) => `true ${index}`);
  using box = sandbox(
    project(onBash(RUN, ...others), { [HOOK]: "#!/bin/sh\njq -e .command >/dev/null\n" }),
  );
  assert.ok((await findingsIn(box)).some(({ check }) => check === "wrong-input-field"));
});

test("with --plugin-dir, the author gets each finding and its fix", () => {
  using box = sandbox({
    files: {
      "project/hooks/hooks.json": before(group("bash", "true", "echo a")),
      "project/x.sh": SCRIPT,
    },
  });
  const { findings } = JSON.parse(doctor(box, "--plugin-dir", ".", "--json"));
  assert.deepEqual(
    findings.map(({ fixable, plugin }) => [fixable, plugin]),
    Array(2).fill(["unsafe", undefined]),
  );
  const [{ results }] = JSON.parse(doctor(box, "--plugin-dir", ".", "--format", "sarif")).runs;
  assert.equal(results[0].locations[0].physicalLocation.artifactLocation.uri, "hooks/hooks.json");
});

test("a configuration that would silently do nothing is refused", () => {
  using box = sandbox();
  const stderrWith = (config) => {
    box.write(CONFIG, config);
    return box.run(["doctor"]).stderr;
  };
  assert.match(stderrWith({ wacth: false }), /config\.json: the key "watch" is misspelt/);
  assert.match(stderrWith({ Skip: [] }), /"skip" is misspelt/);
  assert.match(stderrWith({ ignore: [{ check: "dead-if", hook: "3f9" }] }), /not a whole id/);
  assert.equal(stderrWith({ $schema: "x", comment: "y", _skip: [] }), "");
});

test("SARIF rules name the flag that their fix needs, and hold no link into the manual", () => {
  using box = sandbox();
  const { rules } = JSON.parse(doctor(box, "--format", "sarif")).runs[0].tool.driver;
  assert.match(rules.find(({ id }) => id === "huge-timeout").help.text, /^Fix: unsafe.*--unsafe/);
  assert.doesNotMatch(JSON.stringify(rules), /\.md[)#]/);
});
