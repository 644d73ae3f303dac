import assert from "node:assert/strict";
import * as fc from "fast-check";
import { removeHandlers, setFields } from "../../src/change/change.ts";
import { groupedEntries } from "../../src/change/entries.ts";
import { undoableRecords } from "../../src/features/undo/changes.ts";
import { FIRST, hook, make, NOTES, SECOND, takeBack, TREE } from "../support/changes.ts";
import { EVENTS, holdsFor, OURS, settings, spell, style } from "../support/generators.ts";
import { systemError, unsynced, watchedHost } from "../support/hosts.ts";
import { posixTest, sandbox, STATE } from "../support/sandbox.ts";

function driver(tree = TREE) {
  const box = sandbox(tree);
  const open = () => box.machine(unsynced());
  return Object.assign(box, {
    make: async (build, journal) => make(await open(), box.root, build, journal),
    undo: async (id) => takeBack(await open(), id),
    ids: async () => (await undoableRecords((await open()).session)).map(({ id }) => id),
    commands: () => groupedEntries(box.value(FIRST)).map(({ handler }) => handler.command),
  });
}

const STEPS = [
  (file, name, n) => file.set(name, { timeout: n % 3 || undefined }),
  (file, name, n) => file.setMatcher(name, [undefined, "a", "b"][n % 3]).slice(0, 1),
  (file, _, n) => file.setTop({ model: n % 3 || undefined }),
  (file) => file.rename("before", "renamed"),
  (file, _, n) => file.add(`added ${n % 2}`, EVENTS[n % 3]),
  (file, name, n) => file.add(name ?? "none", EVENTS[n % 3]),
  (file, name) => file.remove(name),
  (file) => file.remove(OURS),
  (file, _, n) => file.add(OURS, EVENTS[n % 3]),
  (file) => file.replace('"after"', '"later"'),
];

const steps = fc.array(fc.tuple(fc.constantFrom(...STEPS), fc.nat(99)), {
  minLength: 1,
  maxLength: 6,
});

function makeStep(box, [step, n]) {
  const commands = box.commands();
  return box.make((to) => step(to(FIRST), commands[n % commands.length], n));
}

Deno.test("any changes, undone in reverse order, restore the bytes in any formatting", () =>
  holdsFor(30, settings, style, steps, async (value, layout, list) => {
    using box = driver({ files: { [FIRST]: spell(value, layout) } });
    const texts = new Map();
    for (const step of list) {
      const text = box.text(FIRST);
      texts.set(await makeStep(box, step), text);
    }
    for (const id of await box.ids()) {
      await box.undo(id);
      assert.equal(box.text(FIRST), texts.get(id));
    }
    assert.equal(box.text(FIRST), spell(value, layout));
  }));

const endless = (values) => fc.iterator(values, { minLength: Infinity });

Deno.test("any changes, undone in any order between outside edits, lose no edit and no hook", () =>
  holdsFor(60, settings, steps, endless(fc.nat(99)), async (value, list, dice) => {
    using box = driver({ files: { [FIRST]: value } });
    const roll = (sides) => dice.next().value % sides;
    const hooksNow = () =>
      groupedEntries(box.value(FIRST)).map(({ event, handler }) => `${event} ${handler.command}`);
    const [hooks, keys] = [hooksNow(), []];
    const editOutside = () => {
      if (roll(3) === 0) return;
      const [now, name, event] = [box.value(FIRST), `outside ${keys.length}`, EVENTS[roll(3)]];
      const groups = now.hooks[event] ??= [];
      const home = groups[roll(groups.length + 1)];
      if (home) home.hooks.splice(roll(3), 0, hook(name));
      else groups.unshift({ hooks: [hook(name)] });
      box.write(FIRST, { [name]: true, ...now });
      keys.push(name);
      hooks.push(`${event} ${name}`);
    };
    for (const step of list) {
      await makeStep(box, step);
      editOutside();
    }
    const ids = await box.ids();
    while (ids.length > 0) {
      const [id] = ids.splice(roll(ids.length), 1);
      const before = box.text(FIRST);
      await box.undo(id).catch(async ({ message }) => {
        assert.match(message, /Undo that first|has been edited|would disturb/);
        assert.equal(box.text(FIRST), before);
        assert.ok((await box.ids()).includes(id));
        if (message.includes("Undo that first") && ids.some((other) => other > id)) ids.push(id);
      });
      editOutside();
    }
    assert.deepEqual(hooks.filter((one) => !hooksNow().includes(one)), []);
    assert.deepEqual(keys.filter((key) => !box.value(FIRST)[key]), []);
  }));

