import assert from "node:assert/strict";
import { inventory } from "../../../mod.ts";
import { denoHost } from "../../../src/host/deno_host.ts";
import { widthOf } from "../../../src/text/layout.ts";
import { EVENTS } from "../../../src/client/events.ts";
import { takeInventory } from "../../../src/inventory/inventory.ts";
import { CASES_DIR, readCase } from "../../../scripts/recorder/case.ts";
import {
  command,
  enabling,
  group,
  has,
  installedPlugins,
  isPosix,
  lineOf,
  LOCAL,
  MANAGED,
  on,
  ON_TERMINAL,
  page,
  pluginRoot,
  posixTest,
  PROJECT_FILE,
  sandbox,
  unwrapped,
  USER,
} from "../../support/sandbox.ts";

Deno.test("list shows the article's nine hooks in session order, and closes with the comparison", () => {
  using box = sandbox({ ...readCase(`${CASES_DIR}/article-four-declared-nine-ran.json`), git: [] });
  const { stdout } = box.run(["list"]);
  const events = [...new Set(stdout.match(/^[A-Z]\w+(?= |$)/gm))].filter((word) =>
    EVENTS.has(word)
  );
  assert.deepEqual(events, [
    "SessionStart",
    "UserPromptSubmit",
    "PreToolUse",
    "PostToolUse",
    "Stop",
  ]);
  assert.ok(stdout.endsWith("\n9 hooks will run here; this project declares 4\n"));
});

Deno.test("list --json follows the contract, down to the line", () => {
  const handler = command("guard.sh", { args: ["-v"], if: "Bash(git *)" });
  const plugins = installedPlugins({ guard: { PreToolUse: [group("Bash", handler)] } });
  using box = sandbox({ files: { ...plugins, [USER]: enabling("guard") } });
  const { schema, hooks: [hook] } = box.json(["list"]);
  assert.equal(schema, 1);
  // A policy may be in the registry.
  if (!isPosix) delete hook.uncertain;
  assert.deepEqual(hook, {
    name: "guard.sh",
    id: "ff35fd4",
    event: "PreToolUse",
    matcher: "Bash",
    type: "command",
    command: "guard.sh",
    args: ["-v"],
    handler,
    source: {
      scope: "plugin",
      name: "guard@acme",
      file: `${box.root}/${pluginRoot("guard")}/hooks/hooks.json`,
      line: 7,
    },
    status: "conditional",
    when: { if: "Bash(git *)" },
  });
});

Deno.test("list knows every type of handler on every event", () => {
  const handlers = [
    command("x"),
    { type: "http", url: "https://example.com/" },
    { type: "mcp_tool", server: "s", tool: "t" },
    { type: "prompt", prompt: "p" },
    { type: "agent", prompt: "p" },
  ];
  const hooks = Object.fromEntries(
    [...EVENTS.keys()].map((event) => [event, [{ hooks: handlers }]]),
  );
  using box = sandbox({ files: { [USER]: { hooks } } });
  const listed = box.hooks();
  assert.equal(new Set(listed.map(({ id }) => id)).size, 35 * 5);
  assert.ok(
    listed.every(({ status, type, reason }) =>
      status === "runs" || (type !== "command" && reason.code === "unsupported-type")
    ),
  );
});

Deno.test("an id survives reordering, reformatting, disabling and a plugin's new version", () => {
  const files = (version, handlers) =>
    installedPlugins({ p: { Stop: [{ hooks: handlers }] } }, version);
  using box = sandbox({
    files: {
      ...files("1.0.0", [command("a", { timeout: 5 }), command("b")]),
      [USER]: enabling("p"),
    },
  });
  const id = box.idOf("a");
  const later = files("2.0.0", [command("b"), {
    timeout: 5,
    if: "HookwardenOff",
    command: "a",
    type: "command",
  }]);
  for (const [name, content] of Object.entries(later)) box.write(name, JSON.stringify(content));
  assert.equal(box.idOf("a"), id);
  assert.notEqual(box.idOf("b"), id);
});

