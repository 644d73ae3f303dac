import * as v from "valibot";
import { attempt, Failure } from "../host/errors.ts";
import { readFile } from "../host/files.ts";
import { listFolder } from "../host/folders.ts";
import { LIMITS } from "../host/limits.ts";
import { child } from "../host/paths.ts";
import { writeNewFile } from "../host/writing.ts";
import type { Session } from "../client/session.ts";
import type { Operation } from "../text/splice.ts";
import { inStateDir } from "./locked.ts";
import type { PluginSwitch } from "./memory.ts";
import { stateDir } from "./places.ts";
import { FORMAT_VERSION, readStored } from "./stored.ts";

const MAX_RECORDS = 20;

const COMMANDS = ["cleanup", "install", "uninstall", "disable", "enable", "undo"] as const;

export type Command = typeof COMMANDS[number];

/** One write to one file. Its backup holds the bytes from before. */
export interface JournalRecord {
  /** Its place in the journal. */
  number: number;
  /** The number of the first record that the same command wrote. */
  change: number;
  command: Command;
  time: number;
  file: string;
  /** False when the write created the file, so that there is no backup. */
  existed: boolean;
  /** The fingerprint of the text that was written; null when the file was deleted. */
  after: string | null;
  operations: Operation[];
  pluginSwitches: PluginSwitch[];
}

function recordSchema() {
  const path = v.array(v.union([v.string(), v.number()]));
  const text = v.string();
  return v.object({
    change: v.number(),
    command: v.picklist(COMMANDS),
    time: v.number(),
    file: text,
    existed: v.boolean(),
    after: v.nullable(text),
    operations: v.array(v.union([
      v.object({ op: v.literal("remove"), path }),
      v.object({ op: v.picklist(["insert", "replace"]), path, value: v.unknown() }),
    ])),
    pluginSwitches: v.array(
      v.object({ plugin: text, hook: text, roots: v.array(text), recordsFile: text }),
    ),
  });
}

function journalDir(session: Session): string {
  return child(stateDir(session), "journal");
}

function pathOf(session: Session, number: number, ending: "json" | "backup"): string {
  return child(journalDir(session), `${String(number).padStart(6, "0")}.${ending}`);
}

export function backupPath(session: Session, { number }: JournalRecord): string {
  return pathOf(session, number, "backup");
}

/** The numbers in use, newest first. One may have only a backup, left by a killed process. */
function numbersInUse(session: Session): number[] {
  const listed = listFolder(session.host, journalDir(session));
  if (!Array.isArray(listed)) {
    throw new Failure(`Cannot read ${journalDir(session)}: ${listed.cause}`);
  }
  const numbers = listed.map(({ name }) => parseInt(name)).filter(Number.isInteger);
  return [...new Set(numbers)].sort((a, b) => b - a);
}

/** The records, newest first. One that is cut off was never acted on, and is passed over. */
export function* readJournal(session: Session): Generator<JournalRecord> {
  const schema = recordSchema();
  for (const number of numbersInUse(session)) {
    const path = pathOf(session, number, "json");
    const stored = readStored(session.host, path, LIMITS.largeFileBytes);
    if (!stored) continue;
    const parsed = v.safeParse(schema, stored);
    if (!parsed.success) throw new Failure(`Cannot read ${path}: it is damaged`);
    yield { ...parsed.output, number };
  }
}

/** The bytes that the file had before this record's write; null when there was no file. */
export function readBackup(session: Session, record: JournalRecord): Uint8Array | null {
  if (!record.existed) return null;
  const path = backupPath(session, record);
  const content = readFile(session.host, path);
  if (content.state === "read") return content.bytes;
  throw new Failure(`Cannot read ${path}: ${"cause" in content ? content.cause : "it is gone"}`);
}

export function dropRecord(session: Session, number: number): void {
  for (const ending of ["json", "backup"] as const) {
    attempt(() => session.host.files.remove(pathOf(session, number, ending)));
  }
}

/** Puts a backup and its record on disk, ahead of the write. The caller holds the lock. */
export function addRecord(
  session: Session,
  fields: Omit<JournalRecord, "number" | "change" | "existed"> & { change?: number },
  backup: Uint8Array | null,
): JournalRecord {
  const { host } = session;
  const number = (numbersInUse(session)[0] ?? 0) + 1;
  const stored = { ...fields, change: fields.change ?? number, existed: backup !== null };
  const json = JSON.stringify({ version: FORMAT_VERSION, ...stored });
  try {
    inStateDir(session, () => {
      host.files.makeFolder(journalDir(session));
      if (backup) writeNewFile(host, pathOf(session, number, "backup"), backup);
      writeNewFile(host, pathOf(session, number, "json"), new TextEncoder().encode(json));
    });
  } catch (error) {
    dropRecord(session, number);
    throw error;
  }
  return { ...stored, number };
}

/** Drops the oldest records past the bound, but none from `keepFrom` on. */
export function trimJournal(session: Session, keepFrom: number): void {
  for (const number of numbersInUse(session).slice(MAX_RECORDS)) {
    if (number < keepFrom) dropRecord(session, number);
  }
}
