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

/**
 * Makes the folder of `target`, and removes the temporary files that a killed process left for it.
 * Under the lock, no other process can be using them.
 */
export function clearWay(host: Host, target: string): void {
  host.files.makeFolder(parent(target));
  for (const { name, path } of entriesOf(host, parent(target))) {
    if (name.startsWith(tempPrefix(target))) attempt(() => host.files.remove(path));
  }
}

/** A replacement that is on disk already, so that making it takes no more room. */
export interface Swap {
  /**
   * Asks `isStillWanted` just before each try, and returns false when it says no. Then, and when
   * it throws, nothing has changed.
   */
  make(isStillWanted?: () => boolean): Promise<boolean>;
  /** Removes the temporary file, unless the swap was made. */
  discard(): void;
}

/**
 * Gets ready to put `bytes` at `target` by one rename, or to delete it when they are null.
 * `finish` is given the temporary file once that is written.
 */
export function prepareSwap(
  host: Host,
  target: string,
  bytes: Uint8Array | null,
  finish?: (temp: string) => void,
): Swap {
  // A hidden sibling keeps the rename within one file system.
  const temp = child(
    parent(target),
    `${tempPrefix(target)}${Math.random().toString(36).slice(2)}.tmp`,
  );
  let isTempThere = !!bytes;
  const discard = () => {
    if (isTempThere) attempt(() => host.files.remove(temp));
    isTempThere = false;
  };
  const make: Swap["make"] = async (isStillWanted) => {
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
  };
  if (bytes) {
    writeNewFile(host, temp, bytes);
    try {
      finish?.(temp);
    } catch (error) {
      discard();
      throw error;
    }
  }
  return { make, discard };
}

/** Replaces one of hookwarden's own files in one step. */
export async function writeOwnFile(host: Host, path: string, text: string): Promise<void> {
  clearWay(host, path);
  const swap = prepareSwap(host, path, new TextEncoder().encode(text));
  await swap.make().finally(swap.discard);
}
