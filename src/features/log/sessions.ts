import { attempt, Failure } from "../../host/errors.ts";
import { statOf } from "../../host/files.ts";
import { entriesOf } from "../../host/folders.ts";
import type { Host } from "../../host/host.ts";
import { baseName, samePath } from "../../host/paths.ts";
import type { Session } from "../../client/session.ts";
import {
  debugDir,
  isSlugOf,
  sessionStart,
  TRANSCRIPT_SUFFIX,
  transcriptsDir,
} from "../../client/transcripts.ts";
import { debugEnd, debugFolder, debugStart } from "./debug_log.ts";
import { filesIn, modifiedOf } from "./record_files.ts";

const DEBUG_SUFFIX = ".txt";

/** The files that one session of the client has left. */
export interface Recording {
  id: string;
  transcript?: string;
  debugLog?: string;
  /** When its files were last written. */
  modified: number;
  /** The start folder, where the files say. */
  folder?: string;
}

export interface Selection {
  /** A session's id, or the start of one. */
  session?: string;
  since?: number;
  allFolders?: boolean;
  /** A debug log or transcript to read in place of those that the client keeps. */
  file?: string;
}

function withFolder(host: Host, recording: Recording): Recording {
  const { transcript, debugLog } = recording;
  const folder = (transcript && attempt(() => sessionStart(host, transcript))?.cwd) ??
    (debugLog && attempt(() => debugFolder(host, debugLog)));
  return { ...recording, folder };
}

/** The sessions that may belong to the folder, newest first. Names and dates alone are read. */
function listRecordings(session: Session, everywhere: boolean): Recording[] {
  const { host, cwd } = session;
  const debugLogs = new Map(
    filesIn(host, debugDir(session), DEBUG_SUFFIX).map(({ id, path }) => [id, path]),
  );
  const recordings: Recording[] = [];
  const projects = entriesOf(host, transcriptsDir(session)).filter(({ isFolder }) => isFolder);
  const isWanted = (name: string) => everywhere || isSlugOf(cwd, name);
  for (const project of projects.filter(({ name }) => isWanted(name))) {
    for (const { id, path: transcript } of filesIn(host, project.path, TRANSCRIPT_SUFFIX)) {
      const debugLog = debugLogs.get(id);
      debugLogs.delete(id);
      recordings.push({
        id,
        transcript,
        debugLog,
        modified: modifiedOf(host, transcript, debugLog),
      });
    }
  }
  // A debug log with no transcript anywhere is a session that kept no history.
  for (const project of debugLogs.size > 0 ? projects.filter(({ name }) => !isWanted(name)) : []) {
    for (const { id } of filesIn(host, project.path, TRANSCRIPT_SUFFIX)) debugLogs.delete(id);
  }
  for (const [id, debugLog] of debugLogs) {
    recordings.push({ id, debugLog, modified: modifiedOf(host, debugLog) });
  }
  return recordings.sort((a, b) => b.modified - a.modified);
}

function namedFile(host: Host, file: string): Recording {
  const info = statOf(host, file);
  if (!info?.isFile) {
    throw new Failure(
      `Cannot read ${file}: ${info ? "it is not a regular file" : "it does not exist"}`,
    );
  }
  const kind = file.endsWith(TRANSCRIPT_SUFFIX) ? "transcript" : "debugLog";
  return withFolder(host, { id: baseName(file), [kind]: file, modified: modifiedOf(host, file) });
}

function namedSession(session: Session, prefix: string): Recording {
  const [found, ...others] = listRecordings(session, true).filter(({ id }) =>
    id.startsWith(prefix)
  );
  if (!found) throw new Failure(`No session has the id "${prefix}"`);
  if (others.some(({ id }) => id !== found.id)) {
    throw new Failure(`The id "${prefix}" fits ${others.length + 1} sessions; give more of it`);
  }
  return withFolder(session.host, found);
}

/** The sessions to show, oldest first. By default that is the latest one in this folder. */
export function selectRecordings(session: Session, selection: Selection): Recording[] {
  const { host, cwd } = session;
  const { since, allFolders = false } = selection;
  if (selection.file !== undefined) return [namedFile(host, selection.file)];
  if (selection.session !== undefined) return [namedSession(session, selection.session)];
  const chosen: Recording[] = [];
  for (const listed of listRecordings(session, allFolders)) {
    if (since !== undefined && listed.modified < since) break;
    const recording = withFolder(host, listed);
    // Several folders can share a slug. A log that names no folder might be this one's.
    if (!allFolders && !samePath(host.platform, recording.folder ?? cwd, cwd)) continue;
    chosen.push(recording);
    if (since === undefined && !allFolders) break;
  }
  return chosen.reverse();
}

/**
 * The transcript of this folder that began while a `--debug-file` was being written, if only one
 * did.
 */
export function transcriptDuring(session: Session, debugLog: string): string | undefined {
  const start = attempt(() => debugStart(session.host, debugLog)) ?? Infinity;
  const starts = listRecordings(session, false).flatMap(({ transcript, modified }) => {
    const began = transcript && modified >= start &&
      attempt(() => sessionStart(session.host, transcript));
    return began && began.time >= start ? { transcript, time: began.time } : [];
  });
  const end = starts.length > 0 && attempt(() => debugEnd(session.host, debugLog)) || -Infinity;
  const [only, another] = starts.filter(({ time }) => time <= end);
  return another ? undefined : only?.transcript;
}
