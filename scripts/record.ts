/**
 * Runs the real Claude Code client on cases, and records which hooks fired and what came of it.
 *
 *     CLAUDE_BIN=… deno task record [--check] [--windows] [--keep FOLDER] [CASE.json…]
 *
 * With no case named it takes all that are saved. `--check` compares and writes nothing. `--keep`
 * leaves one case's tree, output and debug log in a new folder. Needs Linux, root, unshare and ip.
 * `--windows` asks the Windows client under Wine, and saves its answer only where that differs.
 */

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { isDeepStrictEqual, parseArgs } from "node:util";
import { baseName } from "../src/host/paths.ts";
import { inTempFolder, main, say } from "./lib/process.ts";
import {
  type Case,
  CASES_DIR,
  EFFECTS_DIR,
  PAYLOADS_DIR,
  readCase,
  RULES_DIR,
  savedCases,
} from "./recorder/case.ts";
import { clientBinary, observe } from "./recorder/observe.ts";
import { prepareWindowsClient } from "./recorder/windows.ts";

function summaryOf({ fired, firedOnWindows, effect, held, payloads }: Partial<Case>): string {
  return JSON.stringify({ fired, firedOnWindows, effect, held, payloads });
}

await main(async () => {
  const { values: { check, keep, windows }, positionals } = parseArgs({
    args: Deno.args,
    options: { check: { type: "boolean" }, keep: { type: "string" }, windows: { type: "boolean" } },
    allowPositionals: true,
  });
  const client = windows ? await prepareWindowsClient() : clientBinary();
  const paths = positionals.length > 0
    ? positionals.map((path) => resolve(path))
    : [CASES_DIR, ...windows ? [] : [EFFECTS_DIR, RULES_DIR, PAYLOADS_DIR]].flatMap((folder) =>
      savedCases(folder)
    );
  if (keep && (paths.length > 1 || existsSync(keep))) {
    throw new Error("--keep takes one case, and a folder that does not exist yet");
  }
  let differing = 0;
  for (const path of paths) {
    const run = (root: string) => observe(path, root, client);
    const seen = await (keep ? run(resolve(keep)) : inTempFolder(run));
    const saved = readCase(path);
    const updated = windows
      ? {
        ...saved,
        firedOnWindows: isDeepStrictEqual(seen.fired, saved.fired) ? undefined : seen.fired,
      }
      : { ...saved, ...seen };
    const isSame = summaryOf(saved) === summaryOf(updated);
    if (!isSame) differing++;
    say(`${baseName(path)}: ${isSame ? "same" : summaryOf(seen)}`);
    if (!check) {
      await Deno.writeTextFile(path, `${JSON.stringify(updated, null, 2)}\n`);
    }
  }
  say(`${paths.length - differing} of ${paths.length} cases are as they were saved`);
  if (check && differing > 0) Deno.exit(1);
});
