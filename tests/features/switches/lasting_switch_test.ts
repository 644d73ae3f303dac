import assert from "node:assert/strict";
import * as library from "../../../mod.ts";
import { denoHost } from "../../../src/host/deno_host.ts";
import { LIMITS } from "../../../src/host/limits.ts";
import { perform } from "../../../src/change/operation.ts";
import { keepOffStep } from "../../../src/features/switches/step.ts";
import {
  command,
  enabling,
  installedPlugins,
  on,
  page,
  pluginRoot,
  posixTest,
  sandbox,
  STATE,
  unwrapped,
  USER,
} from "../../support/sandbox.ts";

const RECORDS = "home/.claude/plugins/installed_plugins.json";
const OFF_AGAIN = /switched off again; this holds from the next session/;
const hooksFile = (version, name = "p") => `${pluginRoot(name, version)}/hooks/hooks.json`;
const stop = (...handlers) => on("Stop", ...handlers).hooks;

/** A machine with the plugin `p`, and `others` beside it. It calls the library, which is quicker. */
function withPlugin(hooks, others = {}) {
  const plugins = { p: hooks, ...others };
  const box = sandbox({
    files: { [USER]: enabling(...Object.keys(plugins)), ...installedPlugins(plugins) },
  });
  const call = (name, options) => library[name]({ ...box.options, ...options });
  const listed = async (options) => (await call("inventory", options)).hooks;
  const idOf = async (text) => (await listed()).find(({ command }) => command === text).id;
  return Object.assign(box, {
    call,
    idOf,
    disable: async (text) => call("disable", { id: await idOf(text) }),
    enable: async (text) => call("enable", { id: await idOf(text) }),
    off: async (options) =>
      (await listed(options)).filter(({ status }) => status === "off").map((one) => one.command),
    drift: async () => (await listed()).filter(({ drift }) => drift).map((one) => one.command),
    findings: async () =>
      (await call("diagnose")).findings.filter(({ check }) => check === "plugin-drift"),
    told: async () => (await call("sessionStart")).notices.filter(isAboutSwitches).join("\n"),
    update(version, hooks) {
      const files = installedPlugins({ p: hooks, ...others }, version);
      for (const file of Object.entries(files)) box.write(...file);
    },
  });
}

const isAboutSwitches = (notice) => /which you had/.test(notice);

Deno.test("a switch follows its hook from version to version, with the old ones gone", async () => {
  using box = withPlugin(stop("sh a.sh", "sh b.sh"));
  const first = await box.idOf("sh a.sh");
  await box.disable("sh a.sh");
  const updates = [
    ["1.0.0", "sh a.sh", {}],
    ["2.0.0", "sh a.sh", { timeout: 30, shell: "bash" }],
    ["3.0.0", 'bash "a.sh"', { id: "upload" }],
    ["3.0.0", "node c.js", { id: "upload" }],
  ];
  for (const [version, text, fields] of updates) {
    assert.deepEqual([await box.told(), await box.findings()], ["", []]);
    box.remove("home/.claude/plugins/cache");
    box.update(version, stop("sh b.sh", command(text, fields)));
    const id = await box.idOf(text);
    assert.deepEqual([await box.drift(), (await box.findings()).map(({ hook }) => hook)], [
      [text],
      [id],
    ]);
    assert.match(await box.told(), OFF_AGAIN);
    assert.deepEqual([await box.off(), await box.idOf(text)], [[text], id]);
  }
  assert.equal(box.value(`${STATE}/lineups.json`).entries.length, 1);
  await box.call("enable", { id: first });
  assert.deepEqual([await box.told(), await box.off()], ["", []]);
});

for (const text of ["{", "", undefined]) {
  Deno.test(`an update first seen as ${JSON.stringify(text)} is waited for`, async () => {
    using box = withPlugin(stop("a", "b"));
    await box.disable("a");
    box.update("2.0.0", {});
    if (text === undefined) box.remove(pluginRoot("p", "2.0.0"));
    else box.write(hooksFile("2.0.0"), text);
    assert.equal(await box.told(), "");
    box.update("2.0.0", stop(command("a", { timeout: 5 }), "b"));
    assert.match(await box.told(), OFF_AGAIN);
    assert.deepEqual(await box.off(), ["a"]);
  });
}

