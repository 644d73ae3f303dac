import { statOf } from "../../host/files.ts";
import { entriesOf } from "../../host/folders.ts";
import type { Host } from "../../host/host.ts";
import { child } from "../../host/paths.ts";
import { TRANSCRIPT_SUFFIX } from "../../client/transcripts.ts";

export function filesIn(
  host: Host,
  folder: string,
  suffix: string,
): { id: string; path: string }[] {
  return entriesOf(host, folder).filter(({ name, isFolder }) => !isFolder && name.endsWith(suffix))
    .map(({ name, path }) => ({ id: name.slice(0, -suffix.length), path }));
}

export function modifiedOf(host: Host, ...files: (string | undefined)[]): number {
  return Math.max(...files.map((file) => file && statOf(host, file)?.mtime?.getTime() || 0));
}

/** A transcript and those of its subagents. */
export function transcriptFiles(host: Host, transcript: string): string[] {
  const subagents = child(transcript.slice(0, -TRANSCRIPT_SUFFIX.length), "subagents");
  return [transcript, ...filesIn(host, subagents, TRANSCRIPT_SUFFIX).map(({ path }) => path)];
}
