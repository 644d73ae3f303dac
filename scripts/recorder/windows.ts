/** The recorder's way to the Windows client, which it runs under Wine. */

import { dirname } from "node:path";
import { denoHost } from "../../src/host/deno_host.ts";
import { headerOf } from "../../src/shell/header.ts";
import { capture, type Finished, mustRun, PROJECT } from "../lib/process.ts";
import { rooted } from "../lib/tree.ts";
import { windowsBash, windowsClient, windowsDeno, windowsPowerShell } from "../wine/programs.ts";
import { inWine, makePrefix, PREFIX, wineOptions } from "../wine/wine.ts";
import type { Case } from "./case.ts";

/** The cases' hook, for PowerShell. Each run has a file of its own, since it cannot share one. */
const MARK = `$payload = [Console]::In.ReadToEnd() | ConvertFrom-Json
$name = ($payload.hook_event_name, $payload.tool_name) -ne $null -join ":"
[IO.File]::WriteAllText("@ROOT@/marks/$(New-Guid)", "$name $($args[0])\`n")
`;

/** The name would not tell: npm installs the client as `claude.exe` on every system. */
export function isWindowsClient(client: string): boolean {
  const header = headerOf(denoHost, client, Deno.statSync(client).size);
  return header.kind === "binary" && header.builds[0]?.platform === "windows";
}

/** Fetches what the client needs while there is still a network, and gives its path. */
export async function prepareWindowsClient(): Promise<string> {
  await windowsDeno();
  await windowsBash();
  await windowsPowerShell();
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
  const folders = [`${root}/bin`, dirname(await windowsPowerShell())];
  await Deno.mkdir(`${root}/marks`);
  await Deno.writeTextFile(`${root}/bin/mark.ps1`, rooted(MARK, inWine(root)));
  const start = {
    ...options,
    program: native(client),
    cwd: native(String(cwd)),
    env: {
      CLAUDE_CODE_GIT_BASH_PATH: native(await windowsBash()),
      USERPROFILE: native(`${root}/home`),
      SYSTEMROOT: "C:\\windows",
      PATHEXT: ".COM;.EXE;.BAT;.CMD",
      POWERSHELL_TELEMETRY_OPTOUT: "1",
      TEMP: native("/tmp"),
      ...env,
      PATH: [...folders.map(native), "C:\\windows\\system32"].join(";"),
    },
  };
  await Deno.writeTextFile(`${root}/start.json`, JSON.stringify(start));
  const paths = [`${PROJECT}/scripts/wine/start.ts`, `${root}/start.json`].map(inWine);
  const args = [await windowsDeno(), "run", "-A", "--no-config", ...paths];
  // A Bash that hangs in a fork would hold the pipes for ever.
  signal?.addEventListener("abort", () => mustRun("wineserver", ["--kill"], wineOptions()));
  const finished = await capture("wine", { ...wineOptions(), args });
  if (signal?.aborted) throw new Error("The client did not finish under Wine");
  for (const { name } of Deno.readDirSync(`${root}/marks`)) {
    const line = Deno.readFileSync(`${root}/marks/${name}`);
    Deno.writeFileSync(`${root}/fired.log`, line, { append: true });
  }
  return finished;
}
