import { once } from "../host/cached.ts";
import { readFile } from "../host/files.ts";
import type { Host } from "../host/host.ts";
import { LIMITS } from "../host/limits.ts";
import { lineFinder } from "../text/positions.ts";
import type { Code } from "./facts.ts";

/** A script's text, unless it is a binary, past the limit or cannot be read. */
export function scriptAt(host: Host, file: string): Code | undefined {
  return once(host, `script ${file}`, () => {
    const content = readFile(host, file, LIMITS.scriptBytes);
    if (content.state !== "read" || content.bytes.includes(0)) return undefined;
    const text = new TextDecoder().decode(content.bytes);
    const lineAt = lineFinder(text);
    return { text, file, placeAt: (offset) => ({ file, line: lineAt(offset) }) };
  });
}
