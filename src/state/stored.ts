import { Failure } from "../host/errors.ts";
import type { Host } from "../host/host.ts";
import { asObject, type JsonObject } from "../text/json.ts";
import { readJsonFile, valueOf } from "../client/json_file.ts";

/** The format of the journal, the memory and snapshots. */
export const FORMAT_VERSION = 1;

/** Reads one of our own files. Gives undefined when it is absent or was never written whole. */
export function readStored(host: Host, path: string, limit?: number): JsonObject | undefined {
  const file = readJsonFile(host, path, limit);
  if (file.state === "unreadable") throw new Failure(`Cannot read ${path}: ${file.cause}`);
  const stored = asObject(valueOf(file));
  if (typeof stored.version === "number" && stored.version > FORMAT_VERSION) {
    throw new Failure(`Cannot read ${path}: a newer hookwarden wrote it`);
  }
  return stored.version === FORMAT_VERSION ? stored : undefined;
}
