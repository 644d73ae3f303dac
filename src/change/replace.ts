import { attempt, errorCode, Failure } from "../host/errors.ts";
import { type FileContent, isMissing, readFile } from "../host/files.ts";
import { entriesOf } from "../host/folders.ts";
import type { FileInfo, Host } from "../host/host.ts";
import { parent } from "../host/paths.ts";
import { tempPrefix, tempSibling, writeNewFile } from "../host/writing.ts";

/** Windows virus scanners hold a fresh file open for a moment. */
const WINDOWS_RETRIES = 20;
const RETRY_DELAY_MS = 50;
const TRANSIENT = ["EPERM", "EACCES", "EBUSY"];

/** The file that a write to `path` must replace: its link's target, so that the link survives. */
export function writeTarget(host: Host, path: string): string {
  if (!isMissing(host, path)) return host.files.realPath(path);
  if (attempt(() => host.files.lstat(path))) throw new Failure("it is a link that leads nowhere");
  return path;
}

/** A rename needs only the folder's permission, so the file's own say is checked here. */
export function assertReplaceable(host: Host, { mode, nlink, uid }: FileInfo): void {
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

/**
 * A killed process runs no clean-up. Under the lock, any temporary file of ours is such a one's.
 */
function sweepLeftovers(host: Host, target: string): void {
  for (const { name, path } of entriesOf(host, parent(target))) {
    if (name.startsWith(tempPrefix(target))) attempt(() => host.files.remove(path));
  }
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
 * Replaces `target` in one step, or deletes it when `bytes` is null. Returns false, having changed
 * nothing, when another writer got there since `before` was read. When it throws, nothing changed.
 */
export async function replaceFile(
  host: Host,
  target: string,
  before: Exclude<FileContent, { state: "unreadable" }>,
  bytes: Uint8Array | null,
): Promise<boolean> {
  const old = before.state === "read" ? before : undefined;
  const temp = tempSibling(target);
  let isTempThere = false;
  try {
    if (!old) host.files.makeFolder(parent(target));
    sweepLeftovers(host, target);
    if (bytes) {
      writeNewFile(host, temp, bytes);
      isTempThere = true;
      if (old) copyAccess(host, temp, old.info);
    }
    for (let retries = host.platform === "windows" ? WINDOWS_RETRIES : 0;; retries--) {
      if (!holds(host, target, old?.bytes ?? null)) return false;
      try {
        if (bytes) host.files.rename(temp, target);
        else host.files.remove(target);
        break;
      } catch (error) {
        if (retries === 0 || !TRANSIENT.includes(errorCode(error) ?? "")) throw error;
        await host.sleep(RETRY_DELAY_MS);
      }
    }
    isTempThere = false;
    attempt(() => syncFolder(host, parent(target)));
    return true;
  } finally {
    if (isTempThere) attempt(() => host.files.remove(temp));
  }
}
