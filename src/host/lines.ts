import { Failure } from "./errors.ts";
import type { Host, OpenFile } from "./host.ts";
import { LIMITS } from "./limits.ts";

/** Small enough that a decoded chunk dies in the young generation, which keeps memory flat. */
const CHUNK_BYTES = 32 * 1024;

/** How much of its end a line over the limit keeps. The client puts a record's details there. */
const TAIL_CHARS = 16 * 1024;

/** The type is checked first, since opening a FIFO would block. */
function openRegular(host: Host, path: string): OpenFile {
  if (!host.files.stat(path).isFile) throw new Failure("it is not a regular file");
  return host.files.open(path);
}

/** The text in a range of a file's bytes. Its first and last lines may be cut. */
export function readRange(host: Host, path: string, start: number, end: number): string {
  const file = openRegular(host, path);
  try {
    file.seek(start);
    const bytes = new Uint8Array(end - start);
    let filled = 0;
    for (let count; filled < bytes.length && (count = file.read(bytes.subarray(filled)));) {
      filled += count;
    }
    return new TextDecoder().decode(bytes.subarray(0, filled));
  } finally {
    file.close();
  }
}

/**
 * Streams a text file's lines in bounded memory. A line over the limit loses its middle.
 * `onProgress` hears the size of each chunk as it is read.
 */
export function* readLines(
  host: Host,
  path: string,
  onProgress?: (bytes: number) => void,
): Generator<string> {
  const file = openRegular(host, path);
  try {
    // Left to drop the mark itself, Deno's streaming decoder also drops one that opens a later chunk.
    const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
    let isAtStart = true;
    const buffer = new Uint8Array(CHUNK_BYTES);
    let [head, tail] = ["", ""];
    for (let count; (count = file.read(buffer)) !== null;) {
      onProgress?.(count);
      const chunk = decoder.decode(buffer.subarray(0, count), { stream: true });
      let start = isAtStart && chunk.startsWith("\ufeff") ? 1 : 0;
      isAtStart &&= chunk === "";
      for (let end; (end = chunk.indexOf("\n", start)) !== -1; start = end + 1) {
        yield head + tail + chunk.slice(start, end);
        head = tail = "";
      }
      if (head.length < LIMITS.lineChars) head += chunk.slice(start);
      else tail = (tail + chunk.slice(start)).slice(-TAIL_CHARS);
    }
    const last = head + tail + decoder.decode();
    if (last !== "") yield last;
  } finally {
    file.close();
  }
}
