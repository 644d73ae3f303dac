import { Failure } from "../host/errors.ts";
import type { Host } from "../host/host.ts";
import { LIMITS } from "../host/limits.ts";
import { asObject, isObject, type JsonObject } from "../text/json.ts";
import { readJsonFile } from "../client/json_file.ts";

/** One of our own files is there, but not as we wrote it. That is never taken for its absence. */
export class Damaged extends Failure {
  constructor(path: string, holds: string) {
    super(`${path} is damaged. Delete it to forget ${holds}`);
  }
}

export interface Format {
  /** The newest version, which is the one written. */
  version: number;
  /** What a file holds, as in "Delete it to forget …". */
  holds: string;
}

/** Reads one of our own files, in any version up to the newest. Gives undefined when absent. */
export function readStored(host: Host, path: string, format: Format): JsonObject | undefined {
  const file = readJsonFile(host, path, LIMITS.largeFileBytes);
  if (file.state === "absent") return undefined;
  if (file.state === "unreadable") throw new Failure(`Cannot read ${path}: ${file.cause}`);
  const stored = asObject(file.value);
  const { version } = stored;
  if (typeof version !== "number" || version < 1) throw new Damaged(path, format.holds);
  if (version > format.version) {
    throw new Failure(`Cannot read ${path}: a newer hookwarden wrote it`);
  }
  return stored;
}

/** Whether a stored value is an object whose fields have these types. No schema library is loaded. */
export function hasFields(
  value: unknown,
  types: Readonly<Record<string, "string" | "number" | "list">>,
): value is JsonObject {
  return isObject(value) &&
    Object.entries(types).every(([name, type]) =>
      (Array.isArray(value[name]) ? "list" : typeof value[name]) === type
    );
}
