import { resolve } from "node:path";
import { parseArgs } from "node:util";

/** Reads the command line of a differential task, and makes its folder. */
export function seededRun(task: string, usualCount: number) {
  const { values: { seed = "1", count = String(usualCount) }, positionals: [given] } = parseArgs({
    args: Deno.args,
    options: { seed: { type: "string" }, count: { type: "string" } },
    allowPositionals: true,
  });
  if (!given || !/^\d+ [1-9]\d*$/.test(`${seed} ${count}`)) {
    throw new Error(`Usage: deno task ${task} [--seed N] [--count N] FOLDER`);
  }
  Deno.mkdirSync(given, { recursive: true });
  return { seed: Number(seed), count: Number(count), folder: resolve(given) };
}
