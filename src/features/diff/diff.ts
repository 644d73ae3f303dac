import { Failure } from "../../host/errors.ts";
import { isMissing } from "../../host/files.ts";
import { fromCwd } from "../../client/session.ts";
import { shownAction } from "../../inventory/runnables/item.ts";
import { type Captured, captureFolder } from "../../state/snapshots/capture.ts";
import {
  compare,
  type Difference,
  outdatedAdvice,
  removedEntry,
} from "../../state/snapshots/compare.ts";
import { type BaselineRequest, readSnapshot } from "../../state/snapshots/format.ts";
import { answer, type Operation } from "../../change/operation.ts";
import { storedSnapshotPath } from "./snapshot.ts";

/** What `diff` gives. */
export interface DiffReport {
  /** The version of this shape. */
  schema: 1;
  /** The folder that was compared. */
  folder: string;
  /** The file that it was compared with. */
  baseline: string;
  /** Nothing has changed. */
  passed: boolean;
  /** Entries that the snapshot lacks. */
  added: Difference[];
  /** Entries that only the snapshot has. */
  removed: Difference[];
  /** Entries that are in both and differ. */
  changed: Difference[];
  /** What bears on the whole answer. */
  notes: string[];
}

function present({ entry: { id, kind, name, source }, item }: Captured): Difference {
  const { file, line } = item.place;
  return { id, kind, name, action: shownAction(item), source: { ...source, file, line } };
}

/** Compares the folder with its stored snapshot, or with a baseline. */
export const diff: Operation<BaselineRequest, DiffReport> = async ({ session }, request) => {
  const baseline = request.baseline === undefined
    ? storedSnapshotPath(session)
    : fromCwd(session, request.baseline);
  if (request.baseline === undefined && isMissing(session.host, baseline)) {
    throw new Failure("This folder has no snapshot yet. Run `hookwarden snapshot` first.");
  }
  const snapshot = readSnapshot(session.host, baseline);
  const { compared, removed: gone } = compare(
    snapshot,
    await captureFolder(session, snapshot.covers),
  );
  const added = compared.filter(({ old }) => !old).map(({ now }) => present(now));
  const removed = gone.map((entry) => removedEntry(session, entry));
  const changed = compared.filter(({ changes }) => changes.length > 0)
    .map(({ now, changes }) => ({ ...present(now), changes }));
  const passed = added.length + removed.length + changed.length === 0;
  const notes = [!passed && outdatedAdvice(snapshot, baseline) || []].flat();
  return answer({
    schema: 1,
    folder: session.cwd,
    baseline,
    passed,
    added,
    removed,
    changed,
    notes,
  });
};
