import { attempt, errorCode, Failure } from "./errors.ts";
import { entriesOf } from "./folders.ts";
import type { Host } from "./host.ts";
import { baseName, child, parent } from "./paths.ts";

/** Creates an owner-only file with all of `bytes` on disk, or leaves nothing behind. */
export function writeNewFile(host: Host, path: string, bytes: Uint8Array): void {
  const file = host.files.create(path);
  try {
    try {
      for (let rest = bytes; rest.length > 0;) {
        const written = file.write(rest);
        if (written === 0) throw new Failure("the disk takes no more data");
        rest = rest.subarray(written);
      }
      file.sync();
    } finally {
      file.close();
    }
  } catch (error) {
    attempt(() => host.files.remove(path));
    throw error;
  }
}

/** Windows virus scanners hold a fresh file open for a moment. */
const WINDOWS_RETRIES = 20;
const RETRY_DELAY_MS = 50;
const TRANSIENT = ["EPERM", "EACCES", "EBUSY"];

function tempPrefix(path: string): string {
  return `.${baseName(path)}.hookwarden-`;
}

/** A killed process runs no clean-up. Under the lock, any temporary file of ours is such a one's. */
function sweepLeftovers(host: Host, target: string): void {
  for (const { name, path } of entriesOf(host, parent(target))) {
    if (name.startsWith(tempPrefix(target))) attempt(() => host.files.remove(path));
  }
}

interface SwapSteps {
  /** Is given the temporary file once that is written. */
  prepare?(temp: string): void;
  /** Is asked just before each try at the rename. */
  isStillWanted?(): boolean;
}

/**
 * Puts `bytes` at `target` by one rename, or deletes it when they are null. Returns false when
 * that is no longer wanted. Then, and when it throws, nothing has changed.
 */
export async function swapIn(
  host: Host,
  target: string,
  bytes: Uint8Array | null,
  { prepare, isStillWanted }: SwapSteps = {},
): Promise<boolean> {
  // A hidden sibling keeps the rename within one file system.
  const temp = child(
    parent(target),
    `${tempPrefix(target)}${Math.random().toString(36).slice(2)}.tmp`,
  );
  let isTempThere = false;
  try {
    host.files.makeFolder(parent(target));
    sweepLeftovers(host, target);
    if (bytes) {
      writeNewFile(host, temp, bytes);
      isTempThere = true;
      prepare?.(temp);
    }
    for (let retries = host.platform === "windows" ? WINDOWS_RETRIES : 0;; retries--) {
      if (isStillWanted?.() === false) return false;
      try {
        if (bytes) host.files.rename(temp, target);
        else host.files.remove(target);
        isTempThere = false;
        return true;
      } catch (error) {
        if (retries === 0 || !TRANSIENT.includes(errorCode(error) ?? "")) throw error;
        await host.sleep(RETRY_DELAY_MS);
      }
    }
  } finally {
    if (isTempThere) attempt(() => host.files.remove(temp));
  }
}

/** Replaces one of hookwarden's own files in one step. */
export async function writeOwnFile(host: Host, path: string, text: string): Promise<void> {
  await swapIn(host, path, new TextEncoder().encode(text));
}
