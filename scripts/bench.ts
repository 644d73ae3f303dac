/** Times the compiled binary beside an empty program and cclint. Usage: deno task bench [ROUNDS] */

import { existsSync } from "node:fs";
import { BINARY, buildForHost, compileForHost } from "./lib/compile.ts";
import { capture, EXE, inTempFolder, main, mustRun, PROJECT, say } from "./lib/process.ts";
import { reportOf } from "./bench/report.ts";
import { SIZES } from "./bench/setups.ts";
import { measureSetup } from "./bench/trials.ts";

const PEER = "@carlrannaberg/cclint@0.2.10";
const TOOLS = `${PROJECT}/dist/bench`;
const EMPTY = `${TOOLS}/empty${EXE}`;
const CCLINT = `${TOOLS}/node_modules/.bin/cclint`;
const OFFLINE = ["--map-root-user", "--net"];
const MEASURE = "--measure";

async function prepare(): Promise<void> {
  await buildForHost();
  await Deno.mkdir(TOOLS, { recursive: true });
  await inTempFolder(async (folder) => {
    await Deno.writeTextFile(`${folder}/main.js`, "");
    await compileForHost(folder, EMPTY);
  });
  if (!existsSync(CCLINT)) {
    await mustRun("npm", ["install", "--ignore-scripts", "--prefix", TOOLS, PEER]);
  }
}

async function measure(rounds: number): Promise<void> {
  const programs = {
    empty: EMPTY,
    cclint: CCLINT,
    node: (await mustRun("node", ["-p", "process.execPath"])).trim(),
  };
  const run = await inTempFolder(async (folder) => ({
    typical: await measureSetup(SIZES.typical, `${folder}/typical`, programs, rounds),
    heavy: await measureSetup(SIZES.heavy, `${folder}/heavy`, programs, rounds),
    tenfold: await measureSetup(
      SIZES.tenfold,
      `${folder}/tenfold`,
      programs,
      Math.ceil(rounds / 6),
    ),
  }));
  const version = await mustRun(BINARY, ["--version"], { clearEnv: true });
  say(`${version.trim()}, ${navigator.hardwareConcurrency} cores, medians of ${rounds} rounds\n`);
  say(reportOf(run));
}

await main(async () => {
  const [rounds = "41"] = Deno.args.filter((arg) => arg !== MEASURE);
  if (Deno.args.includes(MEASURE)) return measure(Number(rounds));
  await prepare();
  const probe = await capture("unshare", { args: [...OFFLINE, "true"] }).catch(() => undefined);
  if (probe?.code !== 0) {
    say("No network namespace can be made here, so cclint is not cut off from the network.");
    return measure(Number(rounds));
  }
  const again = [Deno.execPath(), "run", "-A", `${PROJECT}/scripts/bench.ts`, MEASURE, rounds];
  say((await mustRun("unshare", [...OFFLINE, ...again])).trimEnd());
});