/** [files, the reason's code, the file and text that it points at]. */
const REASONS = {
  "a dropped file": [{ [USER]: { model: 5, ...on("Stop", "x") } }, "dropped", USER, '"model"'],
  "a file with a comment": [
    { [USER]: `{\n// note\n"hooks": ${JSON.stringify(on("Stop", "x").hooks)}}` },
    "dropped",
    USER,
    "//",
  ],
  "a switch": [
    { [USER]: on("Stop", "x"), [LOCAL]: { disableAllHooks: true } },
    "disable-all-hooks",
    LOCAL,
    "disableAll",
  ],
  "a policy": [
    { [USER]: on("Stop", "x"), [MANAGED]: { allowManagedHooksOnly: true } },
    "managed-hooks-only",
    MANAGED,
    "allow",
  ],
  "a broken policy": [
    { [USER]: on("Stop", "x"), [MANAGED]: "{\n!" },
    "client-refuses-to-start",
    MANAGED,
    "!",
  ],
  "a copy": [
    { [USER]: on("Stop", "x"), [PROJECT_FILE]: JSON.stringify(on("Stop", "x")) },
    "identical-copy",
    PROJECT_FILE,
    "type",
  ],
  "an unknown event": [{ [USER]: on("Finish", "x") }, "unknown-event", USER, "Finish"],
  "an unknown type": [
    { [USER]: JSON.stringify(on("Stop", { type: "wasm", url: "x" })) },
    "malformed",
    USER,
    "wasm",
  ],
  "a URL veto": [
    {
      [USER]: {
        ...on("Stop", { type: "http", url: "https://b.test/" }),
        allowedHttpHookUrls: ["https://a.test/*"],
      },
    },
    "url-not-allowed",
    USER,
    "allowedHttp",
  ],
  "a plugin that is off": [
    {
      ...installedPlugins({ p: on("Stop", "x").hooks }),
      [USER]: { enabledPlugins: { "p@acme": false } },
    },
    "plugin-off",
    USER,
    "p@acme",
  ],
  "a skill override": [
    { "home/.claude/skills/s/SKILL.md": page("s", "x"), [USER]: { skillOverrides: { s: "off" } } },
    "skill-off",
    USER,
    '"s"',
  ],
};

for (const [cause, [files, code, file, needle]] of Object.entries(REASONS)) {
  Deno.test(`a hook stopped by ${cause} is listed, with the place to look`, () => {
    using box = sandbox({ files });
    const [{ reason }] = box.hooks();
    const line = lineOf(box.text(file), needle);
    assert.deepEqual([reason.code, reason.file, reason.line], [code, `${box.root}/${file}`, line]);
    assert.ok(
      box.run(["list"]).stdout.includes(
        `${file.split("/").at(-1)}:${line}`,
      ),
    );
  });
}

Deno.test("an allowed URL, and an unknown field, leave a hook running; the field is shown", () => {
  const handler = { type: "http", url: "https://a.test/x/y", retries: 3 };
  using box = sandbox({
    files: { [USER]: { ...on("Stop", handler), allowedHttpHookUrls: ["https://*.test/*/y"] } },
  });
  const [{ status, unknownFields }] = box.hooks();
  assert.deepEqual([status, unknownFields], ["runs", ["retries"]]);
  assert.match(box.run(["list"]).stdout, /unknown to the client: retries/);
});

Deno.test("a copy is merged only where a wider one covers it, and --match decides the rest", () => {
  const hooks = {
    PreToolUse: [group("Edit|Write", "x"), group("Write|Bash", "x"), group("Bash", "x")],
  };
  using box = sandbox({ files: { [USER]: { hooks } } });
  const statuses = (...args) => box.hooks(...args).map(({ status }) => status);
  assert.deepEqual(statuses(), ["runs", "runs", "merged"]);
  assert.deepEqual(statuses("--match", "Write"), ["merged", "runs"]);
  assert.deepEqual(statuses("--event", "PreToolUse", "--match", "Read"), []);
});

