import { attempt } from "../host/errors.ts";
import { statOf } from "../host/files.ts";
import type { FileInfo, Host } from "../host/host.ts";
import { child, isAbsolute, splitPathList, withSlashes } from "../host/paths.ts";

const WINDOWS_ENDINGS = ["", ".exe", ".cmd", ".bat"];

/** As much of a `#!` line as Linux reads. */
const HEAD_BYTES = 256;

export function isExecutable(host: Host, { mode, uid }: FileInfo): boolean {
  if (host.platform === "windows" || mode === null) return true;
  const me = host.uid();
  return (mode & (me === 0 ? 0o111 : me === uid ? 0o100 : 0o011)) !== 0;
}

/** The file that starting `path` would run, which on Windows may have an ending added. */
export function programFile(host: Host, path: string): string | undefined {
  const endings = host.platform === "windows" ? WINDOWS_ENDINGS : [""];
  return endings.map((ending) => path + ending).find((file) => statOf(host, file)?.isFile);
}

/** Finds a bare name as the shell does. Entries that depend on the working folder do not count. */
export function findOnPath(host: Host, searchPath: string, name: string): string | undefined {
  for (const folder of splitPathList(host.platform, searchPath)) {
    if (!isAbsolute(host.platform, folder)) continue;
    const file = programFile(host, child(withSlashes(host.platform, folder), name));
    const info = file && statOf(host, file);
    if (info && isExecutable(host, info)) return file;
  }
  return undefined;
}

export type Header =
  | { kind: "native" | "plain" | "unreadable" }
  | { kind: "shebang"; words: string[]; endsInCarriageReturn: boolean };

/** How the system would start a regular file, going by its first bytes. */
export function headerOf(host: Host, path: string): Header {
  const bytes = attempt(() => {
    const file = host.files.open(path);
    try {
      const buffer = new Uint8Array(HEAD_BYTES);
      return buffer.subarray(0, file.read(buffer) ?? 0);
    } finally {
      file.close();
    }
  });
  if (!bytes) return { kind: "unreadable" };
  const [line = ""] = String.fromCharCode(...bytes).split("\n", 1);
  if (!line.startsWith("#!")) return { kind: bytes.includes(0) ? "native" : "plain" };
  const words = new TextDecoder().decode(bytes.subarray(2, line.length)).trim().split(/[ \t]+/);
  return { kind: "shebang", words, endsInCarriageReturn: line.endsWith("\r") };
}
