/** Notes what an answer was worked out from, so that a few `stat` calls can show that it still holds. */

import { attempt } from "./errors.ts";
import { stampFrom, statOf } from "./files.ts";
import type { FileInfo, Host } from "./host.ts";
import { baseName, parent } from "./paths.ts";

export interface Evidence {
  /** Each variable that was read, with its value. */
  variables: [name: string, value: string | null][];
  /** The stamp of each file that was read and each folder that was listed. */
  stamps: Record<string, string>;
  /** The folders that only had to be there. */
  folders: string[];
  /** The names that were sought in a folder and missing. While its stamp holds, they still are. */
  gaps: { folder: string; stamp: string; missing: string[] }[];
}

export interface Gathering {
  host: Host;
  /** Takes over what earlier evidence says of the paths that were not read again. */
  adopt(earlier: Evidence, wasSkipped: (path: string) => boolean): void;
  evidence(): Evidence;
}

/** A file's time moves in ticks, so a second write within one would leave its stamp as it was. */
const TICK_MS = 20;

/** A view of an uncached host that stamps each path just before it is first used. */
export function gatheringEvidence(real: Host): Gathering {
  const variables = new Map<string, string | null>();
  const stamps = new Map<string, string>();
  const folders = new Set<string>();
  const gaps = new Map<string, { stamp: string; missing: Set<string> }>();
  const settledStamp = (info: FileInfo | undefined) =>
    Math.abs(real.now() - (info?.mtime?.getTime() ?? 0)) < TICK_MS ? "unsettled" : stampFrom(info);
  const isThere = (path: string) => gaps.has(path) || !!attempt(() => real.files.lstat(path));
  const noteGap = (path: string) => {
    let [missing, folder] = [path, parent(path)];
    while (folder !== missing && !isThere(folder)) [missing, folder] = [folder, parent(folder)];
    const gap = gaps.get(folder) ??
      { stamp: settledStamp(statOf(real, folder)), missing: new Set() };
    gap.missing.add(baseName(missing));
    gaps.set(folder, gap);
  };
  const noting = <T>(call: (path: string) => T, isListing = false) => (path: string) => {
    if (stamps.has(path)) return call(path);
    const info = isThere(path) && statOf(real, path);
    if (info === false) noteGap(path);
    else if (!isListing && info?.isDirectory) folders.add(path);
    else stamps.set(path, settledStamp(info));
    return call(path);
  };
  const { stat, lstat, read, list } = real.files;
  const files = {
    ...real.files,
    stat: noting(stat),
    lstat: noting(lstat),
    read: noting(read),
    list: noting(list, true),
  };
  const env = (name: string) => {
    variables.set(name, real.env(name) ?? null);
    return real.env(name);
  };
  return {
    host: { ...real, files, env },
    adopt(earlier, wasSkipped) {
      for (const [path, stamp] of Object.entries(earlier.stamps)) {
        if (wasSkipped(path)) stamps.set(path, stamp);
      }
      for (const folder of earlier.folders.filter(wasSkipped)) folders.add(folder);
      for (const { folder, stamp, missing } of earlier.gaps) {
        if (!wasSkipped(folder)) continue;
        const all = new Set([...missing, ...gaps.get(folder)?.missing ?? []]);
        gaps.set(folder, { stamp, missing: all });
      }
    },
    evidence() {
      const implied = new Set(
        [...stamps.keys(), ...gaps.keys()].flatMap((path) => [path, parent(path)]),
      );
      return {
        variables: [...variables],
        stamps: Object.fromEntries(stamps),
        folders: [...folders].filter((folder) => !implied.has(folder)),
        gaps: Array.from(gaps, ([folder, { stamp, missing }]) => ({
          folder,
          stamp,
          missing: [...missing],
        })),
      };
    },
  };
}
