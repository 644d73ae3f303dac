/**
 * Runs the tests on Windows Deno, under Wine. docs/windows.md has the variables.
 *
 *     deno task test-wine [FILE… and options of `deno test`]
 */

import { main, mustRun, PROJECT } from "./lib/process.ts";
import { windowsDeno } from "./wine/programs.ts";
import { DENO_CACHE, makePrefix, wineOptions } from "./wine/wine.ts";

await main(async () => {
  const deno = await windowsDeno();
  await makePrefix();
  const env = { DENO_DIR: DENO_CACHE };
  await mustRun(Deno.execPath(), ["install", "--frozen", "--quiet"], { cwd: PROJECT, env });
  // Windows Deno cannot write to a Unix terminal or file through Wine, but it can to a pipe.
  const tests = new Deno.Command("wine", {
    ...wineOptions(),
    args: [deno, "test", "-A", "--no-check", "--cached-only", ...Deno.args],
    cwd: PROJECT,
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  await Promise.all([
    tests.stdout.pipeTo(Deno.stdout.writable, { preventClose: true }),
    tests.stderr.pipeTo(Deno.stderr.writable, { preventClose: true }),
  ]);
  Deno.exit((await tests.status).code);
});
