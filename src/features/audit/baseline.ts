import { Failure } from "../../host/errors.ts";
import type { Session } from "../../client/session.ts";
import { OPEN } from "../../shell/reach/model.ts";
import type { Reached } from "../../inventory/runnables/reached.ts";
import { capture } from "../../state/snapshots/capture.ts";
import {
  compare,
  type Compared,
  outdatedAdvice,
  removedEntry,
} from "../../state/snapshots/compare.ts";
import { readSnapshot } from "../../state/snapshots/format.ts";

/** How an item stands to a baseline. */
export interface Coverage {
  /** The baseline has it, and nothing that is known of it has changed. */
  inBaseline: boolean;
  changes: string[];
}

/** Why no baseline can vouch for an item, or this one does not, though nothing has changed. */
function gapsIn({ now: { entry, item }, old }: Compared, version: number): string[] {
  // Version 1 records no acceptance, but its reviewer saw and accepted the program's name.
  const isAcceptedByName = version === 1 && item.reach.open.every((why) => why === OPEN.tool);
  const unread = Object.keys(entry.scripts).filter((path) => entry.scripts[path] === "unreadable");
  return [
    ...item.action.type === "unknown" ? ["what cannot be read is never covered"] : [],
    ...item.reach.isIncomplete
      ? ["its files could not all be followed, so it is never covered"]
      : [],
    ...unread.map((path) => `the script ${path} cannot be read, so it is never covered`),
    ...old && entry.open && !old.open && !isAcceptedByName
      ? ["it runs code that no list of files covers, which was not accepted"]
      : [],
  ];
}

/** Compares a repository with a baseline. Every difference counts, whatever its direction. */
export async function checkBaseline(session: Session, items: readonly Reached[], file: string) {
  const snapshot = readSnapshot(session.host, file);
  if (snapshot.covers !== "repository") {
    throw new Failure(`Cannot use ${file} as a baseline: take one with \`snapshot --output\``);
  }
  const { compared, removed } = compare(snapshot, await capture(session, items));
  const coverage = compared.map((one): Coverage => {
    const changes = [...one.old ? one.changes : ["it is new"], ...gapsIn(one, snapshot.version)];
    return { inBaseline: changes.length === 0, changes };
  });
  const differs = removed.length > 0 || coverage.some(({ inBaseline }) => !inBaseline);
  return {
    coverage,
    removed: removed.map((entry) => removedEntry(session, entry)),
    advice: differs ? outdatedAdvice(snapshot, file) : undefined,
  };
}
