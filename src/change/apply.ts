import { cached, uncached } from "../host/cached.ts";
import { attempt, causeOf, Failure } from "../host/errors.ts";
import { readFile } from "../host/files.ts";
import { LIMITS } from "../host/limits.ts";
import { isWithin } from "../host/paths.ts";
import { writeOwnFile } from "../host/writing.ts";
import { counted } from "../text/words.ts";
import { readJsonFile } from "../client/json_file.ts";
import type { Session } from "../client/session.ts";
import type { Machine } from "../inventory/machine.ts";
import { inStateDir, withLock } from "../state/lock.ts";
import { stateDir } from "../state/places.ts";
import { memoryFile, storeFile } from "../state/store.ts";
import { STORES } from "../state/stores.ts";
import {
  addRecord,
  dropRecord,
  inJournal,
  journalFiles,
  type JournalRecord,
  without,
  writeRecord,
} from "./journal.ts";
import type { Plan, Receipt } from "./operation.ts";
import { stageRemembering } from "./remembering.ts";
import { sameBytes } from "./replace.ts";
import { trimJournal } from "./retention.ts";
import { afterEdits, leftUnchanged, stage } from "./stage.ts";
import { confirmEdit, Unconfirmed, writeEdit, writeOutput } from "./write.ts";

const MAX_PLANS = 4;

/** Whether another hookwarden has written to the state since the machine read it. */
function isStateStale(seen: Session, now: Session): boolean {
  const hasChanged = (path: string) => {
    const [old, current] = [seen, now].map(({ host }) =>
      readFile(host, path, LIMITS.largeFileBytes)
    );
    return old?.state === "read" && current?.state === "read"
      ? !sameBytes(old.bytes, current.bytes)
      : old?.state !== current?.state;
  };
  const numbersIn = (session: Session) => [...journalFiles(session).keys()].join();
  return numbersIn(seen) !== numbersIn(now) ||
    [memoryFile(now), ...STORES.map((store) => storeFile(now, store))].some(hasChanged);
}

function isInState(session: Session, path: string): boolean {
  return isWithin(session.host.platform, stateDir(session), path);
}

async function writeOwnFiles(session: Session, files: Iterable<[string, string | null]>) {
  const { host } = session;
  for (const [path, text] of files) {
    if (text === null) attempt(() => host.files.remove(path));
    else if (isInState(session, path)) {
      await inStateDir(session, () => writeOwnFile(host, path, text));
    } else await writeOutput(host, path, text);
  }
}

/** The text of each of `paths` as the machine read it, by which a failed change is taken back. */
function earlierTexts({ host }: Session, paths: Iterable<string>): [string, string | null][] {
  return Array.from(paths, (path): [string, string | null] => {
    const file = readJsonFile(host, path, LIMITS.largeFileBytes);
    return [path, "text" in file ? file.text : null];
  }).reverse();
}

/** What a command has done so far, over all of its plans. */
interface Progress {
  receipt: Receipt;
  record?: JournalRecord;
}

/**
 * Journals and writes a plan, and adds to `progress` as it goes. Gives the file that another writer
 * got to first, if any. The caller holds the lock.
 */
async function commit(seen: Session, plan: Plan<unknown>, progress: Progress) {
  const { receipt, record: earlier } = progress;
  const edits = await stage(seen.host, plan.changes, plan.exact);
  const remembered = stageRemembering(seen, plan.changes);
  const session = { ...seen, host: uncached(seen.host) };
  const { command, automatic, undoes } = plan.journal ?? {};
  const changes = [...edits.flatMap(({ made }) => made), ...remembered.made];
  const isChange = edits.length > 0 || remembered.files.size > 0 || undoes;
  const record = command && isChange
    ? await addRecord(session, { command, automatic, undoes: undoes?.id, changes }, edits, earlier)
    : undefined;
  let written = 0;
  let isDone = false;
  try {
    // The state goes first: should the process die here, no restored hook is left unprotected.
    await writeOwnFiles(session, [...remembered.files, ...plan.outputs ?? []]);
    for (const edit of edits) {
      if (!await writeEdit(session.host, edit)) return edit.file;
      written++;
      if (record) receipt.change = record.id;
      confirmEdit(session.host, edit);
      const backup = record?.rewrites.findLast(({ file }) => file === edit.file)?.backup;
      receipt.edits.push({ ...edit, backup: backup && inJournal(session, backup) });
    }
    isDone = true;
  } finally {
    if (!isDone) {
      const isTakenBack = written === 0 &&
        await writeOwnFiles(session, earlierTexts(seen, remembered.files.keys()))
          .then(() => true, () => false);
      if (record) {
        // Undoing what was never written could take back another's edit, so it leaves the record.
        progress.record = isTakenBack ? earlier : without(record, edits.slice(written), earlier);
        if (progress.record) await writeRecord(session, progress.record).catch(() => {});
        else attempt(() => dropRecord(session, record.numbers));
      }
    }
  }
  if (!record) return undefined;
  receipt.change = record.id;
  // A record that outlives its undo is harmless: undoing it again finds nothing to do.
  attempt(() => dropRecord(session, undoes?.numbers ?? []));
  await trimJournal({ ...session, host: cached(session.host) }).catch(() => {});
  return undefined;
}

/** Says so when a change to several files stopped after some of them. */
function partly(error: unknown, { change, edits }: Receipt, plan: Plan<unknown>): unknown {
  if (!change || edits.length === 0 || error instanceof Unconfirmed) return error;
  const advice = plan.journal?.undoes ? "" : `; \`hookwarden undo ${change}\` takes that back`;
  return new Failure(
    `${causeOf(error)}. ${counted(edits.length, "file")} had changed already${advice}`,
  );
}

/**
 * The one place where hookwarden writes. It plans again when another writer gets in first. A dry
 * run checks the same way, but takes no lock and writes nothing.
 */
export async function apply<Report>(
  machine: Machine,
  plan: Plan<Report>,
  replan: (machine: Machine) => Plan<Report> | Promise<Plan<Report>>,
  dryRun: boolean,
): Promise<Report> {
  const { session } = machine;
  const receipt: Receipt = { dryRun, edits: [], after: machine.afresh() };
  const planAgain = async () => plan = await replan(machine = machine.afresh());
  const progress = { receipt };
  const needsLock = plan.changes.length > 0 || !plan.outputs ||
    [...plan.outputs.keys()].some((path) => isInState(session, path));
  try {
    if (dryRun) {
      const edits = await stage(session.host, plan.changes, plan.exact);
      stageRemembering(session, plan.changes);
      Object.assign(receipt, { edits, after: afterEdits(machine, edits) });
    } else if (!needsLock) {
      await commit(session, plan, progress);
    } else {
      await withLock(session, async () => {
        if (isStateStale(session, machine.afresh().session)) await planAgain();
        for (let plans = 1, file; (file = await commit(machine.session, plan, progress)); plans++) {
          if (plans === MAX_PLANS) {
            throw leftUnchanged(file, new Failure("another program keeps changing it"));
          }
          await planAgain();
        }
      });
    }
  } catch (error) {
    const failure = partly(error, receipt, plan);
    if (plan.failed) return plan.failed(failure);
    throw failure;
  }
  return plan.report(receipt);
}
