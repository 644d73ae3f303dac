/**
 * Runs the real client and `audit` on generated repositories. Whenever the client runs anything,
 * `audit` must exit 1.
 *
 *     CLAUDE_BIN=… deno task differential [--seed N] [--count N] FOLDER
 *
 * Each recording is saved in FOLDER as a case, and a later run with the same seed reuses it. Move a
 * miss to tests/misses. Needs a build, and what `record` needs.
 */

import { resolve } from "node:path";
import * as fc from "fast-check";
import { JSON_SPELLINGS } from "./differential/json_spellings.ts";
import { seededRun } from "./differential/options.ts";
import { PAGE_SPELLINGS } from "./differential/page_spellings.ts";
import { recordingOf } from "./differential/recording.ts";
import { caseOf, PLACEMENTS } from "./differential/repository.ts";
import { capture, inTempFolder, main, PROJECT, say } from "./lib/process.ts";
import { environmentOf, layOut } from "./lib/tree.ts";
import { type Case, readCase } from "./recorder/case.ts";

/** Every spelling once as it is, so that no placement hides it; then random pairs of the two. */
async function generate(seed: number, count: number): Promise<Case[]> {
  const spellings = Object.entries({ ...PAGE_SPELLINGS, ...JSON_SPELLINGS });
  const pairs = fc.tuple(
    fc.constantFrom(...spellings),
    fc.constantFrom(...Object.entries(PLACEMENTS)),
  );
  return [
    ...spellings.map(([about, spelling]) => caseOf(about, spelling)),
    ...(await fc.sample(fc.noBias(pairs), { seed, numRuns: count }))
      .map(([[about, spelling], [where, place]]) => caseOf(`${about}, ${where}`, place(spelling))),
  ].slice(0, count);
}

function auditCode(generated: Case): Promise<number> {
  return inTempFolder(async (root) => {
    layOut(generated, root);
    const binary = resolve(Deno.env.get("HOOKWARDEN_BINARY") ?? `${PROJECT}/dist/hookwarden`);
    const env = environmentOf(generated, root);
    const cwd = `${root}/project`;
    return (await capture(binary, { args: ["audit"], cwd, clearEnv: true, env })).code;
  });
}

await main(async () => {
  const { seed, count, folder } = seededRun("differential", 300);
  const cases = await generate(seed, count);
  let [ran, missed] = [0, 0];
  for (const generated of cases) {
    const path = await recordingOf(generated, folder);
    if (!readCase(path).fired?.length) continue;
    ran++;
    if (await auditCode(generated) === 1) continue;
    missed++;
    say(`${path}: missed ${generated.about}`);
  }
  say(`${cases.length} generated, the client ran something in ${ran}, audit missed ${missed}`);
  if (missed > 0) Deno.exit(1);
});
