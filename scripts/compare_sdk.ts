/**
 * Lists where our tables of events, tools and settings differ from the declarations in a version of
 * the Claude Agent SDK, by default the latest. Exits 1 if they fall short of it. Needs npm and tar.
 *
 *     deno task compare-sdk [VERSION]
 */

import { inTempFolder, main, mustRun, say } from "./lib/process.ts";
import { readDeclarations } from "./sdk/declarations.ts";
import { differencesFrom } from "./sdk/differences.ts";

const PACKAGE = "@anthropic-ai/claude-agent-sdk";

await main(async () => {
  const [wanted = "latest"] = Deno.args;
  const { version, declared } = await inTempFolder(async (cwd) => {
    const packed = await mustRun("npm", [
      "pack",
      "--json",
      "--ignore-scripts",
      `${PACKAGE}@${wanted}`,
    ], { cwd });
    const [{ filename, version }] = JSON.parse(packed);
    await mustRun("tar", ["xzf", filename], { cwd });
    return { version, declared: await readDeclarations(`${cwd}/package`) };
  });
  const { faults, undeclared } = differencesFrom(declared);
  say(`Tools and settings that only we know, as internal or retired: ${undeclared.join(" ")}\n`);
  for (const fault of faults) say(fault);
  say(`Differences from ${PACKAGE} ${version} that need a change: ${faults.length}`);
  if (faults.length > 0) Deno.exit(1);
});
