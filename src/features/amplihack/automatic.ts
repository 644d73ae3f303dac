import { causeOf } from "../../host/errors.ts";
import { boundedError, printable } from "../../text/escape.ts";
import { counted } from "../../text/words.ts";
import type { Machine } from "../../inventory/machine.ts";
import { readSettings } from "../../inventory/settings.ts";
import { RESTORED } from "../../state/cleanups.ts";
import { noticeKey, NOTICES_GIVEN } from "../../state/notices.ts";
import { readStore } from "../../state/store.ts";
import { remember } from "../../change/change.ts";
import type { Plan } from "../../change/operation.ts";
import { Unconfirmed } from "../../change/write.ts";
import { announce, type Announcement } from "../step.ts";
import { judgeGlobalHooks } from "./judge.ts";
import { lostCopies, strandedLine } from "./losses.ts";
import { NOTICES } from "./notices.ts";
import { removalOf, runsTwiceSentence } from "./removal.ts";
import { STRANDED } from "./removals.ts";
import type { CleanupReport } from "./report.ts";
import type { HookRuling, KeepReason } from "./rulings.ts";

const OVERRIDE = "To override: hookwarden cleanup --ignore-other-folders";
const DETAILS = "Details: hookwarden cleanup --dry-run";
const LOST = "lost";

/** The reasons that are worth a line, each with what to do next. */
const NEXT_STEPS: Partial<Record<KeepReason, string>> = {
  "project-not-loaded": DETAILS,
  "no-copy": DETAILS,
  "other-folder": OVERRIDE,
  "folders-unknown": OVERRIDE,
};

function keptLines(rulings: readonly HookRuling[]): Map<string, string> {
  const kept = rulings.filter((ruling) => ruling.action === "keep");
  const lines = new Map<string, string>();
  for (const [reason, group] of Map.groupBy(kept, ({ reason }) => reason)) {
    const next = NEXT_STEPS[reason];
    const hooks = counted(group.length, "global amplihack hook");
    const doubles = runsTwiceSentence(group.filter(({ runsTwice }) => runsTwice).length);
    if (next) lines.set(reason, `Kept ${hooks}: ${group[0]?.message}. ${doubles} ${next}`);
  }
  return lines;
}

/** The cleanup as the session hook runs it, once the gate has found that it may matter. */
export async function cleanUpAutomatically(
  machine: Machine,
  strandedBy: string | undefined,
): Promise<Plan<Announcement & { cleanup?: CleanupReport }>> {
  const { session } = machine;
  const { cwd } = session;
  const settings = readSettings(session);
  const judgement = await judgeGlobalHooks(machine, settings, {
    restored: readStore(session, RESTORED),
    stopsEarly: true,
  });
  const { rulings } = judgement;
  const lost = await lostCopies(
    settings,
    rulings.filter(({ action }) => action === "remove").map(({ hook }) => hook),
  );
  const lines = keptLines(rulings);
  if (lost) lines.set(LOST, lost);
  if (strandedBy) lines.set(STRANDED, await strandedLine(session, strandedBy));
  const given = readStore(session, NOTICES_GIVEN);
  const fresh = [...lines].filter(([reason]) => !given.has(noticeKey(reason, cwd)));
  const notices = fresh.map(([, line]) => printable(line));

  const removal = removalOf(session, judgement);
  const changes = removal.concat(
    fresh.map(([reason]) => remember(NOTICES_GIVEN, noticeKey(reason, cwd), true)),
  );
  if (!lost && given.has(noticeKey(LOST, cwd))) {
    changes.push(remember(NOTICES_GIVEN, noticeKey(LOST, cwd), null));
  }
  return {
    changes,
    journal: removal.length > 0 ? { command: "cleanup", automatic: true } : undefined,
    async report(receipt) {
      const { dryRun, edits } = receipt;
      const cleanup = dryRun
        ? (await import("./report.ts")).cleanupReport(judgement, receipt)
        : undefined;
      const claim = edits.length > 0 && !dryRun ? [NOTICES.removed] : [];
      return { ...announce([...claim, ...notices]), edits, cleanup };
    },
    failed(error) {
      // Where nothing can be remembered, repeating a line is better than never saying it.
      if (removal.length === 0) return announce(notices);
      const notice = error instanceof Unconfirmed ? NOTICES.unconfirmed : NOTICES.failed;
      return announce([notice], [boundedError(`Hook cleanup failed: ${causeOf(error)}`)]);
    },
  };
}
