import { once } from "../../host/cached.ts";
import { Failure, UsageError } from "../../host/errors.ts";
import { isMissing } from "../../host/files.ts";
import { fromCwd, type Session } from "../../client/session.ts";
import { resolveHooks } from "../../inventory/resolve.ts";
import { readSettings } from "../../inventory/settings.ts";
import { type Difference, type Differences, differs } from "../../state/differences.ts";
import type { BaselineRequest } from "../../state/snapshots/format.ts";
import { storedSnapshotPath } from "../../state/snapshots/place.ts";
import { readStore } from "../../state/store.ts";
import { differenceOf, KEPT_MS, viewKeys, VIEWS } from "../../state/watch.ts";
import { unreportedLosses } from "../../change/lost_hooks.ts";
import { answer, type Operation } from "../../change/operation.ts";

/** Options of `diff`. */
export interface DiffRequest extends BaselineRequest {
  /** Shows what the session hook last reported, as is the default where there is no snapshot. */
  latest?: boolean;
}

/** What `diff` gives. */
export interface DiffReport extends Differences {
  /** The version of this shape. */
  schema: 1;
  /** The folder that was compared. */
  folder: string;
  /** The file that it was compared with. Absent for a report of the session hook. */
  baseline?: string;
  /** When the session hook made that report, as an ISO time. */
  reported?: string;
  /** Nothing has changed. */
  passed: boolean;
  /** What bears on the whole answer. */
  notes: string[];
}

type Findings = Omit<DiffReport, "schema" | "folder" | "passed">;

function isBack(session: Session, { id }: Difference): boolean {
  return once(session.host, "ids in settings", () => {
    const settings = readSettings(session);
    return new Set(resolveHooks(settings, settings.files).map((hook) => hook.id));
  }).has(id);
}

/** The newest report about this folder or about what all folders share. Undefined if none is watched. */
function lastReported(session: Session): Findings | undefined {
  const views = Object.values(viewKeys(session)).flatMap((key) =>
    readStore(session, VIEWS).get(key) ?? []
  );
  const [latest] = views.flatMap(({ latest }) => latest ?? [])
    .filter(({ time }) => session.host.now() - time < KEPT_MS).sort((a, b) => b.time - a.time);
  if (views.length === 0) return undefined;
  if (!latest) return { added: [], removed: [], changed: [], plugins: [], notes: [] };
  const { time, folder, ...differences } = latest;
  const notes = folder === session.cwd ? [] : [`It was reported in ${folder}.`];
  const removed = differences.removed.map((gone) =>
    gone.restorable && isBack(session, gone) ? { ...gone, restorable: undefined } : gone
  );
  return { ...differences, removed, reported: new Date(time).toISOString(), notes };
}

/** A wipe can take the session hook too, and then no report comes. */
async function unreported(session: Session): Promise<Findings | undefined> {
  const removed = (await unreportedLosses(session))
    .map((hook) => ({ ...differenceOf(hook, hook), restorable: true }));
  const notes = ["No session has reported this yet."];
  return removed.length > 0 ? { added: [], removed, changed: [], plugins: [], notes } : undefined;
}

async function sinceSnapshot(session: Session, file: string): Promise<Findings> {
  return (await import("./since_snapshot.ts")).sinceSnapshot(session, file);
}

async function findingsFor(session: Session, { baseline, latest }: DiffRequest): Promise<Findings> {
  if (baseline !== undefined) {
    if (latest) throw new UsageError("diff takes either --latest or --baseline");
    return await sinceSnapshot(session, fromCwd(session, baseline));
  }
  const stored = storedSnapshotPath(session);
  if (!latest && !isMissing(session.host, stored)) return await sinceSnapshot(session, stored);
  const reported = await unreported(session) ?? lastReported(session);
  if (reported) return reported;
  throw new Failure(
    latest
      ? 'The watch has no record. It needs `hookwarden install`, and no "watch": false in the configuration.'
      : "This folder has no snapshot yet. Run `hookwarden snapshot` first.",
  );
}

/** Compares the folder with its snapshot or a baseline, or repeats what the session hook found. */
export const diff: Operation<DiffRequest, DiffReport> = async ({ session }, request) => {
  const findings = await findingsFor(session, request);
  return answer({ schema: 1, folder: session.cwd, passed: !differs(findings), ...findings });
};
