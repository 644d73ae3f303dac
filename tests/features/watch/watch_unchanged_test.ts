import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import * as fc from "fast-check";
import { denoHost } from "../../../src/host/deno_host.ts";
import { startSession } from "../../../src/features/session_hook.ts";
import { Machine } from "../../../src/inventory/machine.ts";
import {
  enabling,
  installedPlugins,
  LOCAL,
  on,
  page,
  pluginRoot,
  PROJECT_FILE,
  sandbox,
  USER,
} from "../../support/sandbox.ts";

const SKILLS = "home/.claude/skills";
const MANIFEST = ".claude-plugin/plugin.json";
const [P, Q] = [pluginRoot("p"), pluginRoot("q")];
const SETTINGS = { ...on("Stop", "echo one"), ...enabling("p", "q") };

const FILES = {
  [USER]: SETTINGS,
  ...installedPlugins({ p: on("Stop", "sh p.sh").hooks, q: on("Stop", "sh q.sh").hooks }),
  [`${P}/skills/armed/SKILL.md`]: page("armed", "echo armed"),
  [`${P}/skills/plain/SKILL.md`]: page("plain"),
  [`${Q}/skills/armed/SKILL.md`]: page("armed", "echo armed"),
  [`${SKILLS}/s/SKILL.md`]: page("s", "echo s"),
  [`${SKILLS}/t/SKILL.md`]: page("t"),
  "other/README": "",
};

/** Starts a session with its own state folder, and notes the files that it reads. */
async function start(box, { state = "state", folder = "project" } = {}) {
  const read = [];
  const env = { ...box.options.env, XDG_STATE_HOME: `${box.root}/${state}` };
  const host = {
    ...denoHost,
    env: (name) => env[name],
    // No file is so fresh that its stamp could still change within the tick.
    now: () => Date.now() + 60_000,
    files: {
      ...denoHost.files,
      read: (path) => (read.push(path.slice(box.root.length + 1)), denoHost.files.read(path)),
    },
  };
  const { notices, warnings } = await startSession(
    await Machine.open(host, `${box.root}/${folder}`),
    {},
  );
  assert.deepEqual(warnings, []);
  await denoHost.sleep(20);
  return {
    notices,
    read,
    extensions: read.filter((path) => /\/(cache|skills)\//.test(path)).sort(),
  };
}

const READS = {
  "a change to settings": [USER, { ...SETTINGS, ...on("Stop", "echo two") }, []],
  "a change to a skill": [`${SKILLS}/t/SKILL.md`, page("t", "echo t"), [`${SKILLS}/t/SKILL.md`]],
  "a change to a plugin": [`${P}/hooks/hooks.json`, on("Stop", "sh other.sh"), [
    `${P}/${MANIFEST}`,
    `${P}/hooks/hooks.json`,
    `${P}/skills/armed/SKILL.md`,
  ]],
};

for (const [what, [file, content, expected]] of Object.entries(READS)) {
  Deno.test(`after ${what}, the watch reads no other plugin or skill`, async () => {
    using box = sandbox({ files: FILES });
    await start(box);
    box.write(file, content);
    const { notices, extensions } = await start(box);
    assert.equal(notices.length, 1);
    assert.deepEqual(extensions, expected);
    box.write(`${Q}/skills/armed/SKILL.md`, page("armed"));
    assert.match((await start(box)).notices[0], /^plugin q 1.0.0: 1 hook gone/);
  });
}

Deno.test("a granted permission or another model leaves the watch's record unread", async () => {
  using box = sandbox({ files: { ...FILES, [PROJECT_FILE]: {} } });
  await start(box);
  box.write(LOCAL, { permissions: { allow: ["Bash(ls)"] } });
  box.write(USER, { ...SETTINGS, model: "opus" });
  assert.deepEqual((await start(box)).read.filter((path) => /watch\.json|plugins/.test(path)), []);
  box.write(LOCAL, { permissions: { allow: ["Bash(ls)"] }, ...on("Stop", "echo local") });
  assert.match((await start(box)).notices[0], /^local settings: 1 new hook/);
});

const GONE = null;
const HOOK_FILES = [on("Stop", "sh a.sh"), on("Stop", "sh a.sh", "sh b.sh"), "{", GONE];
const PAGES = [page("x"), page("x", "echo x"), page("x", "echo y"), "", GONE];
const MANIFESTS = [{ name: "p" }, { name: "q" }, { name: "p", dependencies: ["r"] }, GONE];
const SETTINGS_FILES = [
  SETTINGS,
  { ...SETTINGS, model: "opus" },
  { ...SETTINGS, model: 1 },
  enabling("p"),
  { enabledPlugins: { "p@acme": false, "q@acme": true, "p@skills-dir": false } },
  GONE,
];

/** Each file, with what it may become. */
const EDITS = Object.entries({
  [USER]: SETTINGS_FILES,
  [LOCAL]: SETTINGS_FILES,
  "managed/managed-settings.json": [enabling("p"), { blockedMarketplaces: [] }, GONE],
  [`${P}/hooks/hooks.json`]: HOOK_FILES,
  [`${Q}/hooks/hooks.json`]: HOOK_FILES,
  [`${SKILLS}/t/hooks/hooks.json`]: HOOK_FILES,
  [`${Q}/${MANIFEST}`]: MANIFESTS,
  [`${SKILLS}/t/${MANIFEST}`]: [...MANIFESTS, { name: "r" }],
  [`${P}/skills/armed/SKILL.md`]: PAGES,
  [`${P}/skills/plain/SKILL.md`]: PAGES,
  [`${Q}/agents/a.md`]: PAGES,
  [`${SKILLS}/s/SKILL.md`]: PAGES,
  [`${SKILLS}/t/SKILL.md`]: PAGES,
  "home/.claude/commands/p/armed.md": PAGES,
  "project/.claude/agents/a.md": PAGES,
}).flatMap(([file, contents]) => contents.map((content) => [file, content]));

Deno.test("the watch says the same whether or not it leaves unchanged files unread", async () => {
  const step = fc.tuple(fc.constantFrom(...EDITS), fc.constantFrom("project", "project", "other"));
  let told = 0;
  const history = fc.array(step, { minLength: 12, maxLength: 12 });
  await fc.assert(
    fc.asyncProperty(history, async (steps) => {
      using box = sandbox({ files: FILES });
      for (const [[file, content], folder] of steps) {
        if (content === GONE) rmSync(`${box.root}/${file}`, { force: true });
        else box.write(file, content);
        rmSync(`${box.root}/afresh/hookwarden/watch`, { recursive: true, force: true });
        const { notices } = await start(box, { state: "afresh", folder });
        assert.deepEqual((await start(box, { folder })).notices, notices);
        told += notices.length;
      }
    }),
    { seed: 3, numRuns: 5 },
  );
  assert.ok(told > 5);
});

Deno.test("a file that is back as one folder saw it is news there, if another saw it change", async () => {
  using box = sandbox({ files: FILES });
  await start(box);
  await start(box, { folder: "other" });
  box.write(USER, { enabledPlugins: { "p@acme": false, "q@acme": true } });
  await start(box, { folder: "other" });
  box.write(USER, SETTINGS);
  assert.deepEqual((await start(box)).notices, [
    "plugin p 1.0.0: 2 new hooks.",
    "user settings: 1 new hook. See: hookwarden diff --latest",
  ]);
});
