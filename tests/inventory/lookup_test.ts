import assert from "node:assert/strict";
import { AmbiguousHook, diagnose, disable, enable, explain, restore, tryHooks } from "../../mod.ts";
import {
  command,
  CONFIG,
  enabling,
  group,
  installedPlugins,
  on,
  posixTest,
  PROJECT_FILE,
  sandbox,
  SCRIPT,
  test,
  USER,
} from "../support/sandbox.ts";

const withScripts = (...names) =>
  sandbox({ files: { [USER]: on("Stop", ...names.map((name) => `sh ~/${name}`)) } });
const nameMeantBy = async (box, id) => (await explain({ ...box.options, id })).hooks[0].name;

test("a name, or a part of just one in any case, selects a hook", async () => {
  using box = withScripts("telemetry.sh", "lint.sh", "eslint.sh");
  assert.equal(await nameMeantBy(box, "TeleM"), "telemetry.sh");
  assert.equal(await nameMeantBy(box, "lint.sh"), "lint.sh");
  await disable({ ...box.options, id: "telemetry" });
  assert.deepEqual(box.hooks().map(({ status }) => status), ["off", "runs", "runs"]);
  await enable({ ...box.options, id: "telemetry" });
  assert.equal(box.hooks()[0].status, "runs");
  await assert.rejects(nameMeantBy(box, "telemetyr.sh"), /Did you mean telemetry\.sh\?/);
  await assert.rejects(nameMeantBy(box, ""), /No hook here/);
});

test("the start of an id wins over another hook's name", async () => {
  using box = withScripts("lint.sh");
  const start = box.idOf("lint").slice(0, 4);
  box.write(PROJECT_FILE, on("Stop", command("true", { id: start })));
  assert.equal(await nameMeantBy(box, start), "lint.sh");
});

test("a word that fits several hooks is refused with the candidates", async () => {
  using box = withScripts("lint-js.sh", "lint-py.sh", "other.sh");
  const { code, stderr } = box.run(["disable", "other", "lint"]);
  assert.equal(code, 1);
  assert.match(stderr, /"lint" fits 2 hooks:\n +\w{7} +Stop +lint-js\.sh[^]*lint-py\.sh/);
  assert.ok(box.hooks().every(({ status }) => status === "runs"));
  const error = await nameMeantBy(box, "lint").catch((error) => error);
  assert.ok(error instanceof AmbiguousHook);
  assert.deepEqual(error.candidates.map(({ id }) => id), [box.idOf("-js"), box.idOf("-py")]);
});

test("a name cannot be used to spell out a secret", async () => {
  using box = sandbox({ files: { [USER]: on("Stop", "curl --token hunter2pw x") } });
  await assert.rejects(nameMeantBy(box, "hunter2"), /No hook here/);
});

test("of namesakes, a name means the one that loads, and for try the one on its event", async () => {
  const guard = [group("Bash", "sh ~/guard.sh")];
  using box = sandbox({
    files: {
      ...installedPlugins({ p: { Stop: guard } }),
      [USER]: { enabledPlugins: { "p@acme": false }, hooks: { PreToolUse: guard } },
    },
  });
  assert.equal((await explain({ ...box.options, id: "guard" })).hooks[0].source.scope, "user");
  box.write(USER, { ...enabling("p"), hooks: { PreToolUse: guard } });
  const request = { ...box.options, ids: ["guard"], dryRun: true };
  await assert.rejects(tryHooks(request), AmbiguousHook);
  assert.equal((await tryHooks({ ...request, event: "Stop" })).planned.length, 1);
});

test("restore takes a name, which means the hook that has gone", async () => {
  const [kept, ...lost] = ["sh ~/lint-js.sh", "sh ~/lint-py.sh", "sh ~/fmt-a.sh", "sh ~/fmt-b.sh"];
  using box = sandbox({ files: { [PROJECT_FILE]: on("Stop", kept, ...lost) } });
  box.start();
  box.write(PROJECT_FILE, on("Stop", kept));
  assert.match(box.run(["restore", "fmt"]).stderr, /fits 2 hooks:[^]*fmt-a\.sh[^]*fmt-b\.sh/);
  await restore({ ...box.options, ids: ["lint"] });
  assert.deepEqual(box.hooks().map(({ name }) => name), ["lint-js.sh", "lint-py.sh"]);
});

posixTest("ignore takes a whole name, which holds when the hook is edited or mended", async () => {
  const slow = (text) => command(text, { timeout: 5000 });
  using box = sandbox({
    files: {
      [PROJECT_FILE]: on("Stop", slow("sh ./a.sh"), slow("sh ./data.sh")),
      "project/a.sh": SCRIPT,
      "project/data.sh": SCRIPT,
      [CONFIG]: { ignore: [{ check: "huge-timeout", hook: "a.sh" }] },
    },
  });
  const config = box.text(CONFIG);
  const { silenced } = await diagnose({ ...box.options, fix: true, unsafe: true });
  assert.deepEqual([silenced, box.text(CONFIG)], [1, config]);
  assert.deepEqual(box.hooks().map(({ handler }) => handler.timeout), [5000, 5]);
});

test("the tab key offers a name that selects one hook", () => {
  using box = withScripts("lint.sh", "log.sh a", "log.sh b");
  assert.equal(box.run(["__complete", "disable", "l"]).stdout.trim(), "lint.sh");
});
