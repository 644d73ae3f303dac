import { uncached } from "../host/cached.ts";
import { attempt, causeOf, isAbsent } from "../host/errors.ts";
import { isMissing, realOrGiven } from "../host/files.ts";
import { isAbsolute } from "../host/paths.ts";
import { type Listed, listFolder } from "../host/folders.ts";
import type { Host } from "../host/host.ts";
import { readLines } from "../host/lines.ts";
import { isObject } from "../text/json.ts";
import { openedProjects } from "../client/projects.ts";
import { placesIn, type Session } from "../client/session.ts";
import {
  isSlugOf,
  sessionStart,
  TRANSCRIPT_SUFFIX,
  transcriptsDir,
} from "../client/transcripts.ts";
import { followRedirect } from "./settings.ts";

/** A folder that the client has been started in. */
interface OpenedFolder {
  folder: string;
}

/** A record that cannot be read, and so might name any folder. */
export interface UnreadRecord {
  unread: string;
}

type Records = Generator<OpenedFolder | UnreadRecord>;

function unread(path: string, cause: string): UnreadRecord {
  return { unread: `${path} cannot be read (${cause})` };
}

function* recordedFolders(session: Session): Records {
  const projects = openedProjects(session);
  if (!(projects instanceof Map)) return yield unread(projects.file, projects.cause);
  for (const folder of projects.keys()) yield { folder };
}

/** A session that ended before its first prompt leaves whole lines, none of which names a folder. */
function isOnlyBookkeeping(host: Host, transcript: string): boolean {
  let hasLines = false;
  for (const line of readLines(host, transcript)) {
    const record = attempt<unknown>(() => JSON.parse(line));
    if (!isObject(record) || "cwd" in record) return false;
    hasLines = true;
  }
  return hasLines;
}

/** Folders whose names differ only outside ASCII letters and digits share one of these. */
function* transcriptFolders(host: Host, project: Listed, known: Set<string>): Records {
  const listed = listFolder(host, project.path);
  if (!Array.isArray(listed)) return yield unread(project.path, listed.cause);
  let nameless: string | undefined;
  let isNamed = false;
  for (const { name, path, isFolder } of listed) {
    if (isFolder || !name.endsWith(TRANSCRIPT_SUFFIX)) continue;
    try {
      const folder = sessionStart(host, path)?.cwd;
      isNamed ||= !!folder;
      if (folder) yield { folder };
      else if (isOnlyBookkeeping(host, path)) nameless = path;
      else yield unread(path, "it is empty or damaged");
    } catch (error) {
      if (!isAbsent(error)) yield unread(path, causeOf(error));
    }
  }
  if (nameless && !isNamed && ![...known].some((folder) => isSlugOf(folder, project.name))) {
    yield unread(nameless, "it names no folder");
  }
}

/** The folders that the client has been started in, read only as far as the caller asks. */
function* openedFolders(session: Session): Records {
  const { host, home, configDir, cwd } = session;
  // A hook inherits a `CLAUDE_CONFIG_DIR` that the user file sets, which leaves the record at home.
  const atHome = { ...session, ...placesIn(home) };
  const isMoved = atHome.configDir !== configDir && followRedirect(atHome).configDir === configDir;
  const known = new Set([cwd]);
  for (const owner of isMoved ? [session, atHome] : [session]) {
    for (const record of recordedFolders(owner)) {
      if ("folder" in record) known.add(record.folder);
      yield record;
    }
  }

  // Headless sessions leave only a transcript.
  const projects = listFolder(host, transcriptsDir(session));
  if (!Array.isArray(projects)) return yield unread(transcriptsDir(session), projects.cause);
  for (const project of projects) {
    if (project.isFolder) yield* transcriptFolders(uncached(host), project, known);
  }
}

/** Each opened folder that is still there, once and by its real path, but for the session's own. */
export function* otherFolders(
  session: Session,
): Records {
  const { host, cwd } = session;
  const seen = new Set([cwd]);
  for (const opened of openedFolders(session)) {
    if ("unread" in opened) yield opened;
    else if (isAbsolute(host.platform, opened.folder) && !isMissing(host, `${opened.folder}/.`)) {
      const folder = realOrGiven(host, opened.folder);
      if (!seen.has(folder)) yield { folder };
      seen.add(folder);
    }
  }
}
