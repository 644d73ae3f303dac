/** Notes what an answer was worked out from, so that a few `stat` calls can show that it still holds. */

import { attempt } from "./errors.ts";
import { isFolder, stampOf, statOf } from "./files.ts";
import type { Host } from "./host.ts";
import { parent } from "./paths.ts";

export interface Evidence {
  /** Each variable that was read, with its value. */
  variables: [name: string, value: string | null][];
  /** Each file that was read and each folder that was listed. */
  stamps: [path: string, stamp: string][];
  /** The folders that only had to be there. */
  folders: string[];
  /** What was sought and missing, by the nearest folder that exists. While its stamp holds, they still are. */
  gaps: [folder: string, stamp: string, missing: string[]][];
}

/** A file's time moves in ticks, so a second write within one would leave its stamp as it was. */
const TICK_MS = 20;

function settledStamp(host: Host, path: string): string {
  const age = host.now() - (statOf(host, path)?.mtime?.getTime() ?? 0);
  return Math.abs(age) < TICK_MS ? "unsettled" : stampOf(host, path);
}

/** A view of an uncached host that stamps each path just before it is first used. */
export function gatheringEvidence(real: Host): { host: Host; evidence(): Evidence } {
  const variables = new Map<string, string | null>();
  const stamps = new Map<string, string>();
  const folders = new Set<string>();
  const gaps = new Map<string, { stamp: string; missing: Set<string> }>();
  const isThere = (path: string) => !!attempt(() => real.files.lstat(path));
  const noteGap = (path: string) => {
    let [missing, folder] = [path, parent(path)];
    while (folder !== missing && !isThere(folder)) [missing, folder] = [folder, parent(folder)];
    const gap = gaps.get(folder) ?? { stamp: settledStamp(real, folder), missing: new Set() };
    gap.missing.add(missing);
    gaps.set(folder, gap);
  };
  const noting = <T>(call: (path: string) => T, isListing = false) => (path: string) => {
    if (stamps.has(path)) return call(path);
    if (!isThere(path)) noteGap(path);
    else if (!isListing && isFolder(real, path)) folders.add(path);
    else stamps.set(path, settledStamp(real, path));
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
  const evidence = (): Evidence => {
    const implied = new Set(
      [...stamps.keys(), ...gaps.keys()].flatMap((path) => [path, parent(path)]),
    );
    return {
      variables: [...variables],
      stamps: [...stamps],
      folders: [...folders].filter((folder) => !implied.has(folder)),
      gaps: Array.from(gaps, ([folder, { stamp, missing }]) => [folder, stamp, [...missing]]),
    };
  };
  return { host: { ...real, files, env }, evidence };
}
