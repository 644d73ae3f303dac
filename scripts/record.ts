/**
 * Runs the real Claude Code client on cases, and records which hooks fired.
 *
 *     CLAUDE_BIN=… deno task record [--check] [--keep FOLDER] [CASE.json…]
 *
 * With no case named it takes all of tests/cases. `--check` compares and writes nothing. `--keep`
 * leaves one case's tree, output and debug log in a new folder. Needs Linux, root, unshare and ip.
 */

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { baseName } from "../src/host/paths.ts";
import { inTempFolder, main, mustRun, PROJECT, say } from "./lib/process.ts";
import { layOut, writeInto } from "./lib/tree.ts";
import { readCase, savedCases } from "./recorder/case.ts";

/** The hook that the cases use. It logs its event, its tool and its first argument. */
const MARK = `#!/bin/sh
payload=$(cat)
value() { printf %s "$payload" | grep -o "\\"$1\\":\\"[^\\"]*" | sed -n '1s/.*"//p'; }
tool=$(value tool_name)
echo "$(value hook_event_name)\${tool:+:$tool} $1" >> "@ROOT@/fired.log"
`;

const NAMESPACES = ["--net", "--mount", "--pid", "--fork", "--mount-proc"];

async function observe(path: string, root: string, client: string) {
  layOut(readCase(path), root);
  writeInto(root, "bin/mark", MARK);
  await Deno.chmod(`${root}/bin/mark`, 0o755);
  const inside = [Deno.execPath(), "run", "-A", `${PROJECT}/scripts/recorder/isolated.ts`];
  await mustRun("unshare", [...NAMESPACES, ...inside, path, root, client]);
  const output = await Deno.readTextFile(`${root}/client.out`);
  const version = /"claude_code_version":"([^"]+)"/.exec(output)?.[1];
  if (!version) throw new Error(`${path}: the client did not start: ${output.slice(-400)}`);
  const log = existsSync(`${root}/fired.log`) ? await Deno.readTextFile(`${root}/fired.log`) : "";
  return { fired: log.split("\n").filter(Boolean).sort(), client: version };
}

await main(async () => {
  const { values: { check, keep }, positionals } = parseArgs({
    args: Deno.args,
    options: { check: { type: "boolean" }, keep: { type: "string" } },
    allowPositionals: true,
  });
  const client = Deno.env.get("CLAUDE_BIN");
  if (!client) {
    throw new Error("Set CLAUDE_BIN to the client's executable; see docs/architecture.md");
  }
  const paths = positionals.length > 0 ? positionals.map((path) => resolve(path)) : savedCases();
  if (keep && (paths.length > 1 || existsSync(keep))) {
    throw new Error("--keep takes one case, and a folder that does not exist yet");
  }
  let differing = 0;
  for (const path of paths) {
    const run = (root: string) => observe(path, root, resolve(client));
    const seen = await (keep ? run(resolve(keep)) : inTempFolder(run));
    const saved = readCase(path);
    const isSame = JSON.stringify(saved.fired) === JSON.stringify(seen.fired);
    if (!isSame) differing++;
    say(`${baseName(path)}: ${isSame ? "same" : JSON.stringify(seen.fired)}`);
    if (!check) {
      await Deno.writeTextFile(path, `${JSON.stringify({ ...saved, ...seen }, null, 2)}\n`);
    }
  }
  say(`${paths.length - differing} of ${paths.length} cases are as they were saved`);
  if (check && differing > 0) Deno.exit(1);
});
