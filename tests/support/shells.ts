/** The shells of this machine, for the tests in which a hook really runs. */

import { existsSync } from "node:fs";
import { denoHost } from "../../src/host/deno_host.ts";
import { findOnPath } from "../../src/shell/programs.ts";
import { isPosix, test } from "./sandbox.ts";

/** The shell of a hook that names none, in a sandbox that has `WITH_SHELL`. */
export const SHELL = isPosix
  ? "/bin/sh"
  : Deno.env.get("WINDOWS_BASH") ?? "C:/Program Files/Git/bin/bash.exe";

export const PWSH = findOnPath(denoHost, Deno.env.get("PATH") ?? "", "pwsh");

/** A sandbox's `env`, which gives Windows a Git Bash that works. */
export const WITH_SHELL = isPosix ? {} : { CLAUDE_CODE_GIT_BASH_PATH: SHELL };

/** What PowerShell needs in a cleared environment. */
export const FOR_PWSH = {
  PATH: Deno.env.get("PATH"),
  PATHEXT: ".COM;.EXE;.BAT;.CMD",
  DOTNET_ROOT: Deno.env.get("DOTNET_ROOT") ?? "",
  POWERSHELL_TELEMETRY_OPTOUT: "1",
};

/** For a test whose hooks use only what is built into a shell, since Bash cannot fork under Wine. */
export function shellTest(name, fn, canRun = true) {
  test(name, fn, existsSync(SHELL) && canRun);
}
