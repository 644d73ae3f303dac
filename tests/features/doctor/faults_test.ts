import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { PROJECT } from "../../../scripts/lib/process.ts";
import { posixTest, sandbox } from "../../support/sandbox.ts";

/** The samples name real interpreters, and some have faults that only dash has. */
const canRun = Deno.build.os === "linux" && Deno.realPathSync("/bin/sh").endsWith("/dash") &&
  ["node", "python3", "jq"].every((name) => readdirSync("/usr/bin").includes(name));

for (const name of readdirSync(`${PROJECT}/tests/faults`)) {
  const { about, finds, ...tree } = JSON.parse(
    Deno.readTextFileSync(`${PROJECT}/tests/faults/${name}`),
  );
  posixTest(`doctor finds [${finds}] in ${name}: ${about}`, () => {
    using box = sandbox(tree);
    const { findings } = box.json(["doctor", "--skip", "hooks-installed"]);
    assert.deepEqual(
      findings.filter(({ severity }) => severity !== "note").map(({ check }) => check),
      finds,
    );
  }, canRun);
}
