import { causeOf, Failure } from "../../host/errors.ts";
import { readFile } from "../../host/files.ts";
import type { Session } from "../../client/session.ts";
import { inverse } from "../../change/change.ts";
import {
  fingerprintOf,
  inJournal,
  isReadable,
  type JournalRecord,
  readBackup,
} from "../../change/journal.ts";
import {
  type Applied,
  type EditReport,
  editReport,
  type Operation,
} from "../../change/operation.ts";
import { filesOf, undoableRecords } from "./changes.ts";

/** Options of `undo`. */
export interface UndoRequest {
  /** The number of the change. By default the latest. */
  change?: number;
  /** Decides and reports as usual, and writes nothing. */
  dryRun?: boolean;
}

/** What `undo` did with one file. */
export interface UndoneFile extends Partial<EditReport> {
  /** Its absolute path. */
  file: string;
  /**
   * `exact`: it has its earlier bytes again. `merged`: later edits were kept. `unchanged`: the
   * change was no longer in it.
   */
  result: "exact" | "merged" | "unchanged";
}

/** A change that was reversed. */
export interface UndoReport {
  /** The version of this shape. */
  schema: 1;
  /** Nothing was written. */
  dryRun: boolean;
  /** Its number. */
  id: number;
  /** The command that made it. */
  command: string;
  /** When it was made, in ISO 8601. */
  time: string;
  /** Each file that it had changed. */
  files: UndoneFile[];
}

async function chosenRecord(session: Session, change: number | undefined): Promise<JournalRecord> {
  const record = (await undoableRecords(session)).find(({ id }) => (change ?? id) === id);
  if (!record) {
    throw new Failure(
      change === undefined
        ? "There is nothing to undo"
        : `There is no change ${change} to undo. See: hookwarden undo --list`,
    );
  }
  if (!isReadable(record)) throw record.failure;
  return record;
}

/** The earlier bytes of each file that is still as the change left it. */
function exactReturns(session: Session, { id, rewrites }: JournalRecord) {
  const exact = new Map<string, Uint8Array | null>();
  for (const rewrite of rewrites) {
    const { file, before, after } = rewrite;
    const backup = readBackup(session, rewrite);
    const content = readFile(session.host, file);
    if (content.state === "absent" && before !== null && after !== null) {
      throw new Failure(
        `Cannot undo change ${id}: ${file} is not there. Put it back, or see: hookwarden undo --list`,
      );
    }
    const bytes = content.state === "read" ? content.bytes : null;
    if (content.state !== "unreadable" && fingerprintOf(bytes) === after) exact.set(file, backup);
  }
  return exact;
}

/** Reverses one change. Whatever stops it, the change stays in the journal. */
export const undo: Operation<UndoRequest, UndoReport> = async ({ session }, { change }) => {
  const record = await chosenRecord(session, change);
  const { id, command, time, rewrites } = record;
  const exact = exactReturns(session, record);
  const resultOf = (file: string, edits: readonly Applied[]): UndoneFile => {
    const edit = edits.find((one) => one.file === file);
    if (!edit) return { file, result: "unchanged" };
    const isExact = exact.has(file) || !rewrites.some((one) => one.file === file);
    return { ...editReport(edit), result: isExact ? "exact" : "merged" };
  };
  return {
    changes: record.changes.map(inverse).reverse(),
    exact,
    journal: { command: "undo", undoes: record },
    report: ({ dryRun, edits }) => ({
      schema: 1,
      dryRun,
      id,
      command,
      time: new Date(time).toISOString(),
      files: filesOf(record).map((file) => resultOf(file, edits)),
    }),
    failed(error) {
      const { backup } = rewrites.find(({ file }) => causeOf(error).includes(file)) ?? {};
      if (!backup) throw error;
      throw new Failure(
        `${causeOf(error)}. Its earlier bytes are in ${inJournal(session, backup)}`,
      );
    },
  };
};
