import { causeOf, Failure } from "../../host/errors.ts";
import { readFile } from "../../host/files.ts";
import type { Session } from "../../client/session.ts";
import { type Change, inverse } from "../../change/change.ts";
import {
  fingerprintOf,
  inJournal,
  isReadable,
  type JournalRecord,
  readBackup,
  readJournal,
  type UnreadableRecord,
} from "../../change/journal.ts";
import {
  type Applied,
  type EditReport,
  editReport,
  type Operation,
} from "../../change/operation.ts";
import { hidingRecord } from "../../change/overlap.ts";
import { stage } from "../../change/stage.ts";
import { filesOf, isChange } from "./changes.ts";
import { movedSwitch } from "./moved_switch.ts";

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

/** The record to undo, and those that came after it. Earlier ones are not read. */
async function chosenRecord(session: Session, change: number | undefined) {
  const isChosen = (one: JournalRecord | UnreadableRecord) =>
    isChange(one) && (change ?? one.id) === one.id;
  const records = await readJournal(session, isChosen);
  const record = records.find(isChosen);
  if (!record) {
    throw new Failure(
      change === undefined
        ? "There is nothing to undo"
        : `There is no change ${change} to undo. See: hookwarden undo --list`,
    );
  }
  if (!isReadable(record)) throw record.failure;
  return { record, later: records.filter(isReadable).filter(({ id }) => id > record.id) };
}

/** How each file stands to a change. `undos` are earlier tries at taking it back. */
function survey(session: Session, { id, rewrites }: JournalRecord, undos: JournalRecord[]) {
  /** The earlier bytes of each file that is still as the change left it. */
  const exact = new Map<string, Uint8Array | null>();
  const asBefore = new Set<string>();
  const undone = new Set<string>();
  const tried = Map.groupBy(undos.flatMap((one) => one.rewrites), ({ file }) => file);
  for (const [file, steps] of Map.groupBy(rewrites, ({ file }) => file)) {
    const [backup = null] = steps.map((step) => readBackup(session, step));
    const [before, after] = [steps[0]?.before, steps.at(-1)?.after];
    const content = readFile(session.host, file);
    if (content.state === "unreadable") continue;
    if (content.state === "absent" && before !== null && after !== null) {
      throw new Failure(
        `Cannot undo change ${id}: ${file} is not there. Put it back, or see: hookwarden undo --list`,
      );
    }
    const now = fingerprintOf(content.state === "read" ? content.bytes : null);
    if (now === before) asBefore.add(file);
    // Between two rewrites of one file lies another program's edit.
    else if (now === after && steps.length === 1) exact.set(file, backup);
    if (tried.get(file)?.some((one) => one.after === now)) undone.add(file);
  }
  return { exact, asBefore, undone };
}

/** Reverses one change. Whatever stops it, the change stays in the journal. */
export const undo: Operation<UndoRequest, UndoReport> = async ({ session }, { change }) => {
  const { record, later } = await chosenRecord(session, change);
  const { id, command, time, rewrites } = record;
  const moved = movedSwitch(session, record, later);
  if (moved) {
    throw new Failure(
      `Cannot undo change ${id}: the switch has followed a plugin update since. ` +
        `To switch it on: hookwarden enable ${moved.hook ?? `--plugin ${moved.plugin}`}`,
    );
  }
  const undos = later.filter(({ undoes }) => undoes === id);
  const { exact, asBefore, undone } = survey(session, record, undos);
  const outside = (files: ReadonlySet<string>) => (one: Change) =>
    one.kind === "remember" || one.kind === "mode" || !files.has(one.file);
  const owed = record.changes.map(inverse).reverse().filter(outside(undone));
  const changes = owed.filter(outside(asBefore));
  const hider = await hidingRecord(later, owed, () => stage(session.host, changes, exact));
  if (hider) {
    throw new Failure(
      `Cannot undo change ${id}: change ${hider.id} has changed the same thing since. Undo that first`,
    );
  }
  const resultOf = (file: string, edits: readonly Applied[]): UndoneFile => {
    const edit = edits.find((one) => one.file === file);
    if (!edit) return { file, result: "unchanged" };
    const isExact = exact.has(file) || asBefore.has(file) ||
      !rewrites.some((one) => one.file === file);
    return { ...editReport(edit), result: isExact ? "exact" : "merged" };
  };
  return {
    changes,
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
      const cause = causeOf(error);
      // The file at fault is named first. Any others are those in which the undo stays made.
      const [first] = rewrites.filter(({ file }) => cause.includes(file))
        .sort((a, b) => cause.indexOf(a.file) - cause.indexOf(b.file));
      if (!first?.backup) throw error;
      throw new Failure(
        `${cause}. The earlier bytes of ${first.file} are in ${inJournal(session, first.backup)}`,
      );
    },
  };
};
