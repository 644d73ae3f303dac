import { isFolder, realOrGiven, statOf } from "../../host/files.ts";
import { type Listed, listFolder } from "../../host/folders.ts";
import type { Host } from "../../host/host.ts";
import { LIMITS } from "../../host/limits.ts";
import { absolute, baseName, below, isWithin, parent } from "../../host/paths.ts";
import { hasCodeEnding, INSTALLED } from "./kinds.ts";
import { MARK, ONE, STAR, UNKNOWN } from "./model.ts";

/** The value for `key`, which is worked out the first time that it is asked for. */
export function kept<K, V>(map: Map<K, V>, key: K, workOut: () => V): V {
  if (!map.has(key)) map.set(key, workOut());
  return map.get(key) as V;
}

/** Takes each run between stars at its first place, so that no pattern can make it backtrack. */
export function fits(pattern: string, name: string): boolean {
  const runs = pattern.replaceAll(UNKNOWN, STAR).split(STAR);
  let at = 0;
  return runs.every((run, index) => {
    const latest = name.length - run.length;
    const isAt = (start: number) =>
      run.split("").every((char, offset) => char === ONE || char === name[start + offset]);
    if (index === runs.length - 1) return latest >= at && (index > 0 || !latest) && isAt(latest);
    while (index > 0 && at <= latest && !isAt(at)) at++;
    const isFound = at <= latest && isAt(at);
    at += run.length;
    return isFound;
  });
}

const SYSTEM = /^(\/(usr|s?bin|etc|dev|proc|sys|lib\w*|opt\/homebrew|System)|\w:\/Windows)\//i;

interface Listing {
  entries: Listed[];
  isCut: boolean;
  /** Made when first needed, since a walk passes through most folders without a look-up. */
  byStem?: Map<string, Listed[]>;
}

/** In lower case: a repository that is checked on Linux is also used where case is ignored. */
function stemOf(name: string): string {
  return name.toLowerCase().replace(/(?<=.)\.[^]*/, "");
}

function namesakes(listing: Listing, name: string): Listed[] {
  if (!listing.byStem) {
    listing.byStem = new Map();
    for (const entry of listing.entries) {
      kept(listing.byStem, stemOf(entry.name), () => []).push(entry);
    }
  }
  return listing.byStem.get(stemOf(name)) ?? [];
}

/** Finds what a name can stand for. It searches only its roots, and never leaves its bounds. */
export class Tree {
  /** Counts the times that a limit or an unreadable folder cut an answer short. */
  cuts = 0;
  #visits = 0;
  readonly #listings = new Map<string, Listing>();
  readonly #walks = new Map<string, Listing>();

  constructor(
    readonly host: Host,
    readonly roots: readonly string[],
    readonly home: string,
    readonly bounds?: string,
  ) {}

  rootOf(path: string): string | undefined {
    return this.roots.find((root) => isWithin(this.host.platform, root, path));
  }

  leadsOutside(path: string): boolean {
    const { host, bounds } = this;
    return !!bounds && !isWithin(host.platform, realOrGiven(host, bounds), realOrGiven(host, path));
  }

  isInstalled(path: string): boolean {
    return INSTALLED.test(path.slice(this.rootOf(path)?.length));
  }

  mayName(path: string): boolean {
    return !!this.rootOf(path) || (!this.bounds && !SYSTEM.test(path));
  }

  #listing(folder: string): Listing {
    const listing = kept(this.#listings, folder, () => {
      const isShut = !this.mayName(`${folder}/`) || this.leadsOutside(folder) ||
        (!this.bounds && isWithin(this.host.platform, folder, this.home));
      const listed = isShut ? [] : listFolder(this.host, folder);
      const entries = Array.isArray(listed) ? listed : [];
      return { entries, isCut: entries !== listed };
    });
    if (listing.isCut) this.cuts++;
    return listing;
  }

  entries(folder: string): Listed[] {
    const { entries } = this.#listing(folder);
    return this.afford(entries.length) ? entries : [];
  }

  afford(visits: number): boolean {
    this.#visits += visits;
    if (this.#visits > LIMITS.reachLookups) this.cuts++;
    return this.#visits <= LIMITS.reachLookups;
  }

  /** All that is below `top`, without entering links and installed packages. */
  #walk(top: string): Listing {
    const walk = kept(this.#walks, top, () => {
      const [all, cuts] = [[...this.rootOf(top) ? this.entries(top) : []], this.cuts];
      for (const { name, path, isFolder, isLink } of all) {
        if (!isFolder || isLink || INSTALLED.test(name)) continue;
        for (const entry of this.entries(path)) all.push(entry);
      }
      return { entries: all, isCut: cuts !== this.cuts || this.#listing(top).isCut };
    });
    if (walk.isCut) this.cuts++;
    return walk;
  }

  #step(listing: Listing, part: string, mayLackEnding: boolean): Listed[] {
    const wanted = part.toLowerCase();
    const isGlob = MARK.test(wanted);
    const entries = isGlob ? listing.entries : namesakes(listing, wanted);
    if (!this.afford(1 + entries.length)) return [];
    return entries.filter((entry) => {
      const name = entry.name.toLowerCase();
      if (isGlob) return !INSTALLED.test(name) && fits(wanted, name);
      return name === wanted ||
        (mayLackEnding && hasCodeEnding(name) && name.replace(/\.\w+$/, "") === wanted);
    });
  }

  #descend(top: string, parts: readonly string[], mayLackEnding: boolean): Listed[] {
    const found: Listed[] = [];
    let folders = [top];
    let isDeep = false;
    for (const [index, part] of parts.entries()) {
      const isLast = index === parts.length - 1;
      const spans = part.includes(STAR + STAR) || (part === UNKNOWN && !isLast);
      isDeep ||= spans;
      if (spans && !isLast) continue;
      const entries = new Set(
        folders.flatMap((one) =>
          this.#step(isDeep ? this.#walk(one) : this.#listing(one), part, isLast && mayLackEnding)
        ),
      );
      isDeep = false;
      folders = [];
      for (const entry of entries) {
        if (entry.isLink && this.leadsOutside(entry.path)) {
          found.push({ ...entry, isFolder: false });
        } else if (isLast) found.push(entry);
        else if (entry.isFolder) folders.push(entry.path);
      }
      if (folders.length === 0) break;
    }
    return found;
  }

  /** The files and folders that `name` can stand for in `folder`. */
  find(folder: string, name: string, mayLackEnding = false): Listed[] {
    const path = absolute(this.host.platform, folder, name);
    const root = this.rootOf(path);
    const rest = root && below(this.host.platform, root, path);
    if (root && rest) return this.#descend(root, rest.split("/"), mayLackEnding);
    if (!this.mayName(path) || MARK.test(parent(path))) return [];
    if (MARK.test(path)) return this.#descend(parent(path), [baseName(path)], false);
    const info = this.afford(1) ? statOf(this.host, path) : undefined;
    if (!info) {
      return mayLackEnding && !hasCodeEnding(path) && isFolder(this.host, parent(path))
        ? this.#descend(parent(path), [baseName(path)], true)
        : [];
    }
    return [{ name: baseName(path), path, isFolder: info.isDirectory, isLink: false }];
  }
}
