import { once } from "./cached.ts";
import { absentOrUnreadable, statOf, type Unreadable, unreadable } from "./files.ts";
import type { Host } from "./host.ts";
import { LIMITS } from "./limits.ts";
import { child } from "./paths.ts";

export interface Listed {
  name: string;
  path: string;
  isFolder: boolean;
  isLink: boolean;
}

export const TOO_MANY_ENTRIES: Unreadable = unreadable(
  `it holds more than the limit of ${LIMITS.folderEntries} entries`,
  true,
);

/** Lists a folder in code-point order, with links followed. An absent folder is empty. */
export function listFolder(host: Host, folder: string): Listed[] | Unreadable {
  return once(host, `folder ${folder}`, () => readFolder(host, folder));
}

function readFolder(host: Host, folder: string): Listed[] | Unreadable {
  const entries: Listed[] = [];
  try {
    for (const { name, isDirectory, isSymlink } of host.files.list(folder)) {
      if (entries.length === LIMITS.folderEntries) return TOO_MANY_ENTRIES;
      const path = child(folder, name);
      const isFolder = isSymlink ? statOf(host, path)?.isDirectory ?? false : isDirectory;
      entries.push({ name, path, isFolder, isLink: isSymlink });
    }
  } catch (error) {
    const failure = absentOrUnreadable(error);
    return failure.state === "absent" ? [] : failure;
  }
  return entries.sort((a, b) => a.name < b.name ? -1 : 1);
}

/** As {@linkcode listFolder}, where a folder that cannot be read may count as empty. */
export function entriesOf(host: Host, folder: string): Listed[] {
  const entries = listFolder(host, folder);
  return Array.isArray(entries) ? entries : [];
}

/** The entries of a folder that are neither `spared` nor among the newest `kept` of the others. */
export function oldestIn(host: Host, folder: string, kept: number, spared: string): string[] {
  const others = entriesOf(host, folder).map(({ path }) => path).filter((path) => path !== spared);
  if (others.length <= kept) return [];
  const timeOf = (path: string) => statOf(host, path)?.mtime?.getTime() ?? 0;
  return others.sort((a, b) => timeOf(b) - timeOf(a)).slice(kept);
}
