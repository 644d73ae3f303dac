import { causeOf } from "../../host/errors.ts";
import type { JsonFile } from "../../client/json_file.ts";
import type { Session } from "../../client/session.ts";
import { boundedError, printable } from "../../text/escape.ts";
import { counted } from "../../text/words.ts";
import { type Memory, toldKey } from "../../state/memory.ts";
import { Unconfirmed } from "../../change/editor.ts";
import { type Cleanup, runCleanup } from "./apply.ts";
import { announce, type Announcement, NOTICES } from "./notices.ts";
import { sayOnce } from "./once.ts";
import type { KeepReason, Verdict } from "./plan.ts";

const OVERRIDE = "To override: hookwarden cleanup --ignore-other-folders";
const DETAILS = "Details: hookwarden cleanup --dry-run";

/** The reasons that are worth a line, each with what to do next. */
const NEXT_STEPS: Partial<Record<KeepReason, string>> = {
  "project-not-loaded": DETAILS,
  "no-copy": DETAILS,
  "other-folder": OVERRIDE,
  "folders-unknown": OVERRIDE,
};

function keptLines(verdicts: readonly Verdict[]): Map<string, string> {
  const kept = verdicts.filter((verdict) => verdict.action === "keep");
  const lines = new Map<string, string>();
  for (const [reason, group] of Map.groupBy(kept, ({ reason }) => reason)) {
    const next = NEXT_STEPS[reason];
    const hooks = counted(group.length, "global amplihack hook");
    if (next) lines.set(reason, printable(`Kept ${hooks}: ${group[0]?.message}. ${next}`));
  }
  return lines;
}

/** The cleanup as the session-start hook runs it, once both files are known to hold a marker. */
export async function cleanUpAutomatically(
  session: Session,
  global: JsonFile,
  memory: Memory,
  known: { dependant: Memory["dependant"]; print(): string },
): Promise<Announcement> {
  let cleanup: Cleanup;
  try {
    const options = { restored: memory.restored, likelyDependant: known.dependant };
    cleanup = await runCleanup(session, options, global);
  } catch (error) {
    const notice = error instanceof Unconfirmed ? NOTICES.unconfirmed : NOTICES.failed;
    return announce([notice], [boundedError(`Hook cleanup failed: ${causeOf(error)}`)]);
  }
  const { edit, verdicts, dependant } = cleanup;
  const lines = keptLines(verdicts);
  const fingerprint = dependant ? known.print() : "";
  const isNews =
    [...lines.keys()].some((reason) => !memory.told.includes(toldKey(reason, session.cwd))) ||
    (dependant && (dependant !== known.dependant || !memory.settled.includes(fingerprint)));
  const remember = ({ settled }: Memory) =>
    dependant ? { dependant, settled: [...new Set([...settled, fingerprint])] } : {};
  const kept = isNews ? await sayOnce(session, lines, remember) : [];
  return announce(edit ? [NOTICES.removed, ...kept] : kept);
}
