import { buildLauncher, LAUNCHER } from "./lib/launcher.ts";
import { main, say } from "./lib/process.ts";

await main(async () => {
  await buildLauncher();
  say(`Wrote ${LAUNCHER}`);
});
