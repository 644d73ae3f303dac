import type { Evidence } from "./evidence.ts";
import { isFolder, stampOf, statOf } from "./files.ts";
import type { Host } from "./host.ts";
import { child } from "./paths.ts";

/** The paths that are not as an answer found them. Undefined when a variable is not. */
export function changedPaths(
  host: Host,
  { variables, stamps, folders, gaps }: Evidence,
): string[] | undefined {
  if (variables.some(([name, value]) => (host.env(name) ?? null) !== value)) return undefined;
  const changed = folders.filter((path) => !isFolder(host, path));
  for (const path in stamps) if (stampOf(host, path) !== stamps[path]) changed.push(path);
  for (const { folder, stamp, missing } of gaps) {
    if (stampOf(host, folder) === stamp) continue;
    if (!isFolder(host, folder)) changed.push(folder);
    for (const name of missing) {
      if (statOf(host, child(folder, name))) changed.push(child(folder, name));
    }
  }
  return changed;
}
