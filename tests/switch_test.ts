import assert from "node:assert/strict";
import * as fc from "fast-check";
import { applyCleanup, inventory, undo } from "../mod.ts";
import * as library from "../mod.ts";
import { machine, STOP } from "./support/amplihack.ts";
import { holdsFor } from "./support/generators.ts";
import {
  command,
  enabling,
  group,
  installedPlugins,
  LOCAL,
  MANAGED,
  on,
  page,
  pluginRoot,
  posixTest,
  PROJECT_FILE,
  sandbox,
  unwrapped,
  USER,
} from "./support/sandbox.ts";

const statuses = (box) => box.hooks().map(({ status }) => status);

const HANDLERS = {
  "no if": ['{ "type":"command",\r\n\t"command":"x" }', "HookwardenOff"],
  "an earlier rule": [
    String.raw`{"if" : "Bash(\u0067it a\/b *)", "type":"command","command":"x"}`,
    "HookwardenOff(Bash(git a/b *))",
  ],
  "an empty if": ['{"type":"command","if":"","command":"x"}', "HookwardenOff()"],
};

for (const [what, [handler, rule]] of Object.entries(HANDLERS)) {
  Deno.test(`disable marks a handler with ${what}, and enable restores the bytes with no state`, () => {
    const text = `\ufeff{"hooks":{"PreToolUse":[{"hooks":[${handler}]}]}}`;
    using box = sandbox({ files: { [USER]: text } });
    const id = box.idOf("x");
    assert.equal(box.run(["disable", id, "--dry-run"]).code, 0);
    assert.equal(box.text(USER), text);
    assert.match(box.run(["disable", id]).stdout, /^Disabled/);
    assert.match(box.run(["disable", id]).stdout, /already disabled/);
    const [hook] = box.hooks();
    assert.deepEqual([hook.id, hook.status, hook.handler.if, hook.reason.message], [
      id,
      "off",
      rule,
      "switched off by hookwarden",
    ]);
    box.remove("home/.local");
    assert.match(box.run(["enable", id]).stdout, /^Enabled/);
    assert.equal(box.text(USER), text);
  });
}

Deno.test("copies that would run in its place are switched with it, as one change", () => {
  const files = {
    [USER]: { hooks: { PreToolUse: [group("*", "x"), group("Read", "x")] } },
    [PROJECT_FILE]: { hooks: { PreToolUse: [group("Bash", "x", "y")] } },
    [LOCAL]: { hooks: { PreToolUse: [group("Bash", "x")] } },
  };
  using box = sandbox({ files });
  const texts = () => Object.keys(files).map(box.text);
  const before = texts();
  const { id } = box.hooks()[2];
  assert.match(
    unwrapped(box.run(["disable", id]).stdout),
    /would run in its place.*settings\.json, which is probably under version control/,
  );
  assert.deepEqual(statuses(box), ["off", "runs", "off", "runs", "off"]);
  box.run(["enable", id]);
  assert.deepEqual(texts(), before);
  box.run(["undo"]);
  assert.deepEqual(statuses(box), ["off", "runs", "off", "runs", "off"]);
  box.run(["undo"]);
  assert.deepEqual(texts(), before);
});

Deno.test("it claims only what is now true", () => {
  using box = sandbox({ files: { [USER]: on("Stop", "x"), [MANAGED]: on("Stop", "x") } });
  const id = box.idOf("x");
  assert.match(
    unwrapped(box.run(["disable", id]).stdout),
    /still runs through 1 other hook: .* managed/,
  );
  box.write(LOCAL, { disableAllHooks: true });
  assert.match(
    unwrapped(box.run(["enable", id]).stdout),
    /still does not run: "disableAllHooks" is on/,
  );
});

posixTest("a copy whose file cannot be written makes it fail, and change no file", () => {
  using box = sandbox({ files: { [USER]: on("Stop", "x"), [PROJECT_FILE]: on("Stop", "x") } });
  box.chmod(PROJECT_FILE, 0o444);
  const { code, stdout, stderr } = box.run(["disable", box.idOf("x")]);
  assert.equal(code, 1);
  assert.doesNotMatch(stdout, /Disabled/);
  assert.match(stderr, /read-only/);
  assert.deepEqual(box.value(USER), on("Stop", "x"));
});

Deno.test("a plugin's inline hook can be switched, and one in place is said to be versioned", () => {
  const manifest = "home/.claude/skills/p/.claude-plugin/plugin.json";
  using box = sandbox({
    files: { [manifest]: { name: "p", hooks: [on("Stop", "a").hooks, on("Stop", "b").hooks] } },
  });
  assert.match(
    unwrapped(box.run(["disable", box.idOf("b")]).stdout),
    /probably under version control/,
  );
  assert.deepEqual(statuses(box), ["runs", "off"]);
});

const REFUSED = {
  "a managed hook": [{ [MANAGED]: on("Stop", "x") }, /managed hook.*managed-settings\.json:6/],
  "a plugin that managed settings enable": [{
    [MANAGED]: enabling("p"),
    ...installedPlugins({ p: on("Stop", "x").hooks }),
  }, /managed settings enable.*hooks\.json:6/],
  "a WorktreeCreate hook": [{ [USER]: on("WorktreeCreate", "x") }, /--worktree.*settings\.json:6/],
  "a skill's hook": [
    { "home/.claude/skills/s/SKILL.md": page("s", "x") },
    /skill frontmatter.*SKILL\.md:8/,
  ],
  "an agent's hook": [{ "home/.claude/agents/a.md": page("a", "x") }, /agent frontmatter.*a\.md:8/],
};

