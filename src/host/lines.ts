import { Failure } from "./errors.ts";
import type { Host, OpenFile } from "./host.ts";
import { LIMITS } from "./limits.ts";

/** Small enough that a decoded chunk dies in the young generation, which keeps memory flat. */
const CHUNK_BYTES = 32 * 1024;

/** How much of its end a line over the limit keeps. The client puts a record's details there. */
const TAIL_CHARS = 16 * 1024;

/** How many of these bytes lie before a last character that may be cut short. */
function wholeLength(bytes: Uint8Array): number {
  const lead = bytes.subarray(-3).findLastIndex((byte) => byte >= 0xc0);
  return lead < 0 ? bytes.length : Math.max(bytes.length - 3, 0) + lead;
}

/** A file's text in pieces. Each is decoded whole, since a streaming decoder is several times slower. */
function* chunksOf(file: OpenFile, onProgress?: (bytes: number) => void): Generator<string> {
  const buffer = new Uint8Array(CHUNK_BYTES);
  const keepingBom = new TextDecoder("utf-8", { ignoreBOM: true });
  let decoder = new TextDecoder();
  let held = 0;
  for (let count; (count = file.read(buffer.subarray(held))) !== null;) {
    onProgress?.(count);
    const filled = held + count;
    const length = wholeLength(buffer.subarray(0, filled));
    yield decoder.decode(buffer.subarray(0, length));
    if (length > 0) decoder = keepingBom;
    buffer.copyWithin(0, length, filled);
    held = filled - length;
  }
  yield decoder.decode(buffer.subarray(0, held));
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
  if (!host.files.stat(path).isFile) throw new Failure("it is not a regular file");
  const file = host.files.open(path);
  try {
    let [head, tail] = ["", ""];
    for (const chunk of chunksOf(file, onProgress)) {
      let start = 0;
      for (let end; (end = chunk.indexOf("\n", start)) !== -1; start = end + 1) {
        yield head + tail + chunk.slice(start, end);
        head = tail = "";
      }
      if (head.length < LIMITS.lineChars) head += chunk.slice(start);
      else tail = (tail + chunk.slice(start)).slice(-TAIL_CHARS);
    }
    if (head !== "") yield head + tail;
  } finally {
    file.close();
  }
}
