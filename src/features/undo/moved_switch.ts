import { isWithin } from "../../host/paths.ts";
import type { Session } from "../../client/session.ts";
import { readStore } from "../../state/store.ts";
import { type PluginSwitch, SWITCHES } from "../../state/switches.ts";
import type { JournalRecord } from "../../change/journal.ts";

function switchesSetBy({ changes }: JournalRecord) {
  return changes.filter((change) => change.kind === "remember")
    .filter(({ store, value }) => store === SWITCHES.name && value !== null);
}

/**
 * A switch that this `disable` threw and that has since followed its plugin through an update.
 * Undoing the record would forget the switch, and leave the new version's hooks off.
 */
export function movedSwitch(
  session: Session,
  record: JournalRecord,
  later: readonly JournalRecord[],
): PluginSwitch | undefined {
  if (record.command !== "disable") return undefined;
  const isEdited = (root: string) =>
    record.rewrites.some(({ file }) => isWithin(session.host.platform, root, file));
  const markedAgain = later.filter(({ command, automatic }) => command === "disable" && automatic)
    .flatMap(switchesSetBy).map(({ key }) => key);
  for (const { key, value } of switchesSetBy(record)) {
    const [then, now] = [value as PluginSwitch, readStore(session, SWITCHES).get(key)];
    if (!now) continue;
    const isElsewhere = now.roots.some((root) => !then.roots.includes(root) && !isEdited(root));
    // An update in place gives a hook another id, or a whole plugin more hooks to mark.
    const isChanged = now.hook ? now.hook !== then.hook : markedAgain.includes(key);
    if (isElsewhere || isChanged) return now;
  }
  return undefined;
}
