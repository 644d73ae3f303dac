import { own } from "../../text/json.ts";
import { capture, type Captured } from "../../state/snapshots/capture.ts";
import { readSnapshot } from "../../state/snapshots/format.ts";
import type { Audit, AuditedItem } from "./audit.ts";

/** The items that a snapshot vouches for: active in it, with the same definition and scripts. */
export async function coveredBy(audit: Audit, baselineFile: string): Promise<Set<AuditedItem>> {
  const { entries } = readSnapshot(audit.session.host, baselineFile);
  const reviewed = Map.groupBy(entries, ({ digest }) => digest);
  const isCovered = ({ entry, item }: Captured) =>
    // What could not be read may have changed in any way.
    item.kind !== "unknown" && !Object.values(entry.scripts).includes("unreadable") &&
    reviewed.get(entry.digest)?.some((old) =>
      (old.active || !entry.active) &&
      Object.entries(entry.scripts).every(([path, digest]) => own(old.scripts, path) === digest)
    );
  return new Set(
    (await capture(audit.session, audit.items)).filter(isCovered).map(({ item }) => item),
  );
}
