import { canonical } from "../text/json.ts";
import type { Session } from "../client/session.ts";
import {
  dropRecord,
  isReadable,
  journalFiles,
  type JournalRecord,
  readJournal,
  type UnreadableRecord,
} from "./journal.ts";

/** Records of each kind. Kinds never push each other out, so the journal holds at most 120. */
const MOST_OF_A_KIND = 20;

function removedBy({ changes }: JournalRecord): string[] {
  return changes.flatMap((change) =>
    change.kind === "remove" ? canonical([change.file, { ...change.at, index: null }]) : []
  );
}

function kindOf(record: JournalRecord | UnreadableRecord): string {
  // One read may fail by chance, and must not make a record compete with those of undos.
  if (!isReadable(record)) return "unreadable";
  if (record.command === "undo") return "undo";
  return `${record.automatic ? "automatic" : "by hand"} ${
    record.changes.some(({ kind }) => kind === "remove")
  }`;
}

/** The records of one kind, newest first, with those last whose hooks a newer one holds too. */
function byWorth(records: readonly (JournalRecord | UnreadableRecord)[]) {
  const held = new Set<string>();
  const { unique = [], repeated = [] } = Object.groupBy(records, (record) => {
    const hooks = isReadable(record) ? removedBy(record) : [];
    const isRepeated = hooks.length > 0 && hooks.every((key) => held.has(key));
    for (const key of hooks) held.add(key);
    return isRepeated ? "repeated" : "unique";
  });
  return [...unique, ...repeated];
}

/** Drops the records past the bound, and what killed processes have left. Needs the lock. */
export async function trimJournal(session: Session): Promise<void> {
  const files = journalFiles(session);
  if (files.size <= MOST_OF_A_KIND) return;
  const kinds = Map.groupBy(await readJournal(session), kindOf);
  const kept = new Set(
    [...kinds.values()].flatMap((records) =>
      records.length > MOST_OF_A_KIND ? byWorth(records).slice(0, MOST_OF_A_KIND) : records
    )
      .flatMap((record) => isReadable(record) ? record.numbers : record.id),
  );
  dropRecord(session, [...files.keys()].filter((number) => !kept.has(number)));
}
