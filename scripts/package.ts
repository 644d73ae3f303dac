/** Archives the binary for this machine alone, by whichever route it can be built. */

import { writeDownloads } from "./lib/archive.ts";
import { BINARY, buildForHost } from "./lib/compile.ts";
import { main, PROJECT, say } from "./lib/process.ts";

await main(async () => {
  const folder = `${PROJECT}/dist/package`;
  await buildForHost();
  const [name] = await writeDownloads(folder, new Map([[Deno.build.target, BINARY]]));
  say(`Wrote ${folder}/${name}, SHA256SUMS and the install scripts`);
});