Deno.test("a broken skill does not hold up the switches on its plugin's own hooks", async () => {
  using box = withPlugin(stop("a"));
  await box.disable("a");
  box.update("2.0.0", stop(command("a", { timeout: 5 })));
  box.write(`${pluginRoot("p", "2.0.0")}/skills/s/SKILL.md`, "---\nhooks:\n  - [\n }\n---\n");
  assert.match(await box.told(), OFF_AGAIN);
});

Deno.test("a file that is past the limits is never taken for switched off", async () => {
  using box = withPlugin(stop("a"));
  const tooLarge = stop(command("a", { statusMessage: "x".repeat(LIMITS.fileBytes) }));
  await box.disable("a");
  box.update("2.0.0", tooLarge);
  assert.match(await box.told(), /cannot be found/);
  const { complete, unread } = await box.call("disable", { plugin: "p" });
  assert.deepEqual([complete, unread], [false, [`${box.root}/${hooksFile("2.0.0")}`]]);
  box.update("3.0.0", tooLarge);
  assert.match(await box.told(), /may run/);
});

Deno.test("a switch does not jump to the heir of a sibling", async () => {
  using box = withPlugin(stop("sh a.sh", command("sh b.sh", { id: "guard" })));
  await box.disable("sh a.sh");
  box.update("2.0.0", stop(command("sh a.sh", { id: "guard" })));
  assert.match(await box.told(), /cannot be found/);
  assert.deepEqual([await box.off(), (await box.findings())[0].severity], [[], "note"]);
});

Deno.test("a switch follows its script through a change of ending", async () => {
  using box = withPlugin(stop("node a.cjs stop", "node b.cjs stop"));
  await box.disable("node a.cjs stop");
  box.update("2.0.0", stop("node b.mjs stop", "node a.mjs stop"));
  assert.match(await box.told(), OFF_AGAIN);
  assert.deepEqual(await box.off(), ["node a.mjs stop"]);
});

Deno.test("a disabled hook that its plugin drops is no warning, and is off if it returns", async () => {
  using box = withPlugin(stop("sh a.sh", "sh b.sh"));
  await box.disable("sh a.sh");
  box.update("2.0.0", { ...stop("sh b.sh"), ...on("PreCompact", "sh c.sh").hooks });
  assert.equal(await box.told(), "");
  assert.deepEqual((await box.findings()).map(({ severity }) => severity), ["note"]);
  box.update("3.0.0", stop("sh a.sh", "sh b.sh"));
  assert.match(await box.told(), OFF_AGAIN);
});

const UPDATES = {
  "a new version": ["2.0.0", stop("a")],
  "a change in place": ["1.0.0", stop(command("a", { timeout: 5 }))],
};

for (const [what, update] of Object.entries(UPDATES)) {
  for (const plugin of [undefined, "p"]) {
    const subject = plugin ? "a plugin" : "a hook";
    Deno.test(`undo refuses once the switch on ${subject} has followed ${what}`, async () => {
      using box = withPlugin(stop("a"));
      const { change } = await (plugin ? box.call("disable", { plugin }) : box.disable("a"));
      box.update(...update);
      await box.call("sessionEnd");
      const { code, stderr } = box.run(["undo", String(change)]);
      assert.deepEqual([code, await box.off()], [1, ["a"]]);
      box.run(/hookwarden (enable .*)/.exec(unwrapped(stderr).trim())[1].split(" "));
      assert.deepEqual([await box.told(), await box.off()], ["", []]);
    });
  }
}

Deno.test("undo works after an update that the switch has not followed yet", async () => {
  using box = withPlugin(stop("a"));
  const { change } = await box.disable("a");
  box.update("2.0.0", stop("a"));
  await box.call("undoChange", { change });
  assert.deepEqual([await box.told(), await box.off()], ["", []]);
});

