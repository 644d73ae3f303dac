import assert from "node:assert/strict";
import * as fc from "fast-check";
import { labelsApart, textOf } from "../../src/cli/labels.ts";
import { nameOf, scriptOf } from "../../src/inventory/names.ts";
import { widthOf } from "../../src/text/layout.ts";
import { holdsFor } from "../support/generators.ts";
import { command } from "../support/sandbox.ts";

const ROOT = "${CLAUDE_PLUGIN_ROOT}";

const SCRIPTS = [
  ['"$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.sh', "guard.sh"],
  [`'${ROOT}/my hooks/vérifier.sh' --all`, "vérifier.sh"],
  ["python3 -u hooks/log.py stop 'Work is done' || exit 1", "log.py stop"],
  [`uv run --with rich --script "${ROOT}"/hooks/stop.py`, "stop.py"],
  ["uv run --directory tools lint.py", "lint.py"],
  ["python -m tools.guard check", "tools.guard check"],
  ["npx -y @acme/no-force@1.2.0 --strict", "no-force"],
  ["npx tsx scripts/check.ts", "check.ts"],
  ["uvx --from acme acme-hooks==2.0 stop", "acme-hooks stop"],
  ["pnpm exec prettier --write src/a.js", "prettier"],
  ["npm run types:check 2>&1 | tail -5", "npm run types:check"],
  [`"${ROOT}/bin/hub" hook start`, "hub hook start"],
  ["DEBUG=1 timeout 5 env A=b node guard.mjs > out.js", "guard.mjs"],
  ["mise exec -- node guard.js", "guard.js"],
  [`bash -lc 'cd "$HOME" && sh -c "./inner.sh go"'`, "inner.sh go"],
  ["source .venv/env.sh && pytest", "pytest"],
  ["./lint.sh src/app.js --config hooks/rules.js", "lint.sh"],
  [`node "${ROOT}/run-with-flags.js" pre:lint scripts/lint.js strict`, "lint.js"],
  [`bash "${ROOT}/find-python.sh" "${ROOT}/hooks/review.py"`, "review.py"],
  [`"${ROOT}/hooks/run-hook.cmd" session-start`, "session-start"],
  [`"${ROOT}/hooks/run-hook.cmd" session-start.sh`, "session-start.sh"],
  [
    'R=$(ls -d ~/x/* | head -1); [ -f "$R/a.js" ] || { echo "no b.js" >&2; exit 1; }; ' +
    'node "$R/bun-runner.js" "$R/worker.cjs" hook context; curl -s localhost',
    "worker.cjs hook context",
  ],
  [`node -e "require(find('lib/boot.js'))" node hooks/run-it.js id hooks/real.js a,b`, "real.js"],
  [`node -e "spawn(join('hooks','run.js'),['id','scripts/hooks/cost.js'])"`, "cost.js"],
  [`pwsh -Command "& (Join-Path $PWD '.claude/hooks/Test-It.ps1')"`, "Test-It.ps1"],
  ["# runs old.sh\r\n./new.sh # not other.sh\r\n", "new.sh"],
  ["if [[ $F =~ \\.(js|ts)$ ]]; then npx eslint $F; fi", "eslint"],
  ['case "$F" in */a.lock|*/NOTES.md) exit 2;; esac', undefined],
  ["python3 - <<'END'\nimport sys\nEND", undefined],
  [`node -e "read('index.js')"`, undefined],
  ["jq -r .prompt >> ~/prompts.log; cat hint.sh", undefined],
];

Deno.test("a hook's script is the one that it is there to start", () => {
  assert.deepEqual(SCRIPTS.map(([text]) => [text, scriptOf(command(text))]), SCRIPTS);
  assert.equal(scriptOf(command("node", { args: [`${ROOT}/a b/x.js`, "stop"] })), "x.js stop");
});

Deno.test("a name is the author's id, else the description, else the script, else the action", () => {
  const named = (handler, group) => nameOf({ handler, group: { hooks: [handler], ...group } });
  assert.deepEqual([
    named(command("./a.sh", { description: "Lints" }), { id: "lint" }),
    named(command("./a.sh"), { description: "Lints" }),
    named(command("./a.sh"), { id: "two", hooks: [{}, {}] }),
    named(command("# Says no\nexit 2")),
    named(command("echo hi", { id: " " })),
    named({ type: "prompt", prompt: "Run check.sh" }),
  ], ["lint", "Lints", "a.sh", "Says no", "echo hi", "Run check.sh"]);
});

Deno.test("a name holds nothing that its hook's command would have masked", () => {
  const handlers = [
    command("./login.sh password=zq81marl"),
    command("mytool --token zq81marl.js"),
    command("x", { description: "Sends --token zq81marl" }),
    { type: "http", url: "https://me:zq81marl@example.com/" },
  ];
  for (const handler of handlers) assert.doesNotMatch(nameOf({ handler }), /zq81marl/);
});

function labelsOf(room, ...hooks) {
  const reports = hooks.map(({ matcher, ...handler }, index) => ({
    id: String(index),
    name: nameOf({ handler }),
    event: "PreToolUse",
    matcher,
    handler,
    source: { scope: "user" },
  }));
  return [...labelsApart(reports, () => ({ room })).values()].map(textOf);
}

Deno.test("lookalikes get what differs between them", () => {
  const script = `${"/deep".repeat(9)}/a.sh`;
  const pair = (one, other) => labelsOf(36, command(script, one), command(script, other));
  assert.deepEqual([
    pair({ if: "Bash(git commit:*)" }, { if: "Bash(gt push:*)" }),
    pair({ command: `${script} --fast` }, { command: `${script} --slow` }),
    pair({ matcher: "Edit" }, { matcher: "Write" }),
    pair({ timeout: 5 }, {}),
    pair({ async: true }, {}),
    pair({}, {}),
  ], [
    ["a.sh (git commit)", "a.sh (gt push)"],
    ["a.sh (--fast)", "a.sh (--slow)"],
    ["a.sh (Edit)", "a.sh (Write)"],
    ["a.sh (timeout 5)", "a.sh"],
    ["a.sh async", "a.sh"],
    ["a.sh (#1)", "a.sh (#2)"],
  ]);
});

Deno.test("no two hooks of one event look alike, and each label keeps to its room", () => {
  const piece = fc.constantFrom("x".repeat(50), "深".repeat(20), " a", " b", "/c.sh", "'", "\n");
  const text = fc.array(piece, { minLength: 1, maxLength: 5 }).map((pieces) => pieces.join(""));
  const hook = fc.record(
    { command: text, id: text, if: text, matcher: text, async: fc.boolean() },
    { requiredKeys: ["command"] },
  ).map((fields) => ({ type: "command", ...fields }));
  holdsFor(
    300,
    fc.integer({ min: 30, max: 60 }),
    fc.array(hook, { maxLength: 12 }),
    (room, hooks) => {
      const labels = labelsOf(room, ...hooks);
      assert.equal(new Set(labels).size, hooks.length);
      assert.deepEqual(labels.filter((label) => widthOf(label) > room), []);
    },
  );
});
