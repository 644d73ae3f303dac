import { realOrGiven, statOf } from "./files.ts";
import type { FileInfo, Host } from "./host.ts";

/** What a file would be after a change that has not been written. Null bytes are no file. */
export interface PendingFile {
  bytes?: Uint8Array | null;
  mode?: number;
}

const NEW_FILE: FileInfo = {
  isFile: true,
  isDirectory: false,
  isSymlink: false,
  size: 0,
  mtime: null,
  mode: 0o600,
  uid: null,
  gid: null,
  nlink: 1,
  dev: 0,
  ino: null,
};

/** A view of the host in which files read as if they had been written. */
export function withPending(host: Host, files: ReadonlyMap<string, PendingFile>): Host {
  const byRealPath = new Map([...files].map(([path, file]) => [realOrGiven(host, path), file]));
  const pendingAt = (path: string) => byRealPath.get(realOrGiven(host, path)) ?? {};
  const stat = (path: string): FileInfo => {
    const { bytes, mode } = pendingAt(path);
    if (bytes === null) throw Object.assign(new Error(), { code: "ENOENT" });
    const info = bytes ? statOf(host, path) ?? NEW_FILE : host.files.stat(path);
    return { ...info, size: bytes?.length ?? info.size, mode: mode ?? info.mode };
  };
  const read = (path: string) => pendingAt(path).bytes ?? host.files.read(path);
  const lstat = (path: string) => (pendingAt(path).bytes === null ? stat : host.files.lstat)(path);
  return { ...host, files: { ...host.files, stat, lstat, read } };
}
