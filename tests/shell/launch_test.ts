import assert from "node:assert/strict";
import { launchOf } from "../../src/shell/launch.ts";

const launch = (text) => launchOf(text.split(" ").map((word) => ({ text: word, value: word })));

/** Each command's program, and its script. */
const STARTS = {
  "nice bash a.sh": ["bash", "a.sh"],
  "timeout -k 1 5 nice -n 5 bash -eo pipefail a.sh": ["bash", "a.sh"],
  "/usr/bin/env A=1 stdbuf -oL python3 -W ignore a": ["python3", "a"],
  "flock -w 5 /tmp/lock sudo -u pat -- ./a.sh x": ["./a.sh", undefined],
  "command -v bash": ["command", undefined],
  "uv --quiet run --with x python a.py": ["uv", "a.py"],
  "uv run --directory x a.py": ["uv", undefined],
  "uv sync a.py": ["uv", undefined],
  "npx -y tsx@4 a.ts": ["npx", "a.ts"],
  "pnpm exec prettier a.ts": ["pnpm", undefined],
  "xargs -I {} sh {}": ["xargs", undefined],
  "bun --cwd x run a.ts": ["bun", undefined],
  "python3 -m a.py": ["python3", undefined],
};

for (const [text, expected] of Object.entries(STARTS)) {
  Deno.test(`launchOf() reads ${text}`, () => {
    const { program, script } = launch(text);
    assert.deepEqual([program.text, script?.text], expected);
  });
}

Deno.test("launchOf() is unsure after an option that is unknown or moves the program", () => {
  const isSure = (text) => launch(text).wrappers.every((one) => one.isSure);
  assert.deepEqual(
    ["nice -5 a", "env -S a", "env -C x a", "sudo --login a", "wsl a"].map(isSure),
    [true, false, false, false, false],
  );
});
