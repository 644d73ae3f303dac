/** A suite of 100 cases on a shell guard that uses jq, beside starting that guard as many times. */

import { rmSync } from "node:fs";
import { dump } from "js-yaml";
import { inTempFolder, main, PROJECT, say } from "../lib/process.ts";
import { command, group, PROJECT_FILE } from "../lib/samples.ts";
import { environmentOf, layOut, type Tree } from "../lib/tree.ts";
import { timeAll } from "./measure.ts";

const CASES = 100;
const GUARD = ".claude/hooks/guard.sh";

const GUARD_SCRIPT = `#!/bin/sh
case $(jq -r .tool_input.command) in
  *"rm -rf"*) echo "No deletes here" >&2; exit 2 ;;
esac
`;

/** Starts the guard on each input in turn, with no shell of its own, and prints each exit code. */
const LOOP = `for input in inputs/*; do ./${GUARD} <"$input"; printf %s $?; done`;

function suiteSetup(): Tree {
  const cases = Array.from({ length: CASES }, (_, index) => ({
    name: `case ${index}`,
    event: "PreToolUse",
    match: "Bash",
    input: { tool_input: { command: `${index % 2 ? "rm -rf" : "ls"} build-${index}` } },
    expect: index % 2 ? { verdict: "block", toModel: "No deletes" } : { verdict: "pass" },
  }));
  const guard = group("Bash", command(`"$CLAUDE_PROJECT_DIR"/${GUARD}`));
  return {
    files: {
      [PROJECT_FILE]: { hooks: { PreToolUse: [guard] } },
      [`project/${GUARD}`]: GUARD_SCRIPT,
      "project/.claude/hooks.test.yaml": dump({ cases }),
      ...Object.fromEntries(cases.map(({ input }, index) => [`project/inputs/${index}`, input])),
    },
    executable: [`project/${GUARD}`],
  };
}

export interface SuiteTimes {
  suiteMs: number;
  loopMs: number;
}

export function measureSuite(root: string, hookwarden: string, rounds: number): SuiteTimes {
  const tree = suiteSetup();
  layOut(tree, root);
  const passed = new RegExp(`^${CASES} passed, 0 failed$`, "m");
  const codes = new RegExp(`^[02]{${CASES}}(?<=2.*)$`);
  const times = timeAll(
    [
      { name: "suite", program: hookwarden, args: ["test", "--trust"], expect: passed },
      { name: "loop", program: "/bin/sh", args: ["-c", LOOP], expect: codes },
    ],
    rounds,
    { cwd: `${root}/project`, env: environmentOf(tree, root) },
  );
  rmSync(root, { recursive: true });
  return { suiteMs: times.get("suite") ?? NaN, loopMs: times.get("loop") ?? NaN };
}

// Usage, to time this alone: deno run -A scripts/bench/suite.ts [PROGRAM]
if (import.meta.main) {
  await main(async () => {
    const program = Deno.realPathSync(Deno.args[0] ?? `${PROJECT}/dist/hookwarden`);
    const { suiteMs, loopMs } = await inTempFolder((folder) =>
      Promise.resolve(measureSuite(`${folder}/suite`, program, 5))
    );
    const ratio = (suiteMs / loopMs).toFixed(2);
    say(`test: ${suiteMs.toFixed(0)} ms, the guard alone: ${loopMs.toFixed(0)} ms, ${ratio}x`);
  });
}