Deno.test("what cannot be known is said once, with its cause", () => {
  const files = {
    ...installedPlugins({ p: {} }),
    [USER]: { ...enabling("p"), ...on("Stop", "a", "b") },
  };
  files[`${pluginRoot("p")}/hooks/hooks.json`] = { modules: ["./mod.js"], hooks: {} };
  using box = sandbox({ files: { ...files, "home/.claude/remote-settings.json": { model: "x" } } });
  const { stdout } = box.run(["list"]);
  assert.equal(stdout.match(/loads a mod/g).length, 1);
  assert.match(unwrapped(stdout), /policy from your organisation's server/);
  assert.ok(box.hooks().every(({ uncertain }) => /mod/.test(uncertain)));
});

Deno.test("the note on trust goes once the folder is trusted", () => {
  using box = sandbox({ files: { [PROJECT_FILE]: on("Stop", "x") } });
  assert.match(
    unwrapped(box.run(["list"]).stdout),
    /interactive session holds its hooks.*headless/,
  );
  box.write("home/.claude.json", {
    projects: { "@ROOT@/project": { hasTrustDialogAccepted: true } },
  });
  assert.doesNotMatch(box.run(["list"]).stdout, /trust/);
});

posixTest("the view fits a terminal, keeps the end of a command, and shows home as ~", () => {
  const long = `cat @ROOT@/home/${"深い/".repeat(40)}check.sh --last`;
  const files = {
    ...installedPlugins({ ["long-name-".repeat(9)]: on("Stop", long).hooks }),
    [USER]: { hooks: { PreToolUse: [group("Edit|".repeat(40), long)] } },
  };
  using box = sandbox({ files });
  const { stdout } = box.run(["list"], ON_TERMINAL);
  assert.deepEqual(stdout.split("\r\n").filter((line) => widthOf(line) > 80), []);
  assert.equal(stdout.match(/ ~\/深.*….*check\.sh --last$/gm).length, 2);
}, has("script"));

Deno.test("list ID shows one hook in full, with its findings and the corrected text", () => {
  const text = `echo ${"word ".repeat(40)}end`;
  using box = sandbox({
    files: { [USER]: on("Stop", command(text, { timeout: 30000 }), "other") },
  });
  const { stdout } = box.run(["list", box.idOf("echo").slice(0, 5)]);
  assert.ok(stdout.includes(text));
  assert.match(stdout, /huge-timeout[^]*"timeout": 30$/m);
  assert.doesNotMatch(stdout, /other/);
});

Deno.test("a misspelt event, source or id gets a suggestion", () => {
  using box = sandbox({ files: { [USER]: on("Stop", "x") } });
  const id = box.idOf("x");
  for (
    const [args, code, guess] of [
      [["--event", "pre_tool_use"], 2, "PreToolUse"],
      [["--setting-sources", "usr"], 2, "user"],
      [[`${id.slice(0, 6)}z`], 1, id],
    ]
  ) {
    const result = box.run(["list", ...args]);
    assert.equal(result.code, code);
    assert.ok(result.stderr.includes(`Did you mean ${guess}?`), result.stderr);
  }
});

Deno.test("the client's flags are taken as the client takes them", () => {
  const files = {
    "a/.claude/skills/a/SKILL.md": page("a", "a"),
    "b/.claude/skills/b/SKILL.md": page("b", "b"),
  };
  using box = sandbox({ files });
  const settings = (text) => ["--settings", JSON.stringify(on("Stop", text))];
  const hooks = box.hooks(...settings("first"), ...settings("last"), "--add-dir", "../a", "../b");
  assert.deepEqual(hooks.map(({ command }) => command), ["last", "a", "b"]);
  assert.equal(box.run(["list", "--settings", "missing.json"]).code, 2);
  assert.equal(box.run(["list", "--agents", "[]"]).code, 2);
});

Deno.test("a skill without hooks is never parsed as YAML", async () => {
  // Parsing this one would be refused for its nesting, and reported.
  const deep = `metadata: ${"[".repeat(500)}\n`;
  using box = sandbox({ files: { "home/.claude/skills/a/SKILL.md": page("a", undefined, deep) } });
  assert.deepEqual(
    (await inventory(box.options)).notes.filter(({ code }) => code === "unreadable"),
    [],
  );
  box.write("home/.claude/skills/a/SKILL.md", page("a", "x", deep));
  assert.equal((await inventory(box.options)).notes[0].code, "unreadable");
});

posixTest("a git root's local file that someone else owns is not read", async () => {
  using box = sandbox({
    cwd: "project/sub",
    files: { "project/.git/HEAD": "", [LOCAL]: on("Stop", "x") },
  });
  const statusFor = async (uid) =>
    (await takeInventory(box.session({ ...denoHost, uid: () => uid }))).hooks[0].status;
  assert.equal(await statusFor(Deno.uid()), "runs");
  assert.equal(await statusFor(Deno.uid() + 1), "off");
});

Deno.test("a hook in a plugin's skill has no data folder, unlike the plugin's own", () => {
  const text = 'sh a.sh "${CLAUDE_PLUGIN_DATA}"';
  using box = sandbox({
    files: {
      [USER]: enabling("p"),
      ...installedPlugins({ p: on("Stop", text).hooks }),
      [`${pluginRoot("p")}/skills/s/SKILL.md`]: page("s", text),
    },
  });
  assert.deepEqual(
    box.hooks().map(({ source, reason }) => [source.scope, reason?.code]),
    [["plugin", undefined], ["skill", "placeholder"]],
  );
});