Deno.test("a switch that cannot be followed is told once, and holds if its hook returns", async () => {
  using box = withPlugin(stop("a", "b"));
  const { hook: { id } } = await box.disable("a");
  box.update("2.0.0", stop("c", "b"));
  await box.call("sessionEnd");
  assert.match(await box.told(), new RegExp(`hook ${id}.*running as hook ${await box.idOf("c")}`));
  box.update("3.0.0", stop("c", "b"));
  assert.deepEqual([await box.told(), await box.off()], ["", []]);
  const [{ severity, remedy }] = await box.findings();
  assert.deepEqual([severity, remedy.includes(`enable ${id}`)], ["warning", true]);
  assert.deepEqual((await box.call("enable", { id })).forgotten, [id]);
  assert.deepEqual(await box.findings(), []);
  await box.call("undoChange");
  box.update("4.0.0", stop("c", "b", "a"));
  assert.match(await box.told(), OFF_AGAIN);
  assert.deepEqual(await box.off(), ["a"]);
});

const TAKING_BACK = {
  "enable": (box) => box.enable("a"),
  "enable --plugin": (box) => box.call("enable", { plugin: "p" }),
  "undo": (box) => box.call("undoChange"),
};

for (const [way, takeBack] of Object.entries(TAKING_BACK)) {
  Deno.test(`${way} ends a switch, before an update and after one`, async () => {
    using box = withPlugin(stop("a", "b"));
    await box.disable("a");
    await takeBack(box);
    box.update("2.0.0", stop("a", "b"));
    assert.deepEqual([await box.told(), await box.off()], ["", []]);
    await box.disable("a");
    box.update("3.0.0", stop(command("a", { timeout: 5 }), "b"));
    assert.match(await box.told(), OFF_AGAIN);
    await takeBack(box);
    assert.deepEqual([await box.told(), await box.off()], ["", []]);
  });
}

Deno.test("a plugin's switch covers later hooks and those of its skills, bar the exceptions", async () => {
  using box = withPlugin(stop("a", "b"));
  await box.disable("a");
  const { switched, unchanged } = await box.call("disable", { plugin: "p" });
  assert.deepEqual([switched.length, unchanged.length], [2, 1]);
  await box.enable("b");
  box.update("2.0.0", stop(command("b", { timeout: 5 }), "c"));
  box.write(`${pluginRoot("p", "2.0.0")}/skills/s/SKILL.md`, page("s", "d"));
  assert.deepEqual(await box.drift(), ["c", "d"]);
  assert.match(await box.told(), OFF_AGAIN);
  assert.deepEqual(await box.off(), ["c", "d"]);

  box.update("3.0.0", stop("e"));
  assert.match(await box.told(), /which you had left on, cannot be found/);
  assert.deepEqual(await box.off(), ["e"]);
  await box.call("enable", { plugin: "p@acme" });
  box.update("4.0.0", stop("a", "e"));
  assert.deepEqual([await box.told(), await box.off()], ["", []]);
  assert.deepEqual(box.value(`${STATE}/switches.json`).entries, []);
});

Deno.test("a hook that must stay on is named, with exit 1, and told once in a later version", async () => {
  const hooks = (text) => ({ ...stop("a"), ...on("WorktreeCreate", text).hooks });
  using box = withPlugin(hooks("w"));
  const { code, stdout } = box.run(["disable", "--plugin", "p"]);
  assert.equal(code, 1);
  assert.match(unwrapped(stdout), new RegExp(`Left on: .*--worktree.* ${await box.idOf("w")}`));
  assert.deepEqual([await box.told(), await box.off()], ["", ["a"]]);
  box.update("2.0.0", hooks("v"));
  assert.match(await box.told(), new RegExp(`hook ${await box.idOf("v")}.*could not be`));
  assert.deepEqual([await box.told(), (await box.findings())[0].severity], ["", "note"]);
});

Deno.test("the switch on a plugin that loads in place covers a hook that is added there", async () => {
  const folder = "home/.claude/skills/q";
  using box = withPlugin({});
  box.write(`${folder}/.claude-plugin/plugin.json`, { name: "q" });
  await box.call("disable", { plugin: "q" });
  assert.equal(await box.told(), "");
  box.write(`${folder}/hooks/hooks.json`, on("Stop", "a"));
  assert.match(await box.told(), OFF_AGAIN);
  assert.deepEqual(await box.off(), ["a"]);
});

