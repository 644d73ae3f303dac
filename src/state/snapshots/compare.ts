import { own } from "../../text/json.ts";
import { fromCwd, type Session } from "../../client/session.ts";
import type { Captured } from "./capture.ts";
import type { Snapshot, SnapshotEntry } from "./format.ts";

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

export function removedEntry(
  session: Session,
  { id, kind, name, label, source }: SnapshotEntry,
): Difference {
  return {
    id,
    kind,
    name,
    action: label,
    source: { ...source, file: fromCwd(session, source.file) },
  };
}

/** An entry as it is now, with what the snapshot has for it. */
export interface Compared {
  now: Captured;
  old?: SnapshotEntry;
  /** What has changed since `old`. */
  changes: string[];
}

/** The first format also listed the files that were named and not there. */
function digestIn({ scripts }: SnapshotEntry, path: string): string | undefined {
  const digest = own(scripts, path);
  return digest === "absent" ? undefined : digest;
}

function scriptChanges(old: SnapshotEntry, now: SnapshotEntry): string[] {
  const paths = new Set([...Object.keys(old.scripts), ...Object.keys(now.scripts)]);
  const [was, is] = [old, now].map(({ executable }) => executable && new Set(executable));
  return [...paths].flatMap((path) => {
    const [before, after] = [digestIn(old, path), digestIn(now, path)];
    if (before === after) {
      const isModeChanged = before && was && is && was.has(path) !== is.has(path);
      return isModeChanged
        ? `the script ${path} ${is.has(path) ? "gained" : "lost"} its execute bit`
        : [];
    }
    // Another definition is bound to name other files.
    if (old.digest !== now.digest && (!before || !after)) return [];
    return `the script ${path} ${!after ? "is gone" : before ? "changed" : "is new"}`;
  });
}

function changesBetween(
  old: SnapshotEntry,
  now: SnapshotEntry,
  covers: Snapshot["covers"],
): string[] {
  // In a repository, the file decides which sessions get an entry. A plugin's moves with each version.
  const hasMoved = covers === "repository" && old.source.file !== now.source.file;
  return [
    ...old.digest !== now.digest ? [`its definition changed (it was ${old.id})`] : [],
    ...hasMoved ? [`it has moved from ${old.source.file}`] : [],
    ...old.active === now.active ? [] : [now.active ? "it now runs" : "it no longer runs"],
    ...scriptChanges(old, now),
  ];
}

/** From the strictest sign that two entries are the same to the loosest. */
const LIKENESSES: readonly ((entry: SnapshotEntry) => unknown[])[] = [
  ({ digest, active, source }) => [digest, source.file, active],
  ({ digest, source }) => [digest, source.file],
  ({ digest, active }) => [digest, active],
  ({ digest }) => [digest],
  ({ kind, name, label, source }) => [kind, name, label, source.scope, source.name],
  // Nothing but a hook shares its name with others of its kind in one file.
  ({ kind, name, source, id }) => kind === "hook" ? [id] : [kind, name, source.file],
];

/** A local file is seldom committed, and a permission that it no longer gives endangers nothing. */
function isMissed({ kind, source }: SnapshotEntry): boolean {
  return kind !== "grant" || !source.file.endsWith(".claude/settings.local.json");
}

/** Pairs the present entries with a snapshot's. */
export function compare({ entries, covers }: Snapshot, present: readonly Captured[]) {
  const compared = present.map((now): Compared => ({ now, changes: [] }));
  let olds = entries;
  for (const likeness of LIKENESSES) {
    const keyOf = (entry: SnapshotEntry) => JSON.stringify(likeness(entry));
    const unpaired = Map.groupBy(olds.toReversed(), keyOf);
    for (const one of olds.length > 0 ? compared.filter(({ old }) => !old) : []) {
      one.old = unpaired.get(keyOf(one.now.entry))?.pop();
      if (one.old) one.changes = changesBetween(one.old, one.now.entry, covers);
    }
    olds = [...unpaired.values()].flat().reverse();
  }
  return { compared, removed: olds.filter(isMissed) };
}

/** What to say when a snapshot of the first format differs, which may be only for that reason. */
export function outdatedAdvice({ version }: Snapshot, file: string): string | undefined {
  return version === 1
    ? `${file} was taken by release 0.1.0, which covered less. Review the differences, and take a new one.`
    : undefined;
}
