/** The bounded part of this folder's transcripts that doctor reads. It parses none of it. */

import { attempt } from "../../../host/errors.ts";
import { entriesOf } from "../../../host/folders.ts";
import type { Host } from "../../../host/host.ts";
import { LIMITS } from "../../../host/limits.ts";
import { readRange } from "../../../host/lines.ts";
import type { Session } from "../../../client/session.ts";
import { isSlugOf, TRANSCRIPT_SUFFIX, transcriptsDir } from "../../../client/transcripts.ts";
import { filesIn, modifiedOf, transcriptFiles } from "../record_files.ts";

/** The two ends of one transcript. A line at a cut is broken. */
export interface Excerpt {
  /** Absent when the tail is the whole file. */
  head?: string;
  tail: string;
}

export interface SessionExcerpts {
  id: string;
  transcript: string;
  /** Its own and its subagents'. */
  excerpts: Excerpt[];
}

function excerptOf(host: Host, file: string, tailBytes: number): Excerpt[] {
  const headBytes = LIMITS.transcriptHeadBytes;
  return attempt(() => {
    const { size } = host.files.stat(file);
    if (size <= headBytes + tailBytes) return [{ tail: readRange(host, file, 0, size) }];
    const head = readRange(host, file, 0, headBytes);
    return [{ head, tail: readRange(host, file, size - tailBytes, size) }];
  }) ?? [];
}

function newest<T>(host: Host, items: T[], fileOf: (item: T) => string, count: number): T[] {
  return items.map((item) => ({ item, modified: modifiedOf(host, fileOf(item)) }))
    .sort((a, b) => b.modified - a.modified).slice(0, count).map(({ item }) => item);
}

/** The latest sessions that are filed under this folder's name, which another folder may share. */
export function latestExcerpts(session: Session): SessionExcerpts[] {
  const { host, cwd } = session;
  const all = entriesOf(host, transcriptsDir(session)).filter(({ name }) => isSlugOf(cwd, name))
    .flatMap(({ path }) => filesIn(host, path, TRANSCRIPT_SUFFIX));
  return newest(host, all, ({ path }) => path, LIMITS.recentSessions).map(({ id, path }) => {
    const subagents = transcriptFiles(host, path).slice(1);
    const excerpts = newest(host, subagents, String, LIMITS.recentSubagents)
      .flatMap((file) => excerptOf(host, file, LIMITS.subagentTailBytes));
    excerpts.push(...excerptOf(host, path, LIMITS.sessionTailBytes));
    return { id, transcript: path, excerpts };
  });
}

/** A part of each record that transcript.ts can read as a failure, or as a block by accident. */
const TROUBLE =
  /hook(?:_(?:non_)?blocking_error|_error_during|_cancelled|_response| error: \[|:\\n\[| feedback:\\n\[)/;

export function mayShowFailure({ excerpts }: SessionExcerpts): boolean {
  return excerpts.some(({ head = "", tail }) => TROUBLE.test(tail) || TROUBLE.test(head));
}
