import assert from "node:assert/strict";
import { rmSync, statSync, symlinkSync, utimesSync } from "node:fs";
import * as fc from "fast-check";
import { runSteps } from "../../src/cli/session_steps.ts";
import { isQuiet } from "../../src/features/session_gates.ts";
import { Machine } from "../../src/inventory/machine.ts";
import { cachedAnswer, cacheFile } from "../../src/state/cache.ts";
import { caching } from "../../src/state/caching.ts";
import * as library from "../../mod.ts";
import { unsynced } from "../support/hosts.ts";
import {
  CONFIG,
  enabling,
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
} from "../support/sandbox.ts";

const AMPLIHACK = on("Stop", "amplihack-hooks stop");
const SETTINGS = { ...on("Stop", "echo one"), ...enabling("p", "q") };
const [P, Q] = [pluginRoot("p"), pluginRoot("q")];
const SKILL = "home/.claude/skills/s/SKILL.md";
const GUARD = "project/guard.sh";
const GUARDED = on("Stop", 'sh "$CLAUDE_PROJECT_DIR"/guard.sh');
const plugins = (version) =>
  installedPlugins({ p: on("Stop", "sh a.sh").hooks, q: on("Stop", "sh a.sh").hooks }, version);
const FILES = {
  [USER]: SETTINGS,
  [PROJECT_FILE]: GUARDED,
  [GUARD]: SCRIPT,
  [SKILL]: page("s", "echo x"),
  [`${P}/skills/s/SKILL.md`]: page("s"),
  "other/README": "",
  ...plugins(),
};
const LATER_MS = 60_000;
const DAY_MS = 24 * 60 * 60 * 1000;

/** Deno cuts the real change time to seconds, and no test should wait for those. */
const changeTimes = new Map();

/** Its clock runs ahead, so that no stamp is too fresh. Deno 1 gives no change time. */
function hostOf(box, { hasChangeTime = true, ahead = LATER_MS, env = {} } = {}) {
  const host = unsynced();
  const stat = (path) => {
    const info = host.files.stat(path);
    const ctime = new Date(Math.max(info.mtime, changeTimes.get(path) ?? 0));
    return { ...info, ctime: hasChangeTime ? ctime : undefined };
  };
  return {
    ...host,
    files: { ...host.files, stat },
    env: (name) => ({ ...box.options.env, ...env })[name],
    now: () => Date.now() + ahead,
    sleep: () => Promise.resolve(),
  };
}

function open(box, { folder = "project", ...options } = {}) {
  return Machine.open(hostOf(box, options), `${box.root}/${folder}`);
}

async function isCached(box, options, hook = "session-start") {
  return isQuiet((await open(box, options)).session, hook);
}

/** What a hook says, gate and all. */
async function run(box, options, hook = "session-start") {
  if (await isCached(box, options, hook)) return [];
  const { notices, warnings } = await runSteps(await open(box, options), hook);
  return [...notices, ...warnings].map((line) => line.replaceAll(box.root, ""));
}

/** A start that writes is not cached, so it takes one more. The wait is for a tick of the file system. */
async function settle(box, options) {
  for (const hook of ["session-start", "session-start", "session-end"]) {
    await run(box, options, hook);
  }
  await unsynced().sleep(20);
}

async function settled(options) {
  const box = sandbox({ files: FILES });
  await library.disable({ ...box.options, plugin: "p" });
  await settle(box, options);
  assert.ok(await isCached(box, options));
  return box;
}

/** Writes as some archives do, which give every file the same time. */
function rewrite(box, file, content) {
  const path = `${box.root}/${file}`;
  box.write(file, content);
  utimesSync(path, 1, 1);
  changeTimes.set(path, Date.now());
}

const CHANGES = {
  "a new skill": { "home/.claude/skills/t/SKILL.md": page("t", "echo t") },
  "a first agent": { "project/.claude/agents/a.md": page("a", "echo a") },
  "a global copy of amplihack's hook": { [USER]: AMPLIHACK, [PROJECT_FILE]: AMPLIHACK },
  "turning the watch off": { [CONFIG]: { watch: false } },
  "an update of a disabled plugin": plugins("2.0.0"),
  "a new hook in a disabled plugin's skill": { [`${P}/skills/s/SKILL.md`]: page("s", "echo s") },
};

for (const [what, files] of Object.entries(CHANGES)) {
  Deno.test(`the hook's steps run after ${what}, and only until it is dealt with`, async () => {
    using box = await settled();
    for (const entry of Object.entries(files)) box.write(...entry);
    assert.ok(!await isCached(box));
    await settle(box);
    assert.deepEqual([await isCached(box), await isCached(box, {}, "session-end")], [true, true]);
  });
}

Deno.test("what the client and the user write all day leaves the cache current", async () => {
  using box = await settled();
  box.write("home/.claude.json", { numStartups: 2 });
  box.write("home/.claude/history.jsonl", "{}");
  box.write("project/new.txt", "");
  assert.deepEqual([await isCached(box), await isCached(box, {}, "session-end")], [true, true]);
});

for (const hasChangeTime of [true, false]) {
  const how = hasChangeTime ? "its change time" : "its content";
  Deno.test(`an edit that keeps size and time is noticed by ${how}`, async () => {
    using box = await settled({ hasChangeTime });
    rewrite(box, SKILL, page("s", "echo x"));
    await settle(box, { hasChangeTime });
    assert.ok(await isCached(box, { hasChangeTime }));
    rewrite(box, SKILL, page("s", "echo y"));
    assert.equal((await run(box, { hasChangeTime })).length, 1);
  });
}

