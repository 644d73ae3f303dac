import { once } from "../host/cached.ts";
import { errorCode, Failure } from "../host/errors.ts";
import type { Host } from "../host/host.ts";
import { LIMITS } from "../host/limits.ts";
import { type Build, buildsIn, type Image } from "./binaries.ts";

/** Enough that one read holds all the headers of an ordinary program. */
const HEAD_BYTES = 16 * 1024;

/** As much of a `#!` line as Linux reads. */
const LINE_BYTES = 256;

const SKIP_BYTES = 1024 * 1024;

const LFS_POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\//;

export interface Shebang {
  kind: "shebang";
  words: string[];
  endsInCarriageReturn: boolean;
}

export type Header =
  | { kind: "plain" | "lfs-pointer" | "denied" | "unknown" }
  | { kind: "binary"; builds: Build[] }
  | Shebang;

/** A host cannot seek, so what comes before `offset` is read and dropped. */
function readAt(host: Host, path: string, offset: number, length: number): Uint8Array {
  if (offset > LIMITS.largeFileBytes || length > LIMITS.fileBytes) {
    throw new Failure("its headers are past the limit");
  }
  const file = host.files.open(path);
  try {
    const bytes = new Uint8Array(length);
    const dropped = new Uint8Array(Math.min(offset, SKIP_BYTES));
    for (let at = 0; at < offset + length;) {
      const count = file.read(
        at < offset ? dropped.subarray(0, offset - at) : bytes.subarray(at - offset),
      );
      if (!count) return bytes.subarray(0, Math.max(0, at - offset));
      at += count;
    }
    return bytes;
  } finally {
    file.close();
  }
}

function imageOf(host: Host, path: string, size: number, head: Uint8Array): Image {
  let window = { start: 0, bytes: head };
  return {
    size,
    view(offset, length) {
      if (offset + length > size) throw new RangeError();
      if (offset < window.start || offset + length > window.start + window.bytes.length) {
        window = { start: offset, bytes: readAt(host, path, offset, Math.max(length, HEAD_BYTES)) };
      }
      const { buffer } = window.bytes.slice(offset - window.start, offset - window.start + length);
      return new DataView(buffer, 0, length);
    },
  };
}

function readHeader(host: Host, path: string, size: number): Header {
  const head = readAt(host, path, 0, Math.min(size, HEAD_BYTES));
  const [line = ""] = String.fromCharCode(...head.subarray(0, LINE_BYTES)).split("\n", 1);
  if (line.startsWith("#!")) {
    const words = new TextDecoder().decode(head.subarray(2, line.length)).trim().split(/[ \t]+/);
    return { kind: "shebang", words, endsInCarriageReturn: line.endsWith("\r") };
  }
  if (LFS_POINTER.test(line)) return { kind: "lfs-pointer" };
  // A shell runs a file as text unless its first line has a NUL, whatever data may follow.
  const isBinary = line.includes("\0") || line.startsWith("\x7fELF");
  if (!isBinary) return { kind: "plain" };
  return { kind: "binary", builds: buildsIn(imageOf(host, path, size, head)) };
}

/** How the system would start a regular file, going by its headers. */
export function headerOf(host: Host, path: string, size: number): Header {
  return once(host, `header ${path}`, (): Header => {
    try {
      return readHeader(host, path, size);
    } catch (error) {
      return { kind: errorCode(error) === "EACCES" ? "denied" : "unknown" };
    }
  });
}
