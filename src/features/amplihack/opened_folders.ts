import { causeOf, Failure, isAbsent } from "../../host/errors.ts";
import { statOf } from "../../host/files.ts";
import { type Listed, listFolder } from "../../host/folders.ts";
import type { Host } from "../../host/host.ts";
import { openedProjects } from "../../client/projects.ts";
import { placesIn, type Session } from "../../client/session.ts";
import { sessionStart, TRANSCRIPT_SUFFIX, transcriptsDir } from "../../client/transcripts.ts";
import { followRedirect } from "../../inventory/settings.ts";
import type { OpenedFolder } from "../../state/memory.ts";

function listOrFail(host: Host, folder: string): Listed[] {
  const listed = listFolder(host, folder);
  if (Array.isArray(listed)) return listed;
  throw new Failure(`${folder} cannot be read (${listed.cause})`);
}

function startFolderIn(host: Host, transcript: string): string | undefined {
  try {
    return sessionStart(host, transcript)?.cwd;
  } catch (error) {
    if (isAbsent(error)) return undefined;
    throw new Failure(`${transcript} cannot be read (${causeOf(error)})`);
  }
}

function sizeOf(host: Host, file: string): number {
  return statOf(host, file)?.size ?? 0;
}

function* recordedFolders(session: Session): Generator<OpenedFolder> {
  const { host, projectsFile } = session;
  const evidenceSize = sizeOf(host, projectsFile);
  const projects = openedProjects(session);
  if (!(projects instanceof Map)) {
    throw new Failure(`${projectsFile} cannot be read (${projects.cause})`);
  }
  for (const folder of projects.keys()) yield { folder, evidence: projectsFile, evidenceSize };
}

/**
 * The folders that the client has been started in, read only as far as the caller asks. Throws when
 * a record of them cannot be read, since a folder that it names might need the global hooks.
 */
export function* openedFolders(session: Session, first?: OpenedFolder): Generator<OpenedFolder> {
  if (first) yield first;
  const { host, home, configDir } = session;
  yield* recordedFolders(session);

  // A hook inherits a `CLAUDE_CONFIG_DIR` that the user file sets, which leaves the record at home.
  const atHome = { ...session, ...placesIn(home) };
  if (atHome.configDir !== configDir && followRedirect(atHome).configDir === configDir) {
    yield* recordedFolders(atHome);
  }

  // Headless sessions leave only a transcript.
  for (const project of listOrFail(host, transcriptsDir(session))) {
    for (const { name, path, isFolder } of project.isFolder ? listOrFail(host, project.path) : []) {
      const folder = !isFolder && name.endsWith(TRANSCRIPT_SUFFIX) && startFolderIn(host, path);
      if (!folder) continue;
      yield { folder, evidence: path, evidenceSize: sizeOf(host, path) };
      break;
    }
  }
}
