/** Runs the client on one laid-out case. `record.ts` starts this inside fresh namespaces. */

import { capture, main, mustRun } from "../lib/process.ts";
import { environmentOf, rooted } from "../lib/tree.ts";
import { promptOf, readCase, scriptOf } from "./case.ts";
import { REQUESTS, witnessFlags } from "./witness.ts";
import { serveScript } from "./stand_in.ts";
import { captureInWine, isWindowsClient, onWineDrive } from "./windows.ts";

const CLIENT = "/mnt/claude";
const KEPT_FROM_ETC = ["passwd", "group", "hosts", "nsswitch.conf", "ld.so.cache", "alternatives"];
const USUAL_TOOLS = "Bash,Read,Write,Edit,Skill,Task,Agent";
const TIME_LIMIT_MS = 60_000;
const WINE_SLOWDOWN = 3;

/** The mounts below would wreck a real machine, so the namespaces are checked, not assumed. */
function assertIsolated(): void {
  if (Deno.pid !== 1 || Deno.networkInterfaces().some(({ name }) => name !== "lo")) {
    throw new Error("Refusing to run outside fresh namespaces; use `deno task record`");
  }
}

/** Leaves the client a `/tmp` that holds only the case, and an `/etc` with the case's policy. */
async function isolate(root: string, client: string): Promise<void> {
  const mount = (...args: string[]) => mustRun("mount", args);
  await mustRun("ip", ["link", "set", "lo", "up"]);
  await mount("-t", "tmpfs", "tmpfs", "/mnt");
  await Deno.mkdir("/mnt/case");
  await Deno.writeTextFile(CLIENT, "");
  await mount("--bind", root, "/mnt/case");
  await mount("--bind", client, CLIENT);
  // No program starts from a folder that is gone, and a checkout may be under /tmp.
  Deno.chdir("/");
  await mount("-t", "tmpfs", "tmpfs", "/tmp");
  await Deno.mkdir(root, { recursive: true });
  await mount("--bind", "/mnt/case", root);
  await Deno.mkdir("/mnt/etc/claude-code", { recursive: true });
  for (const name of KEPT_FROM_ETC) {
    await capture("cp", { args: ["-a", `/etc/${name}`, "/mnt/etc"] });
  }
  await mount("--bind", `${root}/managed`, "/mnt/etc/claude-code");
  await mount("--rbind", "/mnt/etc", "/etc");
}

await main(async () => {
  const [path = "", root = "", client = ""] = Deno.args;
  assertIsolated();
  const isWindows = isWindowsClient(client);
  const recorded = isWindows ? onWineDrive(readCase(path)) : readCase(path);
  await isolate(root, client);
  const api = serveScript(
    JSON.parse(rooted(JSON.stringify(scriptOf(recorded)), root)),
    `${root}/${REQUESTS}`,
  );
  const options: Deno.CommandOptions = {
    args: [
      ...[
        "-p",
        promptOf(recorded),
        "--allowedTools",
        recorded.allowedTools ?? USUAL_TOOLS,
        "--verbose",
      ],
      ...["--output-format", "stream-json", "--include-hook-events"],
      ...["--debug-file", `${root}/debug.log`],
      ...witnessFlags(recorded, root),
      ...(recorded.args ?? []).map((arg) => rooted(arg, root)),
    ],
    cwd: `${root}/${recorded.cwd ?? "project"}`,
    clearEnv: true,
    env: {
      ...environmentOf(recorded, root),
      ANTHROPIC_BASE_URL: `http://127.0.0.1:${api.addr.port}`,
      ANTHROPIC_API_KEY: "not-a-key",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    },
    stdin: "null",
    signal: AbortSignal.timeout(TIME_LIMIT_MS * (isWindows ? WINE_SLOWDOWN : 1)),
  };
  const { stdout, stderr } =
    await (isWindows ? captureInWine(client, root, options) : capture(CLIENT, options));
  await Deno.writeTextFile(`${root}/client.out`, stdout + stderr);
  Deno.exit(0);
});