Deno.test("an undo that a later change hides is refused, so undoing both loses no hook", async () => {
  using box = driver({ files: { [FIRST]: { hooks: { Stop: [{ hooks: [hook("one")] }] } } } });
  await box.make((to) => to(FIRST).remove("one"));
  await box.make((to) => to(FIRST).add("one"));
  await assert.rejects(box.undo(1), /change 2 has changed the same thing/);
  await box.undo(2);
  await box.undo(1);
  assert.deepEqual(box.commands(), ["one"]);
});

Deno.test("an undo that can be made only in part, or cannot find its text, keeps its record", async () => {
  using box = driver();
  await box.make((to) => to(NOTES).replace("not,", "no"));
  await box.make((to) => to(FIRST).set("two", { timeout: 1, async: true }));
  box.write(NOTES, "{ no yaml\n");
  box.write(FIRST, box.text(FIRST).replace('"timeout": 1', '"timeout": 2'));
  await assert.rejects(box.undo(1), /has been edited/);
  await assert.rejects(box.undo(2), /edited since/);
  assert.deepEqual(await box.ids(), [2, 1]);
});

Deno.test("a change that stops part-way says so, and records only what it wrote", async () => {
  using box = driver();
  let renames = 0;
  const host = watchedHost((name, path) => {
    // Neither can the second file be replaced, nor the first be put back.
    if (name === "rename" && /[ab]\.json/.test(path) && ++renames > 1) throw systemError("EIO");
  });
  const both = (to) => [...to(FIRST).add("new"), ...to(SECOND).add("new")];
  await assert.rejects(
    make(await box.machine(host), box.root, both),
    /stays made in [^,]*a\.json; `hookwarden undo 1`/,
  );
  box.write(SECOND, box.text(FIRST));
  await box.undo(1);
  assert.deepEqual(box.commands(), ["one", "two"]);
  assert.match(box.text(SECOND), /"new"/);
});

posixTest("a file changed under two names gets its bytes back", async () => {
  using box = driver({ ...TREE, symlinks: { "project/link.json": "a.json" } });
  const before = box.text(FIRST);
  await box.make((to) => [...to(FIRST).remove("one"), ...to("project/link.json").add("new")]);
  assert.deepEqual((await box.undo()).files.map(({ result }) => result), ["exact"]);
  assert.equal(box.text(FIRST), before);
});

Deno.test("a change that would make a file too large to read back is refused", async () => {
  using box = driver();
  const grow = (to) => to(FIRST).setTop({ filler: "x".repeat(8 * 1024 * 1024) });
  await assert.rejects(box.make(grow), /unchanged: it would grow past the limit/);
});

Deno.test("20,000 handlers are changed, removed and put back around an outside edit", async () => {
  const groups = Array.from({ length: 10_000 }, (_, n) => ({ hooks: [hook(`run ${n}`)] }));
  const twins = Array.from({ length: 10_000 }, (_, n) => ({ ...hook("twin"), timeout: n + 1 }));
  const hooks = { Stop: groups, SessionStart: [{ hooks: twins }] };
  using box = driver({ files: { [FIRST]: { hooks } } });
  const file = `${box.root}/${FIRST}`;
  await box.make((to) => to(FIRST).entries().map((one) => setFields(file, one, { async: true })));
  await box.make((to) => removeHandlers(file, to(FIRST).entries()));
  box.write(FIRST, { theme: "dark", hooks: {} });
  await box.undo();
  await box.undo();
  assert.deepEqual(box.value(FIRST), { theme: "dark", hooks });
});

Deno.test("no kind of change pushes out another, and the journal stays bounded", async () => {
  using box = driver();
  const automatic = { command: "cleanup", automatic: true };
  const precious = [
    await box.make((to) => to(FIRST).remove("one")),
    await box.make((to) => to(FIRST).remove("two"), automatic),
  ];
  box.write(`${STATE}/journal/000003.json`, { version: 99 });
  box.write(`${STATE}/journal/.000004.json.hookwarden-x.tmp`, "left by a kill");
  for (let round = 0; round < 22; round++) {
    await box.make((to) => to(FIRST).add("again"));
    await box.make((to) => to(FIRST).remove("again"));
    await box.undo();
    await box.make((to) => to(FIRST).remove("again"));
  }
  const byHand = await box.ids();
  for (let round = 0; round < 22; round++) {
    await box.make((to) => to(FIRST).add("again"), automatic);
    await box.make((to) => to(FIRST).remove("again"), automatic);
  }
  const ids = await box.ids();
  assert.deepEqual([...byHand, 3].filter((id) => !ids.includes(id)), []);
  assert.equal(box.names(`${STATE}/journal`).length, 5 * 20 * 2 + 1);
  for (const id of precious) await box.undo(id);
  assert.deepEqual(box.commands().sort(), ["one", "two"]);
});
