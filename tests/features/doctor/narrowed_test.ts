import assert from "node:assert/strict";
import { diagnose, UsageError } from "../../../mod.ts";
import { denoHost } from "../../../src/host/deno_host.ts";
import { perform } from "../../../src/change/operation.ts";
import * as doctor from "../../../src/features/doctor.ts";
import { before, project, RUN } from "../../support/mendable.ts";
import {
  command,
  enabling,
  group,
  installedPlugins,
  LOCAL,
  on,
  pluginRoot,
  posixTest,
  PROJECT_FILE,
  sandbox,
  SCRIPT,
  test,
  USER,
} from "../../support/sandbox.ts";

const slow = (text) => on("Stop", command(text, { timeout: 5000 }));
const withPlugins = (settings, files = {}) =>
  project(settings, {
    ...installedPlugins({ p: before(group("bash", "true")).hooks, q: on("Stop", "echo q").hooks }),
    [USER]: enabling("p", "q"),
    ...files,
  });
const checksFailedIn = async (box, request) =>
  (await diagnose({ ...box.options, ...request })).findings.map(({ check }) => check);

test("only the findings of the source or plugin are shown and count", () => {
  using box = sandbox(withPlugins(on("Stop", RUN), { "home/.amplihack/x": "" }));
  const run = (...flags) => box.run(["doctor", "--strict", ...flags]);
  assert.equal(run().code, 1);
  assert.deepEqual(run("--source", "project"), {
    code: 0,
    stdout: "1 project hook checked: no problems.\n",
    stderr: "",
  });
  assert.deepEqual([run("--plugin", "p").code, run("--plugin", "q").code], [1, 0]);
  const { plugin, hooks, checks } = box.json(["doctor", "--plugin", "q"]);
  assert.deepEqual([plugin, hooks, checks.includes("own-hook")], ["q@acme", 1, false]);
  const [{ results }] = JSON.parse(run("--source", "plugin", "--format", "sarif").stdout).runs;
  assert.deepEqual(results.map(({ ruleId }) => ruleId), ["dead-matcher"]);
});

test("a source or plugin that does not exist is wrong usage, not a pass", async () => {
  using box = sandbox();
  await assert.rejects(checksFailedIn(box, { source: "projcet" }), /Did you mean project/);
  await assert.rejects(checksFailedIn(box, { plugin: "p", allFolders: true }), UsageError);
});

test("a finding with no hook belongs to the source of its file", async () => {
  using box = sandbox(withPlugins("{,}", {
    "project/.claude/hooks.json": on("Stop", "lost"),
    [`${pluginRoot("q")}/.claude-plugin/hooks.json`]: on("Stop", "lost"),
  }));
  assert.deepEqual(await checksFailedIn(box, { source: "project" }), [
    "invalid-json",
    "misplaced-file",
  ]);
  assert.deepEqual(await checksFailedIn(box, { plugin: "q" }), ["misplaced-file"]);
  assert.deepEqual(await checksFailedIn(box, { source: "user" }), []);
});

test("a switch belongs to the file that sets it", async () => {
  using box = sandbox(project(on("Stop", RUN), { [LOCAL]: { disableAllHooks: true } }));
  assert.deepEqual(await checksFailedIn(box, { source: "project" }), []);
  assert.deepEqual(await checksFailedIn(box, { source: "local" }), ["switch-in-force"]);
});

test("a plugin that is off does not pass for checked", () => {
  using box = sandbox(withPlugins({ enabledPlugins: { "p@acme": false } }));
  assert.match(box.run(["doctor", "--plugin", "p"]).stdout, /passes over 1 hook/);
});

test("a hook is still compared with those of other sources", async () => {
  using box = sandbox(project(on("Stop", RUN), { [USER]: on("Stop", `sh ${RUN}`) }));
  const [inProject, inUser] = await Promise.all(
    ["project", "user"].map((source) => checksFailedIn(box, { source })),
  );
  assert.deepEqual([...inProject, ...inUser], ["runs-twice"]);
});

test("--fix mends only that source, and holds back what would part a hook from its copy", async () => {
  const both = slow("sh ./hook.sh");
  using box = sandbox(project(both, { [LOCAL]: both }));
  const fix = (unsafe) => diagnose({ ...box.options, source: "project", fix: true, unsafe });
  assert.deepEqual((await fix(false)).fixed, []);
  assert.deepEqual((await fix(true)).edits.map(({ file }) => file), [
    `${box.root}/${PROJECT_FILE}`,
  ]);
  assert.deepEqual(box.value(LOCAL), both);
});

test("with --all-folders, the plugin may be one that only another folder enables", async () => {
  using box = sandbox(withPlugins(slow(RUN), {
    [USER]: {},
    "other/.claude/settings.json": enabling("p"),
    "home/.claude.json": { projects: { "@ROOT@/other": { hasTrustDialogAccepted: true } } },
  }));
  const report = await diagnose({ ...box.options, plugin: "p", allFolders: true });
  assert.deepEqual(
    [report.hooks, report.findings.map(({ check, folders }) => [check, folders])],
    [1, [["dead-matcher", [`${box.root}/other`]]]],
  );
});

posixTest("a narrowed run opens no script of a plugin", async () => {
  using box = sandbox(project(on("Stop", RUN), {
    ...installedPlugins({ p: on("Stop", 'sh "$CLAUDE_PLUGIN_ROOT"/theirs.sh').hooks }),
    [`${pluginRoot("p")}/theirs.sh`]: SCRIPT,
    [USER]: enabling("p"),
  }));
  const opensIt = async (request) => {
    const opened = [];
    const noting = (call) => (path) => (opened.push(path), denoHost.files[call](path));
    const files = { ...denoHost.files, read: noting("read"), open: noting("open") };
    await perform(await box.machine({ ...denoHost, files }), doctor.diagnose, request);
    return opened.some((path) => path.endsWith("theirs.sh"));
  };
  assert.deepEqual([await opensIt({}), await opensIt({ source: "project" })], [true, false]);
});
