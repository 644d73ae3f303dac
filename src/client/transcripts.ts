import { attempt } from "../host/errors.ts";
import type { Host } from "../host/host.ts";
import { readLines } from "../host/lines.ts";
import { child, driveOf, withSlashes } from "../host/paths.ts";
import { asObject, asText } from "../text/json.ts";
import type { Session } from "./session.ts";

export const TRANSCRIPT_SUFFIX = ".jsonl";

/** The first lines are bookkeeping; the start folder follows within a few. */
const HEAD_LINES = 200;

/** A longer slug is cut here and ends in a hash. */
const MAX_SLUG_LENGTH = 200;

export function transcriptsDir(session: Session): string {
  return child(session.configDir, "projects");
}

export function debugDir(session: Session): string {
  return child(session.configDir, "debug");
}

/**
 * Whether transcripts of sessions in `folder` go under this name. Several folders can share one.
 * The name has a drive letter as the first of those sessions had it.
 */
export function isSlugOf(folder: string, name: string): boolean {
  const isSameDrive = driveOf(folder)?.toLowerCase() === `${name.charAt(0).toLowerCase()}:`;
  const slug = (isSameDrive ? name.charAt(0) + folder.slice(1) : folder).replace(
    /[^a-zA-Z0-9]/g,
    "-",
  );
  return slug.length > MAX_SLUG_LENGTH
    ? name.startsWith(slug.slice(0, MAX_SLUG_LENGTH))
    : name === slug;
}

/** Where and when a transcript's session started. */
export function sessionStart(host: Host, file: string): { cwd: string; time: number } | undefined {
  let linesLeft = HEAD_LINES;
  for (const line of readLines(host, file)) {
    const record = asObject(line.includes('"cwd"') && attempt(() => JSON.parse(line)));
    const cwd = asText(record.cwd);
    const time = Date.parse(asText(record.timestamp) ?? "");
    if (cwd) return { cwd: withSlashes(host.platform, cwd), time };
    if (--linesLeft === 0) break;
  }
  return undefined;
}