Deno.test("a file written within a tick of the run keeps it out of the cache", async () => {
  using box = await settled();
  box.write(SKILL, page("s", "echo x"));
  const now = () => statSync(`${box.root}/${SKILL}`).mtimeMs + 5;
  const machine = await Machine.open({ ...hostOf(box), now }, box.options.folder);
  await runSteps(machine, "session-start");
  assert.ok(!await isCached(box));
});

Deno.test("a record is a miss after a day, in the past, or with other variables", async () => {
  using box = await settled();
  const env = { XDG_CONFIG_HOME: box.root };
  for (const options of [{ ahead: LATER_MS + DAY_MS }, { ahead: 0 }, { env }]) {
    assert.ok(!await isCached(box, options));
  }
  const upgraded = { ...hostOf(box), binary: () => `${box.root}/${GUARD}` };
  assert.ok(!isQuiet((await Machine.open(upgraded, box.options.folder)).session, "session-start"));
});

Deno.test("a damaged store is named at every start", async () => {
  using box = await settled();
  box.write(`${STATE}/switches.json`, "{");
  await settle(box);
  assert.match((await run(box)).join(), /switches\.json/);
});

posixTest(
  "any question can be cached: modes and links count, and no variable is kept",
  async () => {
    using box = sandbox({ files: FILES });
    const options = { env: { TOKEN: "hunter2" } };
    const link = `${box.root}/project/link`;
    symlinkSync("target", link);
    const work = ({ session: { host } }) => {
      host.env("TOKEN");
      host.files.stat(`${box.root}/${GUARD}`);
      return Promise.resolve(link).then(host.files.stat).catch(() => {}).then(() => ["answer"]);
    };
    const answer = async () => cachedAnswer((await open(box, options)).session, "question");
    for (const change of [() => box.chmod(GUARD, 0o700), () => box.write("project/target", "")]) {
      const machine = await open(box, options);
      await caching(machine, "question", work, (result) => result);
      assert.deepEqual(await answer(), ["answer"]);
      assert.doesNotMatch(Deno.readTextFileSync(cacheFile(machine.session, "question")), /hunter2/);
      change();
      assert.equal(await answer(), undefined);
    }
  },
);

const GONE = null;
const HOOK_FILES = [on("Stop", "sh a.sh"), on("Stop", "sh b.sh"), "{", GONE];
const PAGES = [page("s"), page("s", "echo x"), page("s", "echo y"), GONE];
const SETTINGS_FILES = [SETTINGS, { ...SETTINGS, ...on("Stop", "echo two") }, AMPLIHACK, "{", GONE];

/** Each file, with what it may become. Many of these have the same size. */
const EDITS = Object.entries({
  [USER]: SETTINGS_FILES,
  [PROJECT_FILE]: [GUARDED, AMPLIHACK, GONE],
  [LOCAL]: [{ disableAllHooks: true }, GONE],
  [GUARD]: [SCRIPT, GONE],
  [`${P}/hooks/hooks.json`]: HOOK_FILES,
  [`${Q}/hooks/hooks.json`]: HOOK_FILES,
  [`${P}/skills/s/SKILL.md`]: PAGES,
  [SKILL]: PAGES,
  "project/.claude/agents/a.md": PAGES,
}).flatMap(([file, contents]) => contents.map((content) => [file, content]));

const DAMAGES = [
  (text) => text.slice(0, text.length >> 1),
  (text) => text.replace(/"answers":.*/, '"answers":[],"gaps":[]}'),
];

Deno.test("a history gives the same notices with the cache, without it and with it damaged", async () => {
  const sameSize = fc.constantFrom([SKILL, page("s", "echo x")], [SKILL, page("s", "echo y")]);
  const edit = fc.oneof(fc.constantFrom(...EDITS), fc.constantFrom(...EDITS), sameSize);
  const step = fc.tuple(edit, fc.constantFrom("project", "project", "other"));
  const counts = { told: 0, hits: 0 };
  const keep = () => {};
  const drop = (path) => rmSync(path);
  const damage = (path, turn) =>
    Deno.writeTextFileSync(path, DAMAGES[turn % DAMAGES.length](Deno.readTextFileSync(path)));
  const live = async (steps, hasChangeTime, treat) => {
    using box = await settled({ hasChangeTime });
    const said = [];
    for (const [turn, [[file, content], folder]] of steps.entries()) {
      if (content === GONE) rmSync(`${box.root}/${file}`, { force: true });
      else rewrite(box, file, content);
      for (let starts = 0; starts < 3; starts++) {
        for (const name of box.names(`${STATE}/cache`)) {
          treat(`${box.root}/${STATE}/cache/${name}`, turn);
        }
        if (await isCached(box, { hasChangeTime, folder })) counts.hits++;
        said.push(await run(box, { hasChangeTime, folder }));
      }
      await unsynced().sleep(10);
    }
    counts.told += said.flat().length;
    // An id differs between two copies of a machine.
    return JSON.stringify(said).replace(/\b[\da-f]{7}\b/g, "ID");
  };
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 12, maxLength: 12 }), async (steps) => {
      const expected = await live(steps, true, drop);
      assert.equal(await live(steps, true, keep), expected);
      assert.equal(await live(steps, false, keep), expected);
      assert.equal(await live(steps, true, damage), expected);
    }),
    { seed: 3, numRuns: 3, endOnFailure: true },
  );
  assert.ok(counts.told > 20 && counts.hits > 20, JSON.stringify(counts));
});
