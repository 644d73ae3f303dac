import { Failure } from "../../host/errors.ts";
import { isMissing } from "../../host/files.ts";
import { own } from "../../text/json.ts";
import { fromCwd } from "../../client/session.ts";
import { shownAction } from "../../inventory/runnables/item.ts";
import { type Captured, captureFolder } from "../../state/snapshots/capture.ts";
import {
  type BaselineRequest,
  readSnapshot,
  type SnapshotEntry,
} from "../../state/snapshots/format.ts";
import { answer, type Operation } from "../../change/operation.ts";
import { storedSnapshotPath } from "./snapshot.ts";

/** One entry that is not as the snapshot has it. */
export interface Difference {
  /** For a hook, the id that `list` shows. */
  id: string;
  /** The kind of thing, such as `hook` or `mcp-server`. */
  kind: string;
  /** The event, server, setting or skill. */
  name: string;
  /** What it does now. Of a removed entry, only the program's name is known. */
  action: string;
  /** Where it is, or was, declared. */
  source: { scope: string; name?: string; file: string; line?: number };
  /** For a changed entry, what about it has changed. */
  changes?: string[];
}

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
}

function changesBetween(old: SnapshotEntry, now: SnapshotEntry): string[] {
  const paths = new Set([...Object.keys(old.scripts), ...Object.keys(now.scripts)]);
  const isRedefined = old.digest !== now.digest;
  const scripts = [...paths].flatMap((path) => {
    const [before, after] = [own(old.scripts, path), own(now.scripts, path)];
    if (before === after || (isRedefined && (!before || !after))) return [];
    const isGone = after === undefined || after === "absent";
    return `the script ${path} ${isGone ? "is gone" : before ? "changed" : "is new"}`;
  });
  return [
    ...isRedefined ? [`its definition changed (it was ${old.id})`] : [],
    ...old.active === now.active ? [] : [now.active ? "it now runs" : "it no longer runs"],
    ...scripts,
  ];
}

/** From the strictest sign that two entries are the same hook to the loosest. */
const LIKENESSES: readonly ((entry: SnapshotEntry) => unknown[])[] = [
  ({ digest, active }) => [digest, active],
  ({ digest }) => [digest],
  ({ kind, name, label, source }) => [kind, name, label, source.scope, source.name],
];

function present({ entry: { id, kind, name, source }, item }: Captured): Difference {
  const { file, line } = item.place;
  return { id, kind, name, action: shownAction(item.action), source: { ...source, file, line } };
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
  let olds = snapshot.entries;
  let news = await captureFolder(session, snapshot.covers);
  const changed: Difference[] = [];
  for (const likeness of LIKENESSES) {
    const keyOf = (entry: SnapshotEntry) => JSON.stringify(likeness(entry));
    const unpaired = Map.groupBy(olds.toReversed(), keyOf);
    news = news.filter((now) => {
      const old = unpaired.get(keyOf(now.entry))?.pop();
      const changes = old ? changesBetween(old, now.entry) : [];
      if (changes.length > 0) changed.push({ ...present(now), changes });
      return !old;
    });
    olds = [...unpaired.values()].flat().reverse();
  }
  const removed = olds.map(({ id, kind, name, label, source }) => {
    return {
      id,
      kind,
      name,
      action: label,
      source: { ...source, file: fromCwd(session, source.file) },
    };
  });
  const added = news.map(present);
  const passed = added.length + removed.length + changed.length === 0;
  return answer({ schema: 1, folder: session.cwd, baseline, passed, added, removed, changed });
};