Deno.test("a switch reaches the version that another project has installed", async () => {
  using box = withPlugin(stop("a", "b"));
  const records = box.value(RECORDS);
  box.update("2.0.0", stop("b", command("a", { timeout: 5 })));
  const folder = `${box.root}/other`;
  box.write("other/file", "");
  const [record] = box.value(RECORDS).plugins["p@acme"];
  records.plugins["p@acme"].unshift({ ...record, scope: "local", projectPath: folder });
  box.write(RECORDS, records);
  await box.disable("a");
  assert.deepEqual([await box.told(), await box.off({ folder })], ["", ["a"]]);
  await box.enable("a");
  assert.deepEqual([await box.told(), await box.off({ folder })], ["", []]);
});

Deno.test("a switch stays out of another config folder", async () => {
  using box = withPlugin(stop("a"));
  await box.disable("a");
  const files = { [USER]: enabling("p"), ...installedPlugins({ p: stop("a") }) };
  const moved = (text) => text.replaceAll("home/.claude", "work");
  for (const [name, value] of Object.entries(files)) {
    box.write(moved(name), moved(JSON.stringify(value)));
  }
  const env = { ...box.options.env, CLAUDE_CONFIG_DIR: `${box.root}/work` };
  await box.call("sessionStart", { env });
  assert.deepEqual((await box.call("inventory", { env })).hooks.map((one) => one.status), ["runs"]);
});

posixTest("a read-only plugin holds up no other, is told once, and is tried again", async () => {
  using box = withPlugin(stop("a"), { q: stop("b") });
  await box.call("disable", { ids: [await box.idOf("a"), await box.idOf("b")] });
  box.update("2.0.0", stop("a"));
  box.chmod(hooksFile("2.0.0"), 0o444);
  assert.match(await box.told(), /of q, which.*\n.*Plugin p: .*could not be switched off/);
  assert.deepEqual([await box.off(), await box.told(), await box.drift()], [["b"], "", ["a"]]);
  box.chmod(hooksFile("2.0.0"), 0o644);
  assert.match(await box.told(), OFF_AGAIN);
});

Deno.test("nor does a plugin whose folder refuses the write", async () => {
  using box = withPlugin(stop("a"), { q: stop("b") });
  await box.call("disable", { ids: [await box.idOf("a"), await box.idOf("b")] });
  box.update("2.0.0", stop("a"));
  const create = (path) => {
    if (path.includes(pluginRoot("p", "2.0.0"))) throw new Deno.errors.PermissionDenied();
    return denoHost.files.create(path);
  };
  const machine = await box.machine({ ...denoHost, files: { ...denoHost.files, create } });
  const { notices, warnings } = await perform(machine, keepOffStep, {});
  assert.match(notices.join("\n"), /Plugin p: .*could not be switched off/);
  assert.deepEqual([await box.off(), warnings.length], [["b"], 1]);
});

Deno.test("a switch that 0.1.0 stored is followed by way of the older cached version", async () => {
  using box = withPlugin(stop("sh a.sh", "sh b.sh"));
  const entry = {
    plugin: "p@acme",
    hook: await box.idOf("sh a.sh"),
    roots: ["1.0.0", "2.0.0"].map((version) => `${box.root}/${pluginRoot("p", version)}`),
    recordsFile: `${box.root}/${RECORDS}`,
  };
  box.update("2.0.0", stop("bash b.sh", "bash a.sh"));
  box.write(`${STATE}/memory.json`, { version: 1, pluginSwitches: [entry] });
  assert.match(await box.told(), OFF_AGAIN);
  assert.deepEqual(await box.off(), ["bash a.sh"]);

  box.remove(STATE);
  box.remove(pluginRoot("p"));
  box.update("2.0.0", stop("bash b.sh", "bash a.sh"));
  box.write(`${STATE}/memory.json`, { version: 1, pluginSwitches: [entry] });
  assert.match(await box.told(), /cannot be found.*may be running as/);
});

Deno.test("session-end switches off again in silence, and exits 0 whatever happens", async () => {
  using box = withPlugin(stop("a", "b"));
  await box.disable("a");
  box.update("2.0.0", stop("a", "b"));
  const silent = { code: 0, stdout: "", stderr: "" };
  assert.deepEqual(box.run(["session-end"]), silent);
  assert.deepEqual([await box.off(), await box.told()], [["a"], ""]);
  box.write(`${STATE}/switches.json`, "{");
  assert.deepEqual(box.run(["session-end"]), silent);
  assert.equal(box.run(["session-end", "--nonsense"]).code, 0);
});
