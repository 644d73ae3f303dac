import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { denoHost } from "../../../src/host/deno_host.ts";
import { startSession } from "../../../src/features/session_hook.ts";
import { KEPT_MS } from "../../../src/state/watch.ts";
import {
  amplihackHooks,
  command,
  CONFIG,
  enabling,
  group,
  installedPlugins,
  LOCAL,
  on,
  page,
  pluginRoot,
  posixTest,
  PROJECT_FILE,
  sandbox,
  SCRIPT,
  STATE,
  USER,
} from "../../support/sandbox.ts";

const SEE = " See: hookwarden diff --latest";
const SKILL = "home/.claude/skills/s/SKILL.md";
const PLUGIN_HOOKS = `${pluginRoot("p")}/hooks/hooks.json`;
const SETTINGS = { ...on("Stop", "echo one", "echo two"), ...enabling("p") };
const OTHER = { cwd: "other" };

/** A machine whose two folders the watch has seen. */
function watched(files = {}, more = {}) {
  const box = sandbox({
    files: {
      [USER]: SETTINGS,
      [PROJECT_FILE]: on("PostToolUse", "echo project"),
      [SKILL]: page("s", "echo skill"),
      "other/README": "",
      ...installedPlugins({ p: on("Stop", "sh a.sh", "sh b.sh").hooks }),
      ...files,
    },
    ...more,
  });
  assert.deepEqual([box.start(), box.start(OTHER)], ["", ""]);
  return box;
}

function release(box, version, hooks) {
  for (const entry of Object.entries(installedPlugins({ p: hooks }, version))) box.write(...entry);
}

/** What happens, and what the next session is told. */
const CHANGES = {
  "a plugin update": [
    (box) =>
      release(
        box,
        "2.0.0",
        on("Stop", command("sh a.sh", { timeout: 5 }), "sh c.sh", "sh d.sh").hooks,
      ),
    "plugin p 1.0.0 → 2.0.0: 1 hook gone (Stop), 2 new hooks (Stop), 1 hook changed (Stop).",
  ],
  "a plugin edited in place": [
    (box) => box.write(PLUGIN_HOOKS, on("Stop", "sh a.sh")),
    "plugin p 1.0.0: 1 hook gone (Stop).",
  ],
  "a plugin dropped from settings": [
    (box) => box.write(USER, { hooks: SETTINGS.hooks }),
    "plugin p 1.0.0: 2 hooks gone (Stop).",
  ],
  "an installer that overwrites the hooks": [
    (box) => box.write(USER, { ...SETTINGS, ...on("Stop", "echo theirs") }),
    "user settings: 2 hooks gone (Stop), 1 new hook (Stop).",
  ],
  "a new skill": [
    (box) => box.write("home/.claude/skills/t/SKILL.md", page("t", "echo t")),
    "skills: 1 new hook (PreToolUse).",
  ],
  "a deleted skill": [
    (box) => box.remove("home/.claude/skills/s"),
    "skills: 1 hook gone (PreToolUse).",
  ],
  "an agent in a folder that was not there": [
    (box) => box.write("home/.claude/agents/deep/a.md", page("a", "echo a")),
    "agents: 1 new hook (PreToolUse).",
  ],
  "a managed drop-in": [
    (box) => box.write("managed/managed-settings.d/a.json", on("Stop", "echo m")),
    "managed settings: 1 new hook (Stop).",
  ],
};

for (const [what, [change, notice]] of Object.entries(CHANGES)) {
  Deno.test(`${what} is told once, for all folders`, () => {
    using box = watched({ "third/README": "" });
    change(box);
    assert.equal(box.start({ cwd: "third" }), notice + SEE);
    assert.deepEqual([box.start(), box.start(OTHER), box.start({ cwd: "third" })], ["", "", ""]);
    assert.equal(box.run(["diff", "--latest"]).code, 1);
  });
}

Deno.test("a project's change is told there alone, and a folder's first sight is silent", () => {
  using box = watched({ "third/.claude/settings.json": on("Stop", "echo third") });
  box.remove(PROJECT_FILE);
  box.write(LOCAL, on("Stop", "echo local"));
  assert.deepEqual([box.start(OTHER), box.start({ cwd: "third" })], ["", ""]);
  assert.match(
    box.start(),
    /^project settings: 1 hook gone .* restore \w+\nlocal settings: 1 new hook/,
  );
  assert.equal(box.json(["diff"], OTHER).passed, true);
  assert.deepEqual(box.json(["diff"]).removed.map(({ action }) => action), ["echo project"]);
});

