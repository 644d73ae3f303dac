/** The Windows programs that run under Wine: each from its variable, or else fetched once. */

import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { CLIENT_VERSION } from "../../src/client/events.ts";
import { inTempFolder, mustRun, say } from "../lib/process.ts";
import { WINE_DIR } from "./wine.ts";

async function provided(
  variable: string,
  name: string,
  file: string,
  fetchInto: (folder: string) => Promise<unknown>,
): Promise<string> {
  const given = Deno.env.get(variable);
  if (given && !existsSync(given)) throw new Error(`${variable} names no file: ${given}`);
  if (given) return resolve(given);
  const folder = `${WINE_DIR}/${name.replace(/\W+/g, "-").replace(/^-/, "")}`;
  if (!existsSync(folder)) {
    say(`Fetching ${name}, since ${variable} is not set`);
    const partial = `${folder}.partial`;
    await Deno.mkdir(WINE_DIR, { recursive: true });
    if (existsSync(partial)) await Deno.remove(partial, { recursive: true });
    await fetchInto(partial);
    await Deno.rename(partial, folder);
  }
  return `${folder}/${file}`;
}

function fromNpm(variable: string, name: string, file: string): Promise<string> {
  return provided(variable, name, `package/${file}`, (folder) =>
    inTempFolder(async (cwd) => {
      const archive = (await mustRun("npm", ["pack", "--silent", name], { cwd })).trim();
      await Deno.mkdir(folder);
      await mustRun("tar", ["-xzf", archive, "-C", folder], { cwd });
    }));
}

function fromConda(name: string, folder: string): Promise<string> {
  const create = ["create", "-y", "-q", "--platform", "win-64", "-c", "conda-forge", name];
  return mustRun("micromamba", [...create, "-p", folder]);
}

/** Under Wine every Bash starts by printing a warning, which would pass for the hook's stderr. */
function emptyTheWarning(runtime: string): void {
  const bytes = readFileSync(runtime);
  bytes[bytes.indexOf("Cygwin WARNING:\n  Couldn't compute FAST_CWD")] = 0;
  // The file is a hard link into micromamba's cache.
  Deno.removeSync(runtime);
  Deno.writeFileSync(runtime, bytes, { mode: 0o755 });
}

export function windowsDeno(): Promise<string> {
  return fromNpm("WINDOWS_DENO", `@deno/win32-x64@${Deno.version.deno}`, "deno.exe");
}

export function windowsClient(): Promise<string> {
  const name = `@anthropic-ai/claude-code-win32-x64@${CLIENT_VERSION}`;
  return fromNpm("WINDOWS_CLAUDE", name, "claude.exe");
}

/** MSYS2's Bash, of which Git Bash is a build. */
export function windowsBash(): Promise<string> {
  return provided("WINDOWS_BASH", "bash", "Library/usr/bin/bash.exe", async (folder) => {
    await fromConda("m2-bash", folder);
    emptyTheWarning(`${folder}/Library/usr/bin/msys-2.0.dll`);
  });
}

export function windowsPowerShell(): Promise<string> {
  const fetchInto = (folder: string) => fromConda("powershell", folder);
  return provided("WINDOWS_PWSH", "powershell", "powershell/pwsh.exe", fetchInto);
}
