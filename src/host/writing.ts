import { attempt, Failure } from "./errors.ts";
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

export function tempPrefix(path: string): string {
  return `.${baseName(path)}.hookwarden-`;
}

/** A hidden sibling, so that renaming it over `path` stays within one file system. */
export function tempSibling(path: string): string {
  return child(parent(path), `${tempPrefix(path)}${Math.random().toString(36).slice(2)}.tmp`);
}

/** Replaces one of hookwarden's own files in one step. */
export function writeOwnFile(host: Host, path: string, text: string): void {
  const temp = tempSibling(path);
  writeNewFile(host, temp, new TextEncoder().encode(text));
  try {
    host.files.rename(temp, path);
  } catch (error) {
    attempt(() => host.files.remove(temp));
    throw error;
  }
}