Deno.test("a plugin that one folder turns off, or also on, does not flap between folders", () => {
  using box = watched({ "third/.claude/settings.json": enabling("p") });
  assert.equal(box.start({ cwd: "third" }), "");
  box.write(LOCAL, { enabledPlugins: { "p@acme": false } });
  assert.equal(box.start(), "");
  assert.deepEqual([box.start(OTHER), box.start()], ["", ""]);
  release(box, "2.0.0", on("Stop", "sh a.sh").hooks);
  assert.equal(box.start(OTHER), `plugin p 1.0.0 → 2.0.0: 1 hook gone (Stop).${SEE}`);
  assert.deepEqual([box.start(), box.start({ cwd: "third" })], ["", ""]);
});

Deno.test("many changes fit in three lines, which hold no value from a file", () => {
  using box = watched();
  for (const name of ["a", "b", "c", "d"]) {
    box.write(`home/.claude/skills/secret-${name}/SKILL.md`, page(name, "echo secret"));
  }
  for (const file of [LOCAL, PROJECT_FILE, PLUGIN_HOOKS]) {
    box.write(file, on("Stop", "echo secret"));
  }
  const lines = box.start().split("\n");
  assert.equal(lines.length, 3);
  assert.equal(
    lines[2],
    `local settings and 1 other source: 5 new hooks (PreToolUse, Stop).${SEE}`,
  );
  assert.doesNotMatch(lines.join(), /secret/);
});

for (
  const file of [
    USER,
    PROJECT_FILE,
    PLUGIN_HOOKS,
    SKILL,
    "home/.claude/plugins/installed_plugins.json",
  ]
) {
  Deno.test(`a half-written ${file} is read once more, and is no news if it is whole by then`, async () => {
    using box = watched();
    const whole = box.text(file);
    for (const length of [0, 2, whole.length >> 1]) {
      box.write(file, whole.slice(0, length));
      const sleep = () => Promise.resolve(box.write(file, whole));
      const { notices } = await startSession(await box.machine({ ...denoHost, sleep }), {});
      assert.deepEqual(
        notices.filter((line) => /hookwarden/.test(line)),
        [],
        `${length} characters`,
      );
    }
    box.write(file, whole);
    assert.equal(box.start(), "");
  });
}

Deno.test("a respelled file, and a plugin version with the same hooks, are no news", () => {
  using box = watched();
  box.write(
    USER,
    `\ufeff${
      JSON.stringify({ ...SETTINGS, ...on("Stop", "echo two", "echo one") }, null, "\t").replaceAll(
        "\n",
        "\r\n",
      )
    }`,
  );
  release(box, "1.0.1", on("Stop", "sh a.sh", "sh b.sh").hooks);
  assert.equal(box.start(), "");
  box.write(USER, { ...SETTINGS, hooks: { ...amplihackHooks(), Stop: SETTINGS.hooks.Stop } });
  assert.equal(box.start(), "");
});

posixTest("hookwarden's own changes are silent, and hide nobody else's", () => {
  using box = watched(
    {
      "bin/hookwarden": SCRIPT,
      "project/h.sh": SCRIPT,
      [LOCAL]: on("Stop", "$CLAUDE_PROJECT_DIR/h.sh"),
    },
    { executable: ["bin/hookwarden", "project/h.sh"] },
  );
  const own = [
    ["install", "--binary", "@ROOT@/bin/hookwarden"],
    ["disable", box.idOf("echo one")],
    ["doctor", "--fix", "--skip", "hooks-installed"],
    ["undo"],
    ["uninstall"],
  ];
  for (const args of own) {
    assert.ok(box.json(args).change ?? box.json(["undo", "--list"]).changes.length, args[0]);
    assert.equal(box.start(), "", args[0]);
  }
  box.write(USER, { ...box.value(USER), ...on("Stop", "echo one", "echo two", "echo theirs") });
  box.run(own[0]);
  assert.equal(box.start(), `user settings: 1 new hook (Stop).${SEE}`);
});

Deno.test("restore puts vanished hooks back in their group, silently, and can be undone", () => {
  const hooks = {
    PreToolUse: [group("Bash", "echo a", command("echo b", { timeout: 3 }))],
    ...SETTINGS.hooks,
  };
  using box = watched({ [USER]: { ...SETTINGS, hooks } });
  box.write(USER, SETTINGS);
  const emptied = box.text(USER);
  box.start();
  const ids = box.json(["diff", "--latest"]).removed.map(({ id }) => id);
  assert.ok(box.run(["diff"]).stdout.includes(`hookwarden restore ${ids.join(" ")}`));
  assert.equal(box.run(["restore", ...ids, "--dry-run"]).code, 0);
  assert.equal(box.text(USER), emptied);
  assert.equal(box.json(["restore", ...ids.toReversed()], OTHER).hooks.length, 2);
  assert.deepEqual(box.value(USER).hooks, JSON.parse(JSON.stringify(hooks)));
  assert.deepEqual(box.json(["restore", ids[0]]).edits, []);
  assert.doesNotMatch(box.run(["diff"]).stdout, /hookwarden restore/);
  assert.equal(box.start(), "");
  box.run(["undo"]);
  assert.equal(box.text(USER), emptied);
});

