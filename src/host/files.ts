import { attempt, causeOf, isAbsent, isRefused } from "./errors.ts";
import type { FileInfo, Host } from "./host.ts";
import { inMebibytes, LIMITS } from "./limits.ts";
import { absolute, ancestors, comparable, parent } from "./paths.ts";

export interface Unreadable {
  state: "unreadable";
  cause: string;
  /** The client may well read it; only hookwarden declines to. */
  overLimit: boolean;
}

export type FileContent = { state: "absent" } | Unreadable | {
  state: "read";
  bytes: Uint8Array;
  info: FileInfo;
};

export function unreadable(cause: string, overLimit = false): Unreadable {
  return { state: "unreadable", cause, overLimit };
}

export function absentOrUnreadable(error: unknown): { state: "absent" } | Unreadable {
  return isAbsent(error) ? { state: "absent" } : unreadable(causeOf(error));
}

/** Reads a regular file. The type is checked first, since opening a FIFO would block. */
export function readFile(host: Host, path: string, limit: number = LIMITS.fileBytes): FileContent {
  try {
    const info = host.files.stat(path);
    if (info.isDirectory) return unreadable("it is a folder");
    if (!info.isFile) return unreadable("it is not a regular file");
    if (info.size > limit) {
      return unreadable(`it is larger than the limit of ${inMebibytes(limit)}`, true);
    }
    // Kernel files report no size and may never end.
    const bytes = info.size === 0 ? new Uint8Array() : host.files.read(path);
    return { state: "read", bytes, info };
  } catch (error) {
    return absentOrUnreadable(error);
  }
}

/** It may be a file or a folder, so a caller goes on to read it, and that names the cause. */
const REFUSED: FileInfo = {
  isFile: true,
  isDirectory: true,
  isSymlink: false,
  size: 0,
  mtime: null,
  mode: null,
  uid: null,
  gid: null,
  nlink: null,
  dev: NaN,
  ino: null,
};

/** A path that the runtime refuses counts as there, since the client has no such bar. */
export function statOf(host: Host, path: string): FileInfo | undefined {
  try {
    return host.files.stat(path);
  } catch (error) {
    return isRefused(error) ? REFUSED : undefined;
  }
}

export function isFolder(host: Host, path: string): boolean {
  return statOf(host, path)?.isDirectory ?? false;
}

/** True only when the system says that nothing is there, not when it cannot be asked. */
export function isMissing(host: Host, path: string): boolean {
  try {
    host.files.stat(path);
    return false;
  } catch (error) {
    return isAbsent(error);
  }
}

/** The path with links resolved, or as given when it leads nowhere. */
export function realOrGiven(host: Host, path: string): string {
  return attempt(() => host.files.realPath(path)) ?? path;
}

/** The path with the links among its folders resolved, as far as those exist. */
function inRealFolder(host: Host, path: string): string {
  const folder = ancestors(parent(path)).find((one) => statOf(host, one)) ?? path;
  return absolute(host.platform, realOrGiven(host, folder), `./${path.slice(folder.length)}`);
}

/** Linux gives up after this many. */
const MAX_LINKS = 40;

/** A path, and each name that it has on the way through links. The last is where it leads. */
export function pathsThrough(host: Host, path: string): string[] {
  const paths = [];
  for (let next: string | undefined = path; next && paths.length < MAX_LINKS * 2;) {
    const real = inRealFolder(host, next);
    paths.push(next, real);
    const target = attempt(() => host.files.readLink(real));
    next = target && absolute(host.platform, parent(real), target);
  }
  return paths;
}

/** Whether two paths lead to one file or folder, through links of either kind or a mount. */
export function isSameFile(host: Host, a: string, b: string): boolean {
  if (a === b) return true;
  return !!statOf(host, a) && fileKey(host, a) === fileKey(host, b);
}

/** Equal for all the paths that lead to one file. */
export function fileKey(host: Host, path: string): string {
  const info = statOf(host, path);
  if (info?.ino) return `${info.dev} ${info.ino}`;
  return comparable(host.platform, info ? realOrGiven(host, path) : path);
}

export function modeOf(host: Host, file: string): number {
  return (host.files.stat(file).mode ?? 0) & 0o7777;
}
