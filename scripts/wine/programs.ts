/** The Windows programs that run under Wine: each from its variable, or else fetched once. */

import { existsSync } from "node:fs";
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

export function windowsDeno(): Promise<string> {
  return fromNpm("WINDOWS_DENO", `@deno/win32-x64@${Deno.version.deno}`, "deno.exe");
}

export function windowsClient(): Promise<string> {
  const name = `@anthropic-ai/claude-code-win32-x64@${CLIENT_VERSION}`;
  return fromNpm("WINDOWS_CLAUDE", name, "claude.exe");
}

/** MSYS2's Bash, of which Git Bash is a build. */
export function windowsBash(): Promise<string> {
  const create = ["create", "-y", "-q", "--platform", "win-64", "-c", "conda-forge", "m2-bash"];
  const fetchInto = (folder: string) => mustRun("micromamba", [...create, "-p", folder]);
  return provided("WINDOWS_BASH", "m2-bash", "Library/usr/bin/bash.exe", fetchInto);
}
