/** Builds the download for every platform with this Deno's own runtimes, or none at all. */

import { ARCHIVES, writeDownloads } from "./lib/archive.ts";
import { bundle } from "./lib/bundle.ts";
import { compile, RuntimeUnavailable } from "./lib/compile.ts";
import { inTempFolder, main, PROJECT, say } from "./lib/process.ts";

await main(() =>
  inTempFolder(async (stage) => {
    if (Deno.env.has("DENORT_BIN")) {
      throw new Error("Cannot build a release: DENORT_BIN would replace every platform's runtime");
    }
    await bundle(stage);
    const binaries = new Map<string, string>();
    for (const target of Object.keys(ARCHIVES)) {
      const binary = `${stage}/${target}${target.includes("windows") ? ".exe" : ""}`;
      await compile(stage, binary, target).catch((error) => {
        if (!(error instanceof RuntimeUnavailable)) throw error;
        throw new Error(
          `Cannot build a release: ${error.message}, and a release never uses the fallback one.\n` +
            "`deno task package` still archives a binary for this machine.",
        );
      });
      binaries.set(target, binary);
    }
    const folder = `${PROJECT}/dist/release`;
    for (const name of await writeDownloads(folder, binaries)) say(`Wrote ${folder}/${name}`);
  })
);
