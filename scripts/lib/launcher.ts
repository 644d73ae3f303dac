/** The nearest thing to a release where its runtime cannot be compiled in: `deno run`. */

import { rmSync } from "node:fs";
import { bundle } from "./bundle.ts";
import { releaseFlags } from "./compile.ts";
import { PROJECT } from "./process.ts";

export const LAUNCHER = `${PROJECT}/dist/bundle/hookwarden`;

/**
 * `deno run` would read every lazy chunk at the start, which a compiled program does not. The flag
 * must never reach `deno compile`, which would then leave those chunks out.
 */
export const RUN_ARGS: readonly string[] = [
  "run",
  "--unstable-lazy-dynamic-imports",
  ...releaseFlags(),
];

const quoted = (word: string) => `'${word.replaceAll("'", `'\\''`)}'`;

/** Writes `folder/hookwarden`, a shell script that runs `folder/main.js` as a release would. */
export async function writeLauncher(folder: string): Promise<string> {
  const [launcher, deno, main] = [`${folder}/hookwarden`, `${folder}/deno`, `${folder}/main.js`];
  // Tests also run it as another user, who may not reach the Deno that runs this.
  await Deno.copyFile(Deno.execPath(), deno);
  const env = { DENO_DIR: `${folder}/cache`, DENO_NO_UPDATE_CHECK: "1" };
  // A compiled program is its own executable, and has none of these variables to hand to a hook.
  const prelude = [
    `Deno.execPath = () => ${JSON.stringify(launcher)};`,
    ...Object.keys(env).map((name) => `Deno.env.delete("${name}");`),
  ];
  await Deno.writeTextFile(main, prelude.join("") + await Deno.readTextFile(main));
  const words = [
    ...Object.entries(env).map(([name, value]) => `${name}=${quoted(value)}`),
    "exec",
    ...[deno, ...RUN_ARGS, main].map(quoted),
  ];
  await Deno.writeTextFile(launcher, `#!/bin/sh\n${words.join(" ")} "$@"\n`, { mode: 0o755 });
  return launcher;
}

/** Writes `dist/bundle/`, whose launcher can stand wherever the binary does. */
export async function buildLauncher(): Promise<void> {
  const folder = `${PROJECT}/dist/bundle`;
  rmSync(folder, { recursive: true, force: true });
  await Deno.mkdir(folder, { recursive: true });
  await bundle(folder);
  await writeLauncher(folder);
}
