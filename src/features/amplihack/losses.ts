import { wholeFile } from "../../text/document.ts";
import { asText } from "../../text/json.ts";
import { counted } from "../../text/words.ts";
import { earlierRule } from "../../client/conditions.ts";
import type { Entry } from "../../client/hook_map.ts";
import { type Session, userFile } from "../../client/session.ts";
import { type Hook, type HookSet, isLive, type Settings } from "../../inventory/model.ts";
import { resolveHooks } from "../../inventory/resolve.ts";
import { type Removal, REMOVALS } from "../../state/cleanups.ts";
import { readStore } from "../../state/store.ts";
import { actionDigest } from "../../change/entries.ts";
import { isReadable, readJournal } from "../../change/journal.ts";
import { isAmplihackHook } from "./amplihack.ts";
import { CopyFinder } from "./copies.ts";
import { removalsFor } from "./removals.ts";

/** A global hook that a cleanup removed, with the number of the latest change that did so. */
interface Removed {
  change: number;
  entry: Entry;
}

function digestsOf(removals: Iterable<Removal>): string[] {
  return Array.from(removals).flatMap(({ hooks }) => hooks);
}

/** The removed hooks with these digests, as far as the journal still holds them. */
async function removedHooks(session: Session, digests: readonly string[]): Promise<Removed[]> {
  const wanted = new Set(digests);
  const records = (await readJournal(session)).filter(isReadable);
  return records.filter(({ command }) => command === "cleanup").flatMap(({ id, changes }) =>
    changes.flatMap((change) => {
      if (change.kind !== "remove" || !wanted.delete(actionDigest(change.at))) return [];
      const { event, group, handler } = change.at;
      return {
        change: id,
        entry: { event, group, handler, matcher: asText(group.matcher), path: [] },
      };
    })
  );
}

function adviceFor(removed: readonly Removed[]): string {
  const changes = new Set(removed.map(({ change }) => `hookwarden undo ${change}`));
  return `To bring the global ones back: ${[...changes].join("; ") || "amplihack install"}`;
}

export async function strandedLine(session: Session, project: string): Promise<string> {
  const advice = adviceFor(
    await removedHooks(session, digestsOf(readStore(session, REMOVALS).values())),
  );
  return `No amplihack hooks run here: Claude Code reads those of ${project} only when it starts ` +
    `in that folder. ${advice}`;
}

/** A copy that its owner has switched off is not lost. */
function asIfOn(hook: Hook): Hook {
  return hook.reason?.code === "switched-off"
    ? { ...hook, status: "runs", handler: { ...hook.handler, if: earlierRule(hook.handler.if) } }
    : hook;
}

/**
 * Checks that the copies which replaced global hooks are still here. Gives the notice if not.
 * A copy has just been found for each of `redundant`.
 */
export async function lostCopies(
  settings: Settings,
  redundant: readonly Hook[],
): Promise<string | undefined> {
  const { session, files, restrictions } = settings;
  const copied = new Set(redundant.map(actionDigest));
  const digests = digestsOf(removalsFor(session)).filter((digest) => !copied.has(digest));
  // Under a restriction the global hooks would not run either.
  if (digests.length === 0 || restrictions.length > 0) return undefined;
  const removed = await removedHooks(session, digests);
  const present = resolveHooks(settings, files).filter(isAmplihackHook).map(asIfOn);
  const finder = new CopyFinder(settings, present);
  const set: HookSet = {
    scope: "user",
    standing: "personal",
    document: wholeFile(userFile(session)),
    entries: removed.map(({ entry }) => entry),
    defects: [],
  };
  const lost: Removed[] = [];
  for (const [index, hook] of resolveHooks(settings, [set]).entries()) {
    const [search, one] = [await finder.find(hook), removed[index]];
    if (one && "lack" in search) lost.push(one);
  }
  const isLost = lost.length > 0 || (removed.length === 0 && !present.some(isLive));
  const amount = lost.length > 0
    ? counted(lost.length, "global amplihack hook")
    : "the global amplihack hooks";
  const line =
    `⚠️ This project no longer has a working copy of ${amount} that a cleanup removed. ` +
    adviceFor(lost);
  return isLost ? line : undefined;
}
