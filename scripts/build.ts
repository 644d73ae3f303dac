import { BINARY, buildForHost } from "./lib/compile.ts";
import { main, say } from "./lib/process.ts";

await main(async () => {
  await buildForHost();
  say(`Wrote ${BINARY}`);
});
