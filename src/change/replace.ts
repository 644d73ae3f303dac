import { attempt, errorCode, Failure } from "../host/errors.ts";
import { isMissing, readFile } from "../host/files.ts";
import type { FileInfo, Host } from "../host/host.ts";
import { parent } from "../host/paths.ts";
import { prepareSwap, type Swap } from "../host/writing.ts";

/** The file that a write to `path` must replace: its link's target, so that the link survives. */
export function writeTarget(host: Host, path: string): string {
  if (!isMissing(host, path)) return host.files.realPath(path);
  if (attempt(() => host.files.lstat(path))) throw new Failure("it is a link that leads nowhere");
  return path;
}

/** A rename needs only the folder's permission, so the file's own say is checked here. */
export function assertReplaceable(host: Host, path: string): void {
  const target = writeTarget(host, path);
  if (isMissing(host, target)) return;
  const { mode, nlink, uid } = host.files.stat(target);
  const me = host.uid();
  const writeBits = !me ? 0o222 : me === uid ? 0o200 : 0o022;
  if (mode !== null && (mode & writeBits) === 0) throw new Failure("it is read-only");
  if ((nlink ?? 1) > 1) {
    throw new Failure("it has another name (a hard link), which would keep the old contents");
  }
}

export function sameBytes(a: Uint8Array, b: Uint8Array): boolean {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  return true;
}

/** Whether the file holds exactly `bytes` now; null stands for no file. */
export function holds(host: Host, path: string, bytes: Uint8Array | null): boolean {
  const content = readFile(host, path);
  if (content.state === "unreadable") throw new Failure(content.cause);
  return content.state === "read" ? !!bytes && sameBytes(content.bytes, bytes) : bytes === null;
}

function copyAccess(host: Host, temp: string, { mode, uid, gid }: FileInfo): void {
  if (host.platform === "windows" || mode === null || uid === null || gid === null) return;
  try {
    host.files.chown(temp, uid, gid);
  } catch (error) {
    // Only root may give a file away. Anyone else keeps it, as after saving in an editor.
    if (errorCode(error) !== "EPERM") throw error;
  }
  host.files.chmod(temp, mode & 0o7777);
}

function syncFolder(host: Host, folder: string): void {
  const handle = host.files.open(folder);
  try {
    handle.sync();
  } finally {
    handle.close();
  }
}

/**
 * Gets ready to replace `target` in one step, or to delete it when `bytes` is null. The swap is
 * made only while the file holds `expected`, so that another writer's work is never lost.
 */
export function prepareReplacement(
  host: Host,
  target: string,
  expected: Uint8Array | null,
  bytes: Uint8Array | null,
  access?: FileInfo,
): Swap {
  const swap = prepareSwap(host, target, bytes, (temp) => access && copyAccess(host, temp, access));
  return {
    ...swap,
    async make() {
      const isReplaced = await swap.make(() => holds(host, target, expected));
      if (isReplaced) attempt(() => syncFolder(host, parent(target)));
      return isReplaced;
    },
  };
}