Deno.test("restore works when the whole file has gone, and the session hook with it", () => {
  using box = watched();
  const [own, plugins] = [box.idOf("echo one"), box.idOf("a.sh")];
  box.remove(USER);
  assert.equal(box.run(["restore", own]).code, 0);
  assert.deepEqual(box.value(USER), on("Stop", "echo one"));
  assert.match(box.run(["restore", plugins]).stderr, /only a hook from user, project or local/);
  assert.match(box.run(["restore", "zzz"]).stderr, /remembers no hook/);
});

Deno.test("a vanished hook is forgotten after 90 days, though nothing else has changed", async () => {
  using box = watched();
  box.write(USER, { ...SETTINGS, ...on("Stop", "echo one") });
  box.start();
  const isKept = () =>
    ["watch", "watch-folders"].some((name) =>
      box.text(`${STATE}/${name}.json`).includes("echo two")
    );
  for (const [age, expected] of [[KEPT_MS - 60_000, true], [KEPT_MS, false]]) {
    await startSession(await box.machine({ ...denoHost, now: () => Date.now() + age }), {});
    assert.equal(isKept(), expected);
  }
});

Deno.test("turning the watch off deletes its record, and it starts afresh when turned on", () => {
  using box = watched();
  box.write(CONFIG, { watch: false });
  box.write(USER, {});
  assert.equal(box.start(), "");
  assert.deepEqual(
    box.names(STATE).filter((name) => name.startsWith("watch")),
    [],
  );
  box.remove(CONFIG);
  assert.equal(box.start(), "");
});

posixTest(
  "sessions that start together tell a change once, in a record for the owner alone",
  async () => {
    using box = watched();
    box.write(USER, enabling("p"));
    const outputs = await Promise.all(
      ["project", "other", "project", "other"].map((cwd) =>
        box.spawn(["session-start"], { cwd }).output()
      ),
    );
    assert.equal(outputs.filter(({ stdout }) => stdout.length > 0).length, 1);
    assert.equal(box.json(["diff", "--latest"]).removed.length, 2);
    assert.equal(statSync(`${box.root}/${STATE}/watch.json`).mode & 0o077, 0);
  },
);

Deno.test("a damaged record is named, and deleting it starts the watch afresh in every folder", () => {
  using box = watched();
  box.write(`${STATE}/watch.json`, "{");
  box.write(USER, enabling("p"));
  assert.match(box.start(), /watch\.json is damaged/);
  box.remove(`${STATE}/watch.json`);
  assert.deepEqual([box.start(), box.start(OTHER)], ["", ""]);
  box.write(PROJECT_FILE, {});
  box.write(USER, SETTINGS);
  assert.match(box.start(), /2 new hooks/);
});

Deno.test("diff heads a plugin with its versions, pairs its hooks, and names each field", () => {
  const run = (name, fields) => command(`node "\${CLAUDE_PLUGIN_ROOT}/${name}.js"`, fields);
  const scripts = (version, helper) => ({
    [`${pluginRoot("p", version)}/a.js`]: 'require("./lib/helper.js");',
    [`${pluginRoot("p", version)}/lib/helper.js`]: helper,
  });
  using box = watched({
    ...installedPlugins({ p: on("Stop", run("a"), run("b"), run("c")).hooks }),
    ...scripts("1.0.0", "1"),
  });
  box.run(["snapshot"]);
  const old = box.idOf("c.js");
  release(box, "2.0.0", on("Stop", run("d"), run("c", { shell: "bash" }), run("a")).hooks);
  for (const entry of Object.entries(scripts("2.0.0", "2"))) box.write(...entry);
  const { added, removed, changed } = box.json(["diff"]);
  assert.deepEqual([added, removed].map((list) => list.map(({ title }) => title)), [["d.js"], [
    "b.js",
  ]]);
  assert.deepEqual(changed.map(({ title, changes }) => [title, changes]), [
    ["c.js", [`"shell" is new (it was ${old})`]],
    ["a.js", ["the script ${CLAUDE_PLUGIN_ROOT}/lib/helper.js changed"]],
  ]);
  assert.match(box.run(["diff"]).stdout, /^plugin p 1\.0\.0 → 2\.0\.0/);
});

Deno.test("the watch's report tells apart hooks that differ only in their matcher", () => {
  using box = watched();
  const PreToolUse = [group("Bash", "sh guard.sh"), group("Edit", "sh guard.sh")];
  box.write(USER, { ...SETTINGS, hooks: { ...SETTINGS.hooks, PreToolUse } });
  box.start();
  assert.match(box.run(["diff", "--latest"]).stdout, /guard\.sh \(Bash\)[^]*guard\.sh \(Edit\)/);
});
