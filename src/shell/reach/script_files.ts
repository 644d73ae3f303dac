/** A script is read once, so its digest is of the very bytes in which its names were looked for. */

import { once, uncached } from "../../host/cached.ts";
import { type FileContent, readFile } from "../../host/files.ts";
import type { Host } from "../../host/host.ts";
import { kept } from "../../host/kept.ts";
import { LIMITS } from "../../host/limits.ts";

function contentsOn(host: Host): Map<string, FileContent> {
  return once(host, "scripts", () => new Map<string, FileContent>());
}

/** Reads past the host's cache, which would also keep each file that is only digested. */
function read(host: Host, path: string): FileContent {
  const files = { ...host.files, read: uncached(host).files.read };
  return readFile({ ...host, files }, path, LIMITS.largeFileBytes);
}

/** Reads a file whose text is to be scanned, and keeps it. */
export function keptScript(host: Host, path: string): FileContent {
  return kept(contentsOn(host), path, () => read(host, path));
}

/** A file as it was scanned, or else as it is now. */
export function scriptContent(host: Host, path: string): FileContent {
  return contentsOn(host).get(path) ?? read(host, path);
}
