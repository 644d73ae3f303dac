import { attempt, Failure } from "../../host/errors.ts";
import { isMissing, statOf } from "../../host/files.ts";
import { oldestIn } from "../../host/folders.ts";
import { parent } from "../../host/paths.ts";
import { printableJson } from "../../text/escape.ts";
import { fromCwd, type Session } from "../../client/session.ts";
import { captureFolder, snapshotOf } from "../../state/snapshots/capture.ts";
import { readSnapshot, type Snapshot } from "../../state/snapshots/format.ts";
import { storedSnapshotPath } from "../../state/snapshots/place.ts";
import type { Operation } from "../../change/operation.ts";

const MAX_FOLDERS = 200;

/** Options of `snapshot`. */
export interface SnapshotRequest {
  /** Writes the repository's own entries to this file, in place of the state folder. */
  output?: string;
  /** Decides and reports as usual, and writes nothing. */
  dryRun?: boolean;
}

/** What `snapshot` recorded. */
export interface SnapshotReport {
  /** The version of this shape. */
  schema: 1;
  /** Nothing was written. */
  dryRun: boolean;
  /** Where it is stored. */
  file: string;
  /** The contents of that file. */
  snapshot: Snapshot;
}

/** There is no backup of an output file, so only an earlier snapshot is ever overwritten. */
function assertOverwritable({ host }: Session, path: string): void {
  const info = statOf(host, path);
  if (isMissing(host, path) || (info?.isFile && info.size === 0)) return;
  if (!attempt(() => readSnapshot(host, path))) {
    throw new Failure(`Left ${path} unchanged: it exists and is not a snapshot`);
  }
}

export const takeSnapshot: Operation<SnapshotRequest, SnapshotReport> = async (
  { session },
  { output },
) => {
  const covers = output === undefined ? "session" : "repository";
  const file = output === undefined ? storedSnapshotPath(session) : fromCwd(session, output);
  if (output !== undefined) assertOverwritable(session, file);
  const snapshot = snapshotOf(covers, await captureFolder(session, covers));
  const outputs = new Map<string, string | null>([[file, `${printableJson(snapshot, 2)}\n`]]);
  for (
    const path of output === undefined
      ? oldestIn(session.host, parent(file), MAX_FOLDERS - 1, file)
      : []
  ) {
    outputs.set(path, null);
  }
  return { changes: [], outputs, report: ({ dryRun }) => ({ schema: 1, dryRun, file, snapshot }) };
};
