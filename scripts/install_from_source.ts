/** Builds the binary and puts it where the install scripts would. */

import { BINARY, buildForHost } from "./lib/compile.ts";
import { EXE, main, say } from "./lib/process.ts";

function binFolder(): string {
  const chosen = Deno.env.get("HOOKWARDEN_BIN_DIR");
  if (chosen) return chosen;
  const [variable, below] = EXE ? ["LOCALAPPDATA", "Programs/hookwarden"] : ["HOME", ".local/bin"];
  const base = Deno.env.get(variable);
  if (!base) throw new Error(`Set ${variable} or HOOKWARDEN_BIN_DIR`);
  return `${base}/${below}`;
}

await main(async () => {
  const folder = binFolder();
  const target = `${folder}/hookwarden${EXE}`;
  await buildForHost();
  await Deno.mkdir(folder, { recursive: true });
  // A session that starts meanwhile finds the old binary or the new one, never half of either.
  await Deno.copyFile(BINARY, `${target}.new`);
  await Deno.rename(`${target}.new`, target);
  say(`Installed ${target}\nTo register its hooks: "${target}" install`);
});
