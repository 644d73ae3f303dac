import type { Evidence } from "./evidence.ts";
import { isFolder, stampOf, statOf } from "./files.ts";
import type { Host } from "./host.ts";

/** Whether all that an answer was worked out from is as it was. */
export function isUnchanged(host: Host, { variables, stamps, folders, gaps }: Evidence): boolean {
  return variables.every(([name, value]) => (host.env(name) ?? null) === value) &&
    stamps.every(([path, stamp]) => stampOf(host, path) === stamp) &&
    folders.every((path) => isFolder(host, path)) &&
    gaps.every(([folder, stamp, missing]) =>
      stampOf(host, folder) === stamp ||
      (isFolder(host, folder) && !missing.some((path) => statOf(host, path)))
    );
}
