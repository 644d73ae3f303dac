import { UsageError } from "../host/errors.ts";
import { readTrust } from "../client/projects.ts";
import { sourcesIn } from "./folder_sources.ts";
import type { Machine } from "./machine.ts";
import { otherFolders } from "./opened_folders.ts";

/** The machine's own folder, and then each that the client has been started in. */
export function allFolders({ session }: Machine): { folders: string[]; unreadRecords: string[] } {
  const { settings, pluginDirs = [], addDirs = [] } = session.flags;
  if (settings !== undefined || pluginDirs.length + addDirs.length > 0) {
    throw new UsageError(
      "--settings, --plugin-dir and --add-dir describe one session, so they do not go with --all-folders",
    );
  }
  const [others, unreadRecords]: [string[], string[]] = [[], []];
  for (const other of otherFolders(session)) {
    if ("unread" in other) unreadRecords.push(other.unread);
    else others.push(other.folder);
  }
  return { folders: [session.cwd, ...others.sort()], unreadRecords };
}

/** Most folders add nothing to the user's own hooks, and one inventory serves all of a group. */
export function withEqualSources(
  machine: Machine,
  folders: readonly string[],
): [string, ...string[]][] {
  const groups = Map.groupBy(folders, (folder) => {
    const session = machine.sessionIn(folder);
    return readTrust(session).skipsDialog() + sourcesIn(session);
  });
  return [...groups.values()] as [string, ...string[]][];
}

/** Gathers what many folders say, so that each thing is kept once with the folders that say it. */
export class Shared<T> {
  readonly #byKey = new Map<string, { item: T; folders: Set<string> }>();

  /** Gives the items that no folder had before. Items of one folder that share a key all stay. */
  add(folders: readonly string[], items: readonly T[], keyOf: (item: T) => unknown): T[] {
    const counts = new Map<string, number>();
    return items.filter((item) => {
      const text = JSON.stringify(keyOf(item));
      counts.set(text, (counts.get(text) ?? 0) + 1);
      const key = `${counts.get(text)} ${text}`;
      const known = this.#byKey.get(key);
      for (const folder of folders) known?.folders.add(folder);
      if (!known) this.#byKey.set(key, { item, folders: new Set(folders) });
      return !known;
    });
  }

  /** Each item with its folders, or with none where all `total` folders have it. */
  items(total: number): Map<T, string[] | undefined> {
    return new Map(Array.from(this.#byKey.values(), ({ item, folders }) => [
      item,
      folders.size < total ? [...folders].sort() : undefined,
    ]));
  }
}
