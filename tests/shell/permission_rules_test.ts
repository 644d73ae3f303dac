import assert from "node:assert/strict";
import { denoHost } from "../../src/host/deno_host.ts";
import { baseName } from "../../src/host/paths.ts";
import { ruleHolds } from "../../src/shell/permission_rules.ts";
import { rooted } from "../../scripts/lib/tree.ts";
import { PROMPT, readCase, RULES_DIR, savedCases } from "../../scripts/recorder/case.ts";
import { canLayOut, sandbox, test } from "../support/sandbox.ts";

const place = { cwd: "/tmp/case/project", home: "/tmp/case/home" };

/** How many calls of a case some rule leaves undecided. */
const UNDECIDED = {
  "ask-bash.json": 5,
  "deny-bash.json": 5,
  "deny-paths.json": 3,
  "deny-server.json": 2,
  "deny-wildcards.json": 2,
  "if-bash-patterns.json": 1,
  "if-bash-syntax.json": 6,
  "if-bash-wrappers.json": 17,
};

for (const path of savedCases(RULES_DIR)) {
  const saved = readCase(path);
  test(`rules hold as they do for the client: ${baseName(path)}`, () => {
    using box = saved.symlinks && sandbox(saved);
    const root = box?.root ?? "/tmp/case";
    const place = { cwd: `${root}/project`, home: `${root}/home`, host: box && denoHost };
    const { rules, list, script, held } = JSON.parse(rooted(JSON.stringify(saved), root));
    const [wrong, undecided] = [[], []];
    script[PROMPT].forEach(({ name: tool, input }, index) => {
      const answers = rules.map((rule, at) =>
        ruleHolds(
          rule,
          { tool, input, ...place },
          list && { name: list, root: place.cwd, later: rules.slice(at + 1) },
        )
      );
      const isOpen = answers.includes(undefined) && !(list && answers.includes(true));
      if (isOpen) undecided.push(input);
      const misjudged = list
        ? isOpen || answers.includes(true) === held[index] ? [] : [list]
        : rules.filter((rule, at) => answers[at] === !held[index].includes(rule));
      if (misjudged.length > 0) wrong.push(`${JSON.stringify(input)}: ${misjudged}`);
    });
    assert.deepEqual(wrong, []);
    assert.equal(undecided.length, UNDECIDED[baseName(path)] ?? 0, JSON.stringify(undecided));
  }, canLayOut(saved));
}

Deno.test("a rule is left undecided where the call cannot be read", () => {
  const holds = (rule, tool, input) => ruleHolds(rule, { tool, input, ...place });
  assert.equal(holds("Bash(git *)", "Bash", { command: "x".repeat(100_000) }), undefined);
  assert.equal(holds("Bash(git *)", "Bash", { command: `${"sudo ".repeat(99)}git` }), undefined);
  assert.equal(holds("Write(*.ts)", "Write", {}), undefined);
  assert.equal(holds("PowerShell(git *)", "PowerShell", { command: "git log" }), undefined);
});

Deno.test("many wildcards do not make a comparison backtrack", () => {
  const input = { command: "a".repeat(9000) };
  assert.equal(ruleHolds(`Bash(${"a*".repeat(500)}b)`, { tool: "Bash", input, ...place }), false);
});
