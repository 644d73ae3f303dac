import assert from "node:assert/strict";
import { tryHooks } from "../../../mod.ts";
import { MANAGED, on, posixTest, sandbox, USER } from "../../support/sandbox.ts";

posixTest("a hook that a managed block forestalls is listed, and not run", async () => {
  using box = sandbox({
    files: { [MANAGED]: on("PreToolUse", "exit 2"), [USER]: on("PreToolUse", "touch ran") },
  });
  const { passed, notTried } = await tryHooks({
    ...box.options,
    event: "PreToolUse",
    expect: "block",
  });
  assert.ok(passed);
  assert.deepEqual(notTried.map(({ code, action }) => [code, action]), [[
    "not-triggered",
    "touch ran",
  ]]);
  assert.ok(!box.exists("project/ran"));
});

posixTest("an event whose effects have no recording meets no expectation", async () => {
  using box = sandbox({ files: { [USER]: on("TeammateIdle", "exit 2") } });
  const { passed, unknown } = await tryHooks({
    ...box.options,
    event: "TeammateIdle",
    expect: "block",
  });
  assert.deepEqual([passed, unknown.map(({ code }) => code)], [false, ["unrecorded-event"]]);
});
