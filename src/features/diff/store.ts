import { attempt, causeOf, Failure } from "../../host/errors.ts";
import { isMissing, realOrGiven, statOf } from "../../host/files.ts";
import { entriesOf } from "../../host/folders.ts";
import { child, parent } from "../../host/paths.ts";
import { writeOwnFile } from "../../host/writing.ts";
import type { Session } from "../../client/session.ts";
import { printableJson } from "../../text/escape.ts";
import { fingerprint } from "../../text/hash.ts";
import { inStateDir } from "../../state/locked.ts";
import { stateDir } from "../../state/places.ts";
import { captureFolder, snapshotOf } from "./capture.ts";
import { readSnapshot, type Snapshot } from "./format.ts";

const MAX_FOLDERS = 200;

/** Where the snapshot of the session's folder is kept. */
export function storedSnapshotPath(session: Session): string {
  return child(stateDir(session), `snapshots/${fingerprint(session.cwd)}.json`);
}

function keepInState(session: Session, path: string, text: string): void {
  const { host } = session;
  inStateDir(session, () => {
    host.files.makeFolder(parent(path));
    writeOwnFile(host, path, text);
  });
  const newestFirst = entriesOf(host, parent(path))
    .map((entry) => ({ ...entry, time: statOf(host, entry.path)?.mtime?.getTime() ?? 0 }))
    .sort((a, b) => b.time - a.time);
  for (const old of newestFirst.slice(MAX_FOLDERS)) attempt(() => host.files.remove(old.path));
}

/** There is no backup of an output file, so only an earlier snapshot is ever overwritten. */
function assertOverwritable({ host }: Session, path: string): void {
  const info = statOf(host, path);
  if (isMissing(host, path) || (info?.isFile && info.size === 0)) return;
  if (!attempt(() => readSnapshot(host, path))) {
    throw new Failure(`Left ${path} unchanged: it exists and is not a snapshot`);
  }
}

function writeOutput({ host }: Session, path: string, text: string): void {
  try {
    const target = realOrGiven(host, path);
    const mode = statOf(host, target)?.mode ?? 0o644;
    writeOwnFile(host, target, text);
    if (host.platform !== "windows") host.files.chmod(target, mode & 0o7777);
  } catch (error) {
    throw new Failure(`Cannot write ${path}: ${causeOf(error)}`);
  }
}

/** Records the folder in the state folder, or with `output` the repository's part in that file. */
export async function saveSnapshot(
  session: Session,
  { output, dryRun }: { output?: string; dryRun?: boolean },
): Promise<{ file: string; snapshot: Snapshot }> {
  const covers = output === undefined ? "session" : "repository";
  const file = output ?? storedSnapshotPath(session);
  if (output !== undefined) assertOverwritable(session, file);
  const snapshot = snapshotOf(covers, await captureFolder(session, covers));
  const write = output === undefined ? keepInState : writeOutput;
  if (!dryRun) write(session, file, `${printableJson(snapshot, 2)}\n`);
  return { file, snapshot };
}
