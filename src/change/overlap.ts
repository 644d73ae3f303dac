import { canonical } from "../text/json.ts";
import { actionKey } from "../client/handlers.ts";
import { type Change, inverse } from "./change.ts";
import type { JournalRecord } from "./journal.ts";
import type { Edit } from "./stage.ts";

/** What a change finds in its file: an action, the fields at a path, or a key. */
function subjectsOf(change: Change): string[] {
  if (change.kind === "rename") return [canonical([change.file, change.path, change.from])];
  if (!("at" in change)) return [];
  const { file, at } = change;
  if (!("path" in at)) return [file + actionKey(at.handler)];
  const fields = change.kind === "set" ? { ...change.from, ...change.to } : {};
  return Object.keys(fields).map((name) => canonical([file, at.path, name]));
}

/**
 * The latest of the `later` records that is why one of `changes` finds nothing to do. Undoing that
 * record would bring back what they were to reverse, by when their own record would be gone.
 */
export async function hidingRecord(
  later: readonly JournalRecord[],
  changes: readonly Change[],
  staged: () => Promise<readonly Edit[]>,
): Promise<JournalRecord | undefined> {
  const owed = new Map<string, number>();
  const count = (list: readonly Change[], step: number) => {
    for (const key of list.flatMap(subjectsOf)) owed.set(key, (owed.get(key) ?? 0) + step);
  };
  const touchesOwed = (record: JournalRecord) =>
    record.command !== "undo" &&
    record.changes.flatMap((one) => [one, inverse(one)]).flatMap(subjectsOf)
      .some((key) => (owed.get(key) ?? 0) > 0);
  count(changes, 1);
  if (!later.some(touchesOwed)) return undefined;
  count((await staged()).flatMap(({ made }) => made), -1);
  return later.find(touchesOwed);
}
