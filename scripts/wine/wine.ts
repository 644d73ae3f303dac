import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { mustRun, PROJECT } from "../lib/process.ts";

/** Holds a Wine prefix of our own, the fetched programs and Windows Deno's cache. */
export const WINE_DIR: string = resolve(
  Deno.env.get("HOOKWARDEN_WINE_DIR") || `${PROJECT}/dist/wine`,
);
export const PREFIX = `${WINE_DIR}/prefix`;
export const DENO_CACHE = `${WINE_DIR}/cache`;

/** Wine would offer to download the first, and the second writes desktop menus. */
const SWITCHED_OFF = "mshtml,winemenubuilder.exe=";

/** Wine shows `/` as drive Z:. */
export function inWine(path: string): string {
  return `Z:${path}`;
}

/** Options for starting `wine`. Nothing in its environment leads to the real home. */
export function wineOptions(more: Record<string, string> = {}): Deno.CommandOptions {
  const passedOn = ["PATH", "NO_COLOR", "NPM_CONFIG_REGISTRY"];
  return {
    clearEnv: true,
    stdin: "null",
    env: {
      ...Object.fromEntries(
        Object.entries(Deno.env.toObject()).filter(([name]) => passedOn.includes(name)),
      ),
      HOME: WINE_DIR,
      LANG: "C.UTF-8",
      WINEPREFIX: PREFIX,
      WINEDEBUG: "-all",
      WINEDLLOVERRIDES: SWITCHED_OFF,
      DENO_DIR: inWine(DENO_CACHE),
      DENO_NO_UPDATE_CHECK: "1",
      ...more,
    },
  };
}

export async function makePrefix(): Promise<void> {
  if (existsSync(`${PREFIX}/system.reg`)) return;
  await Deno.mkdir(WINE_DIR, { recursive: true });
  // It would offer to download Mono too. Later, PowerShell cannot load without `mscoree`.
  const options = wineOptions({ WINEDLLOVERRIDES: `mscoree,${SWITCHED_OFF}` });
  await mustRun("wine", ["wineboot", "--init"], options);
}