for (const [what, [files, why]] of Object.entries(REFUSED)) {
  Deno.test(`disable refuses ${what}, with the reason, file and line`, () => {
    using box = sandbox({ files });
    const { code, stderr } = box.run(["disable", box.idOf("x")]);
    assert.deepEqual([code, box.exists("home/.local")], [1, false]);
    assert.match(stderr, why);
  });
}

Deno.test("an ambiguous prefix lists the candidates", () => {
  using box = sandbox({
    files: { [USER]: on("Stop", ...Array.from({ length: 17 }, (_, index) => `x${index}`)) },
  });
  const [prefix, hooks] = [...Map.groupBy(box.hooks(), ({ id }) => id[0])].find(([, alike]) =>
    alike.length > 1
  );
  const { code, stderr } = box.run(["disable", prefix]);
  assert.equal(code, 1);
  for (const { id } of hooks) assert.ok(stderr.includes(id));
  assert.ok(!statuses(box).includes("off"));
});

function withDisabledPlugin() {
  const box = sandbox({
    files: { [USER]: enabling("p"), ...installedPlugins({ p: on("Stop", "true", ":").hooks }) },
  });
  const id = box.idOf("true");
  box.run(["disable", id]);
  const update = (version) => {
    for (
      const file of Object.entries(installedPlugins({ p: on("Stop", ":", "true").hooks }, version))
    ) box.write(...file);
  };
  return Object.assign(box, { id, update });
}

Deno.test("a plugin's new version shows as drift until session-start switches the hook off again", () => {
  using box = withDisabledPlugin();
  const drift = () =>
    box.json(["doctor"]).findings.filter(({ check }) => check === "plugin-drift").map(({ hook }) =>
      hook
    );
  assert.deepEqual([box.start(), drift()], ["", []]);
  for (const version of ["2.0.0", "3.0.0"]) {
    box.update(version);
    assert.deepEqual([statuses(box), drift()], [["runs", "runs"], [box.id]]);
    assert.match(
      unwrapped(box.run(["list"]).stdout),
      /new version of its plugin has brought it back/,
    );
    assert.match(box.start(), /switched off again; this holds from the next session/);
    assert.deepEqual([statuses(box), drift(), box.start()], [["runs", "off"], [], ""]);
    assert.match(box.text(`${pluginRoot("p", version)}/hooks/hooks.json`), /HookwardenOff/);
  }
});

for (const way of ["enable", "undo"]) {
  Deno.test(`after ${way}, a new version is left alone`, () => {
    using box = withDisabledPlugin();
    box.run(way === "enable" ? [way, box.id] : [way]);
    box.update("2.0.0");
    assert.deepEqual([box.start(), statuses(box)], ["", ["runs", "runs"]]);
  });
}

const step = fc.record({
  action: fc.constantFrom(
    "disable",
    "disable",
    "enable",
    "cleanup",
    "undo",
    "undo",
    "setting",
    "hook",
    "reformat",
    "reorder",
    "retime",
  ),
  pick: fc.nat(99),
});

Deno.test("no sequence of commands and outside edits loses an edit or a third-party hook", () =>
  holdsFor(60, fc.array(step, { minLength: 6, maxLength: 14 }), async (steps) => {
    const user = {
      hooks: {
        Stop: [group(undefined, "a", STOP), group(undefined, "b")],
        PreToolUse: [group("Bash", command("c", { if: "Bash(x)" }))],
      },
    };
    using box = sandbox(machine(user, on("Stop", STOP, "a", "d")));
    const expected = new Map([[USER, { keys: [], hooks: ["a", "b", "c"] }], [PROJECT_FILE, {
      keys: [],
      hooks: ["a", "d"],
    }]]);
    const timeouts = new Map();
    const handlersIn = (value) => Object.values(value.hooks).flat().flatMap(({ hooks }) => hooks);
    const thirdParty = (value) =>
      handlersIn(value).filter(({ command }) => !command.includes("amplihack"));
    for (const [turn, { action, pick }] of steps.entries()) {
      const file = pick % 2 ? USER : PROJECT_FILE;
      const value = box.value(file);
      if (action === "cleanup") await applyCleanup(box.options);
      else if (action === "undo") await undo(box.options);
      else if (action.endsWith("able")) {
        const { hooks } = await inventory(box.options);
        assert.ok(
          await library[action]({ ...box.options, id: hooks[pick % hooks.length].id }),
        );
      } else {
        if (action === "setting") {
          value[expected.get(file).keys[expected.get(file).keys.length] = `_key${turn}`] = turn;
        }
        if (action === "hook") {
          expected.get(file).hooks.push(`new${turn}`);
          value.hooks.Stop[0].hooks.unshift(command(`new${turn}`));
        }
        if (action === "reorder") value.hooks.Stop.reverse();
        if (action === "retime") {
          const handler = thirdParty(value)[0];
          timeouts.set(file + handler.command, handler.timeout = turn + 1);
        }
        box.write(file, JSON.stringify(value, null, pick % 3));
      }
      for (const [name, { keys, hooks }] of expected) {
        const now = box.value(name);
        assert.deepEqual(Object.keys(now).filter((key) => key !== "hooks"), keys);
        assert.deepEqual(thirdParty(now).map(({ command }) => command).sort(), hooks.toSorted());
        for (const { command, timeout, if: rule } of thirdParty(now)) {
          assert.equal(timeout, timeouts.get(name + command));
          assert.ok(
            (command === "c" ? ["Bash(x)", "HookwardenOff(Bash(x))"] : [undefined, "HookwardenOff"])
              .includes(rule),
          );
        }
      }
    }
  }));
