/** The recorder's way to the Windows client, which it runs under Wine. */

import { denoHost } from "../../src/host/deno_host.ts";
import { headerOf } from "../../src/shell/header.ts";
import { capture, type Finished, mustRun, PROJECT } from "../lib/process.ts";
import { windowsBash, windowsClient, windowsDeno } from "../wine/programs.ts";
import { inWine, makePrefix, PREFIX, wineOptions } from "../wine/wine.ts";
import type { Case } from "./case.ts";

/** The name would not tell: npm installs the client as `claude.exe` on every system. */
export function isWindowsClient(client: string): boolean {
  const header = headerOf(denoHost, client, Deno.statSync(client).size);
  return header.kind === "binary" && header.builds[0]?.platform === "windows";
}

/** Fetches what the client needs while there is still a network, and gives its path. */
export async function prepareWindowsClient(): Promise<string> {
  await windowsDeno();
  await windowsBash();
  await makePrefix();
  return windowsClient();
}

/** The case with its root as Windows spells it. Linux makes its links and repositories. */
export function onWineDrive(recorded: Case): Case {
  const { symlinks, git } = recorded;
  const text = JSON.stringify(recorded).replaceAll("@ROOT@", inWine("@ROOT@"));
  return { ...JSON.parse(text), symlinks, git };
}

/** Runs the client on the case in `root`. Call it in namespaces, since it mounts the case's policy. */
export async function captureInWine(
  client: string,
  root: string,
  { cwd, env, signal, ...options }: Deno.CommandOptions,
): Promise<Finished> {
  const managed = `${PREFIX}/drive_c/Program Files/ClaudeCode`;
  await Deno.mkdir(managed, { recursive: true });
  await mustRun("mount", ["--bind", `${root}/managed`, managed]);
  const native = (path: string) => inWine(path).replaceAll("/", "\\");
  const start = {
    ...options,
    program: native(client),
    cwd: native(String(cwd)),
    env: {
      CLAUDE_CODE_GIT_BASH_PATH: native(await windowsBash()),
      USERPROFILE: native(`${root}/home`),
      SYSTEMROOT: "C:\\windows",
      TEMP: native("/tmp"),
      ...env,
      PATH: `${native(`${root}/bin`)};C:\\windows\\system32`,
    },
  };
  await Deno.writeTextFile(`${root}/start.json`, JSON.stringify(start));
  const paths = [`${PROJECT}/scripts/wine/start.ts`, `${root}/start.json`].map(inWine);
  const args = [await windowsDeno(), "run", "-A", "--no-config", ...paths];
  // A Bash that hangs in a fork would hold the pipes for ever.
  signal?.addEventListener("abort", () => mustRun("wineserver", ["--kill"], wineOptions()));
  const finished = await capture("wine", { ...wineOptions(), args });
  if (signal?.aborted) throw new Error("The client did not finish under Wine");
  return finished;
}
