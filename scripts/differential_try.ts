/**
 * Runs the real client and `try` on generated hooks. Where `try` claims to know the effect, it must
 * be the client's.
 *
 *     CLAUDE_BIN=… deno task differential-try [--seed N] [--count N] FOLDER
 *
 * Each recording is saved in FOLDER as a case, and a later run with the same seed reuses it. Cut a
 * difference down and move it to tests/effects. HOOKWARDEN_BINARY names a binary to ask in place of
 * the source. Needs what `record` needs.
 */

import { isDeepStrictEqual } from "node:util";
import { seededRun } from "./differential/options.ts";
import { recordingOf } from "./differential/recording.ts";
import { caseOf } from "./differential_try/generated_case.ts";
import { predict } from "./differential_try/prediction.ts";
import { sampleTraits } from "./differential_try/traits.ts";
import { main, say } from "./lib/process.ts";
import { readCase } from "./recorder/case.ts";

/** Most of a generated hook's time is sleep. */
const SIDE_BY_SIDE = 6;

async function compare(path: string) {
  const recorded = readCase(path);
  const { effect, unknown } = await predict(recorded);
  const isSame = isDeepStrictEqual(effect, recorded.effect);
  return {
    standing: unknown.length > 0 ? "unknown" : isSame ? "same" : "different",
    client: JSON.stringify(recorded.effect),
    said: JSON.stringify(unknown.length > 0 ? unknown : effect),
  };
}

await main(async () => {
  const { seed, count, folder } = seededRun("differential-try", 500);
  const waiting: string[] = [];
  for (const traits of await sampleTraits(seed, count)) {
    waiting.push(await recordingOf(caseOf(traits), folder));
  }
  const doubtful: string[] = [];
  await Promise.all(Array.from({ length: SIDE_BY_SIDE }, async () => {
    for (let path = waiting.shift(); path; path = waiting.shift()) {
      if ((await compare(path)).standing !== "same") doubtful.push(path);
    }
  }));
  let [different, unknown] = [0, 0];
  // Company can upset the order in which a case's hooks finish, so these are tried again alone.
  for (const path of doubtful) {
    const { standing, client, said } = await compare(path);
    if (standing === "same") continue;
    if (standing === "different") different++;
    else unknown++;
    say(`${path}: ${standing}\n  client: ${client}\n  try:    ${said}`);
  }
  say(`${count} generated, try was wrong on ${different} and did not know ${unknown}`);
  if (different > 0) Deno.exit(1);
});
