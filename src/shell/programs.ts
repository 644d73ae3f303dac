import { once } from "../host/cached.ts";
import { statOf } from "../host/files.ts";
import type { Host } from "../host/host.ts";
import { child, isAbsolute, splitPathList, withSlashes } from "../host/paths.ts";
import { isOnNoexecMount, mayExecute } from "./access.ts";

/** Git Bash finds a batch file only by its full name. */
function shellEndings({ platform }: Host): string[] {
  return platform === "windows" ? ["", ".exe"] : [""];
}

/** The file that starting `path` would run, which on Windows may have an ending added. */
export function programFile(
  host: Host,
  path: string,
  endings = shellEndings(host),
): string | undefined {
  return endings.map((ending) => path + ending).find((file) => statOf(host, file)?.isFile);
}

/**
 * Finds a bare name as the shell does. Entries that depend on the working folder do not count, and
 * a file on a `noexec` mount only when there is no other.
 */
export function findOnPath(
  host: Host,
  searchPath: string,
  name: string,
  endings = shellEndings(host),
): string | undefined {
  return once(host, `on path ${endings} ${name}\0${searchPath}`, () => {
    let passedOver: string | undefined;
    for (const folder of splitPathList(host.platform, searchPath)) {
      if (!isAbsolute(host.platform, folder)) continue;
      const file = programFile(host, child(withSlashes(host.platform, folder), name), endings);
      const info = file && statOf(host, file);
      if (!info || mayExecute(host, info) === false) continue;
      if (!isOnNoexecMount(host, file, info)) return file;
      passedOver ??= file;
    }
    return passedOver;
  });
}
