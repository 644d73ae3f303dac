import { Failure } from "../host/errors.ts";
import { isMissing } from "../host/files.ts";
import type { Session } from "../client/session.ts";
import {
  backupPath,
  type Command,
  dropRecord,
  type JournalRecord,
  readBackup,
  readJournal,
} from "../state/journal.ts";
import { updateMemory } from "../state/locked.ts";
import type { Memory } from "../state/memory.ts";
import { withoutSwitches, withSwitches } from "../state/plugin_switches.ts";
import { type Current, currentOf, type Edit, type Editor, withEditor } from "./editor.ts";
import { hookKey } from "./hook_edits.ts";
import { removedEntries, reverseOperations } from "./reverse.ts";

export interface UndoneFile {
  file: string;
  /**
   * `exact`: it has its earlier bytes again. `merged`: later edits were kept. `unchanged`: the
   * change was no longer in it.
   */
  result: "exact" | "merged" | "unchanged";
  edit?: Edit;
}

export interface Undone {
  command: Command;
  time: number;
  files: UndoneFile[];
}

/** The records of the newest change, newest first. An undo keeps a backup but is no such change. */
function latestChange(session: Session): JournalRecord[] {
  const records: JournalRecord[] = [];
  for (const record of readJournal(session)) {
    if (record.command === "undo") continue;
    if (records[0] && records[0].change !== record.change) break;
    records.push(record);
  }
  return records;
}

/** Keeps the next session start from doing again what is being undone. */
function memoryAfterUndo(memory: Memory, record: JournalRecord, before: Current): Partial<Memory> {
  if (record.command !== "cleanup") {
    const change = record.command === "enable" ? withSwitches : withoutSwitches;
    return { pluginSwitches: change(memory.pluginSwitches, record.pluginSwitches) };
  }
  const keys = removedEntries(before.json.value, record.operations).map(hookKey);
  return {
    restored: [...new Set([...memory.restored, ...keys])],
    removals: memory.removals.filter(({ change }) => change !== record.change),
  };
}

async function undoRecord(
  session: Session,
  editor: Editor,
  record: JournalRecord,
  isDryRun: boolean,
) {
  const { file, after, operations } = record;
  const backup = readBackup(session, record);
  const before = currentOf(file, backup);
  if (!isDryRun) updateMemory(session, (memory) => memoryAfterUndo(memory, record, before));
  let isExact = false;
  // A file that someone deleted since, such as an old version of a plugin, stays deleted.
  const edit = after !== null && isMissing(session.host, file)
    ? undefined
    : await editor.edit(file, (current) => {
      isExact = current.fingerprint === after;
      const reversed = reverseOperations(before, operations, current);
      return { operations: reversed, exact: isExact ? backup : undefined };
    }).catch((error) => {
      const hint = backup ? `. Its earlier bytes are in ${backupPath(session, record)}` : "";
      throw error instanceof Failure ? new Failure(error.message + hint) : error;
    });
  if (!isDryRun) dropRecord(session, record.number);
  return { file, edit, result: !edit ? "unchanged" : isExact ? "exact" : "merged" } as const;
}

/** Reverses hookwarden's latest change. Gives undefined when the journal holds none. */
export async function undoLatest(session: Session, isDryRun: boolean): Promise<Undone | undefined> {
  // With nothing to undo, not even the state folder is created.
  if (latestChange(session).length === 0) return undefined;
  return await withEditor(session, "undo", isDryRun, async (editor) => {
    const records = latestChange(session);
    const files: UndoneFile[] = [];
    for (const record of records) files.push(await undoRecord(session, editor, record, isDryRun));
    return records[0] && { command: records[0].command, time: records[0].time, files };
  });
}
