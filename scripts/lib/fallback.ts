/** Compiles where the runtime that `deno compile` embeds cannot be downloaded. */

import { cpSync, existsSync, readdirSync } from "node:fs";
import { inTempFolder, mustRun, PROJECT } from "./process.ts";
import { writeInto } from "./tree.ts";

/** A Deno whose own executable can serve as the runtime of a compiled program. */
export const FALLBACK_VERSION = "1.41.0";

async function installedDeno(): Promise<string> {
  const home = `${PROJECT}/dist/deno-${FALLBACK_VERSION}`;
  if (!existsSync(`${home}/bin/deno`)) {
    const spec = `deno=${FALLBACK_VERSION}`;
    await mustRun("micromamba", ["create", "-y", "-q", "-p", home, "-c", "conda-forge", spec]);
  }
  return `${home}/bin/deno`;
}

/**
 * Makes `stage/main.js` import the bundle as a package from the cache `stage/npm`. At every start
 * this Deno checksums all of a program's own modules, but reads a package's files only on demand.
 */
function stageAsPackage(bundle: string, stage: string): void {
  const [name, version] = ["hookwarden", "0.0.0"];
  const cached = `npm/localhost/${name}`;
  cpSync(bundle, `${stage}/${cached}/${version}`, { recursive: true });
  // To resolve `exports` it would compile two regular expressions, a sixth of the hook's own time.
  writeInto(stage, `${cached}/${version}/package.json`, { type: "module", main: "main.js" });
  writeInto(stage, `${cached}/registry.json`, {
    name,
    "dist-tags": {},
    versions: { [version]: { version, dist: { tarball: "", shasum: "" } } },
  });
  writeInto(stage, "main.js", `import "npm:${name}@${version}";`);
}

/** Compiles `folder/main.js`, with the chunks beside it. */
export async function compileWithFallback(
  folder: string,
  flags: readonly string[],
  env: Readonly<Record<string, string>>,
): Promise<void> {
  const deno = await installedDeno();
  await inTempFolder(async (stage) => {
    // A lone file is loaded whole anyway, and a package would only slow it.
    const hasChunks = readdirSync(folder).length > 1;
    if (hasChunks) stageAsPackage(folder, stage);
    // Without a node_modules folder, the program would find its package by way of a real path in
    // the temporary folder, which another user could swap for a link as the program starts.
    const layout = hasChunks ? ["--cached-only", "--node-modules-dir"] : [];
    const args = ["compile", "--no-check", "--unstable-fs", ...layout, ...flags, "main.js"];
    await mustRun(deno, args, {
      cwd: hasChunks ? stage : folder,
      env: { ...env, DENORT_BIN: deno, DENO_DIR: stage, NPM_CONFIG_REGISTRY: "http://localhost/" },
    });
  });
}
