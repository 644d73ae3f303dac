import { denoHost, withEnvironment } from "../../src/host/deno_host.ts";
import { Machine } from "../../src/inventory/machine.ts";
import { perform } from "../../src/change/operation.ts";
import { WINDOWS_PROGRAM } from "./git_bash.ts";
import { systemError, unsynced } from "./hosts.ts";
import { sandbox } from "./sandbox.ts";

export const GIT_BASH = { "Program Files/Git/bin/bash.exe": WINDOWS_PROGRAM };

/** A Windows machine on any system: a sandbox that is its drive C:. Bind it with `using`. */
export function windowsMachine(files, { env, cwd = "C:/project", git } = {}) {
  const box = sandbox({ files, git, cwd: cwd.slice("C:/".length) });
  const onDisk = (path) => {
    // Git writes the real path into a worktree.
    if (path.startsWith(box.root)) return path;
    if (!/^c:\//i.test(path)) throw systemError("ENOENT");
    return box.root + path.slice(2);
  };
  const real = unsynced().files;
  const mapped = Object.entries(real).map(([name, call]) => [
    name,
    (path, ...rest) => call(onDisk(path), ...name === "rename" ? rest.map(onDisk) : rest),
  ]);
  const realPath = (path) => `C:${real.realPath(onDisk(path)).slice(box.root.length) || "/"}`;
  const host = withEnvironment({
    ...denoHost,
    platform: "windows",
    arch: "x86_64",
    cwd: () => cwd,
    files: { ...Object.fromEntries(mapped), realPath },
  }, { USERPROFILE: "C:\\home", HOOKWARDEN_MANAGED_DIR: "C:\\managed", PATH: "C:\\bin", ...env });
  const machine = (flags) => Machine.open(host, undefined, flags);
  const ask = async (operation, request = {}) =>
    perform(await machine(request.flags), operation, request);
  return { ...box, machine, ask };
}
