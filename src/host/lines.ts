import { Failure } from "./errors.ts";
import type { Host } from "./host.ts";
import { LIMITS } from "./limits.ts";

/** Small enough that a decoded chunk dies in the young generation, which keeps memory flat. */
const CHUNK_BYTES = 32 * 1024;

/**
 * Streams a text file's lines in bounded memory. A line over the limit comes as null.
 * `onProgress` hears the size of each chunk as it is read.
 */
export function* readLines(
  host: Host,
  path: string,
  onProgress?: (bytes: number) => void,
): Generator<string | null> {
  if (!host.files.stat(path).isFile) throw new Failure("it is not a regular file");
  const file = host.files.open(path);
  try {
    const decoder = new TextDecoder();
    const buffer = new Uint8Array(CHUNK_BYTES);
    let pending: string | null = "";
    for (let count; (count = file.read(buffer)) !== null;) {
      onProgress?.(count);
      const chunk = decoder.decode(buffer.subarray(0, count), { stream: true });
      let start = 0;
      for (let end; (end = chunk.indexOf("\n", start)) !== -1; start = end + 1) {
        yield pending === null ? null : pending + chunk.slice(start, end);
        pending = "";
      }
      if (pending !== null) {
        pending = pending.length > LIMITS.lineBytes ? null : pending + chunk.slice(start);
      }
    }
    if (pending !== "") yield pending;
  } finally {
    file.close();
  }
}
