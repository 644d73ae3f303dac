/** Format 1 recorded splices by JSON path. With its backup, such a record yields the same changes. */

import * as v from "valibot";
import { attempt } from "../host/errors.ts";
import { fingerprint } from "../text/hash.ts";
import { canonical, type JsonObject } from "../text/json.ts";
import { BOM, parseUnbounded } from "../text/json_text.ts";
import { type Splice, splice } from "../text/splice.ts";
import { decode, readJsonFile } from "../client/json_file.ts";
import type { Session } from "../client/session.ts";
import { removalKeyOf, REMOVALS, RESTORED } from "../state/cleanups.ts";
import { SWITCHES } from "../state/switches.ts";
import {
  type FileChange,
  refTo,
  type Remember,
  remember,
  removeHandlers,
  setFields,
  type ValueChange,
} from "./change.ts";
import { actionDigest, groupedEntries } from "./entries.ts";
import {
  fingerprintOf,
  inJournal,
  journalFiles,
  journalName,
  type JournalRecord,
} from "./journal.ts";
import { rewrite } from "./rewrite.ts";
import { bytesOf } from "./stage.ts";

const text = v.string();
const path = v.array(v.union([text, v.number()]));

const RECORD = v.object({
  change: v.number(),
  command: v.picklist(["cleanup", "install", "uninstall", "disable", "enable", "undo"]),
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

type Stored = v.InferOutput<typeof RECORD>;

/** A path to a handler's field ends in: event, group index, "hooks", handler index, field. */
const FIELD_DEPTH = 5;

function changesOf({ file, operations }: Stored, before: unknown, after: unknown): ValueChange[] {
  const isField = ({ path }: Splice) => path.at(-3) === "hooks" && path.length > FIELD_DEPTH;
  if (operations.every(isField)) {
    return operations.flatMap((operation) => {
      const { path } = operation;
      const entry = groupedEntries(before, path.slice(0, -FIELD_DEPTH))
        .find((found) => canonical(found.path) === canonical(path.slice(0, -1)));
      const value = "value" in operation ? operation.value : undefined;
      return entry ? setFields(file, entry, { [String(path.at(-1))]: value }) : [];
    });
  }
  const paths = new Set(operations.map(({ path }) => canonical(path)));
  const entriesAtPaths = (value: unknown) =>
    groupedEntries(value).filter(({ path }) =>
      path.some((_, index) => paths.has(canonical(path.slice(0, index + 1))))
    );
  return operations.every(({ op }) => op === "remove")
    ? removeHandlers(file, entriesAtPaths(before))
    : entriesAtPaths(after).map((entry) => ({ kind: "add", file, at: refTo(entry) }));
}

function backupOf(stored: Stored, number: number): string | undefined {
  return stored.existed ? journalName(number, "backup") : undefined;
}

function backupBytes(session: Session, backup: string | undefined): Uint8Array | null | undefined {
  return backup ? attempt(() => bytesOf(session.host, inJournal(session, backup))) : null;
}

/**
 * Of a file that was still as `install` left it, `uninstall` wrote that install's backup and not
 * its own splices. Gives what each install that it may have taken back in this way had written.
 */
function installsTakenBack(session: Session, uninstall: Stored): (string | null)[] {
  return [...journalFiles(session).keys()].filter((number) => number < uninstall.change)
    .flatMap((number) => {
      const file = readJsonFile(session.host, inJournal(session, journalName(number, "json")));
      const { success, output } = v.safeParse(RECORD, "value" in file && file.value);
      if (!success || output.command !== "install" || output.file !== uninstall.file) return [];
      const bytes = backupBytes(session, backupOf(output, number));
      return bytes !== undefined && fingerprintOf(bytes) === uninstall.after ? [output.after] : [];
    });
}

/** Replays a record on its backup. Gives undefined unless that shows the backup to be whole. */
function replay(session: Session, stored: Stored, source: string): FileChange[] | undefined {
  // An emptied backup of `{}` replays just as well as that of a file which really was empty.
  if (stored.existed && source === "") return undefined;
  const parsed = parseUnbounded(source);
  const before = parsed.state === "empty" ? "{}\n" : parsed.text;
  const after = splice(before, stored.operations);
  const { made } = rewrite(before, changesOf(stored, JSON.parse(before), JSON.parse(after)));
  const matchesWith = (ending: string) =>
    fingerprint((parsed.hasBom ? BOM : "") + after + ending) === stored.after;
  if (matchesWith("")) return made;
  if (stored.command !== "uninstall") return undefined;
  const installed = installsTakenBack(session, stored);
  // With the install's record gone, only the effect is left to check. A cut backup that still
  // parses has lost no more than the white space at its end.
  const isWhole = installed.length > 0
    ? installed.includes(fingerprint(source))
    : made.length > 0 && !["\n", "\r\n"].some(matchesWith);
  return isWhole ? made : undefined;
}

function rememberedBy(stored: Stored, made: readonly FileChange[]): Remember[] {
  if (stored.command === "cleanup") {
    return [
      remember(REMOVALS, removalKeyOf(stored.change), null, null),
      ...made.flatMap((change) =>
        change.kind === "remove" ? remember(RESTORED, actionDigest(change.at), null, true) : []
      ),
    ];
  }
  return stored.pluginSwitches.map((entry) =>
    remember(SWITCHES, entry.hook, null, stored.command === "enable" ? entry : null)
  );
}

/** Gives undefined for a record that is damaged. */
export function migrateRecord(
  session: Session,
  number: number,
  fields: JsonObject,
): JournalRecord | undefined {
  const parsed = v.safeParse(RECORD, fields);
  if (!parsed.success) return undefined;
  const stored = parsed.output;
  const { change: id, command, time, file, after } = stored;
  const backup = backupOf(stored, number);
  const bytes = backupBytes(session, backup);
  const made = attempt(() => replay(session, stored, bytes ? decode(bytes) : ""));
  // No text has an empty fingerprint, so a backup that was not proven whole is refused on use.
  const before = made ? fingerprintOf(bytes ?? null) : "";
  return {
    id,
    command,
    time,
    rewrites: [{ file, before, after, backup }],
    changes: [...made ?? [], ...rememberedBy(stored, made ?? [])],
    numbers: [number],
  };
}
