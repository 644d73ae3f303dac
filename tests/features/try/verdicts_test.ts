/** Only a clean, known answer meets an expectation. */

import assert from "node:assert/strict";
import { tryHooks } from "../../../mod.ts";
import { obstaclesIn } from "../../../src/features/try/verdict.ts";
import { command, on, sandbox, unwrapped, USER } from "../../support/sandbox.ts";
import { shellTest, WITH_SHELL } from "../../support/shells.ts";

const VERDICTS = ["block", "ask", "pass"];

const machine = (settings, files = {}) =>
  sandbox({ files: { [USER]: settings, ...files }, env: WITH_SHELL });

const answering = (fields, hookEventName = "PreToolUse") =>
  `printf %s '${JSON.stringify({ hookSpecificOutput: { hookEventName, ...fields } })}'`;

const guards = (...handlers) => on("PreToolUse", ...handlers);

const tried = (box, event, more) => tryHooks({ ...box.options, event, trust: true, ...more });

/** The expectations that the hooks meet, and what keeps them from meeting any. */
async function judged(settings, files) {
  using box = machine(settings, files);
  const [event = "PreToolUse"] = Object.keys(settings.hooks ?? {});
  const reports = await Promise.all(VERDICTS.map((expect) => tried(box, event, { expect })));
  return {
    met: VERDICTS.filter((_, index) => reports[index].passed),
    obstacles: obstaclesIn(reports[0]).map(({ code }) => code),
    answer: reports[0].answer,
  };
}

const SOUND = {
  "a denial": [guards("echo No >&2; exit 2"), "block"],
  "silence": [guards("true"), "pass"],
  "a remark on stderr": [guards("echo checked >&2"), "pass"],
  "a question": [guards(answering({ permissionDecision: "ask" })), "ask"],
  "an ask rule": [{ ...guards("true"), permissions: { ask: ["Bash"] } }, "ask"],
  "a question that a deny rule beats": [{
    ...guards(answering({ permissionDecision: "ask" })),
    permissions: { deny: ["Bash(echo:*)"] },
  }, "block"],
  "an unanswered request": [on("PermissionRequest", "true"), "ask"],
};

for (const [what, [settings, verdict]] of Object.entries(SOUND)) {
  shellTest(`${what} meets ${verdict} and nothing else`, async () => {
    assert.deepEqual(await judged(settings), { met: [verdict], obstacles: [], answer: verdict });
  });
}

const UNSOUND = {
  "a syntax error that exits 2": [guards("if then"), "broke"],
  "a crash": [guards("exit 1"), "broke"],
  "a failure that blocks": [guards(command("exit 1", { onFailure: "block" })), "broke"],
  "a denial beside a crash": [guards("exit 2", "exit 1"), "broke"],
  "lost output": [guards(`echo '{"permissionDecision": "deny"}'`), "broke"],
  "an unusable rewrite": [guards(answering({ updatedInput: { description: "d" } })), "broke"],
  "no hook": [{}, "no-hook-ran"],
  "a hook that was not run": [guards("true", { type: "prompt", prompt: "p" }), "not-a-command"],
};

for (const [what, [settings, code]] of Object.entries(UNSOUND)) {
  shellTest(`${what} meets no expectation`, async () => {
    const { met, obstacles } = await judged(settings);
    assert.deepEqual([met, obstacles], [[], [code]]);
  });
}

shellTest("an unmet expectation says why, and a dry run meets none", () => {
  using box = machine(guards(answering({ permissionDecision: "ask" })));
  const run = (...args) => box.run(["try", "--event", "PreToolUse", "--trust", ...args]);
  assert.match(unwrapped(run("--expect", "block").stdout), /Expected: block\s+The verdict is ask/);
  assert.deepEqual([run("--expect", "ask").code, run("--expect", "ask", "--dry-run").code], [0, 1]);
  box.write(USER, guards("true", { type: "prompt", prompt: "p" }));
  assert.match(
    unwrapped(run().stdout),
    /^Not known\..*Not known: \w+ would fire, and was not run/s,
  );
});
