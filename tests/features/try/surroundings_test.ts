import assert from "node:assert/strict";
import { on, PROJECT_FILE, sandbox, USER } from "../../support/sandbox.ts";
import { shellTest, WITH_SHELL } from "../../support/shells.ts";

shellTest("a sensitive option is masked, however plain its name and value", () => {
  const files = {
    "plug/.claude-plugin/plugin.json": { name: "p" },
    "plug/hooks/hooks.json": on("SessionStart", 'echo "[$CLAUDE_PLUGIN_OPTION_WORD]"'),
    "home/.claude/.credentials.json": { pluginSecrets: { "p@inline": { word: "sesame" } } },
  };
  using box = sandbox({ files, env: WITH_SHELL });
  const args = ["try", "--event", "SessionStart", "--trust", "--plugin-dir", "@ROOT@/plug"];
  assert.match(box.json(args).runs[0].stdout, /^\[.+\]/);
  for (const more of [[], ["--dry-run"]]) {
    assert.doesNotMatch(box.run([...args, ...more, "--json"]).stdout, /sesame/);
  }
});

shellTest("a suite gets none of the variables in the user's .claude.json", () => {
  const files = {
    [PROJECT_FILE]: on("UserPromptSubmit", 'test -z "$MINE" || exit 2'),
    "home/.claude.json": { env: { MINE: "1" } },
    "project/s.json": {
      cases: [{ name: "n", event: "UserPromptSubmit", expect: { verdict: "pass" } }],
    },
  };
  using box = sandbox({ files, env: WITH_SHELL });
  assert.equal(box.json(["try", "--event", "UserPromptSubmit", "--trust"]).answer, "block");
  assert.equal(box.run(["test", "s.json", "--trust"]).code, 0);
});

shellTest("the hooks that reply to an ask rule are shown, and not run beside a named one", () => {
  const hooks = { ...on("PreToolUse", "true").hooks, ...on("PermissionRequest", "exit 0").hooks };
  const files = { [USER]: { hooks, permissions: { ask: ["Bash"] } } };
  using box = sandbox({ files, env: WITH_SHELL });
  const outcomeOf = (...args) => {
    const { answer, runs } = box.json(["try", "--trust", ...args]);
    return [answer, runs.map(({ action }) => action)];
  };
  assert.deepEqual(outcomeOf("--event", "PreToolUse"), ["ask", ["true", "exit 0"]]);
  assert.deepEqual(outcomeOf(box.idOf("true")), ["ask", ["true"]]);
});
