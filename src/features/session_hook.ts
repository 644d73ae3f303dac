import type { Machine } from "../inventory/machine.ts";
import { type EditReport, editReport, perform } from "../change/operation.ts";
import { cleanUpStep } from "./amplihack/step.ts";
import type { CleanupReport } from "./amplihack/report.ts";
import { keepOffStep } from "./switches/step.ts";
import { watchStep } from "./watch/step.ts";
import { announceFailure, type Announcement, type Step } from "./step.ts";

/** Options of the session hook. */
export interface SessionRequest {
  /** Decides and reports as usual, and writes nothing. */
  dryRun?: boolean;
}

/** What the session hook did and said. */
export interface SessionReport {
  /** The version of this shape. */
  schema: 1;
  /** Nothing was written. */
  dryRun: boolean;
  /** The lines for the user. */
  notices: string[];
  /** The lines for stderr. */
  warnings: string[];
  /** In a dry run, the files that would change. */
  edits?: EditReport[];
  /** In a dry run, the decision about each global amplihack hook, if it came to that. */
  cleanup?: CleanupReport;
}

const STEPS: readonly Step<Pick<SessionReport, "cleanup">>[] = [
  cleanUpStep,
  keepOffStep,
  // amplihack's hooks come and go with its launcher, and the cleanup answers for them.
  watchStep(async () => (await import("./amplihack/amplihack.ts")).isAmplihackHook),
];

/** Runs every step. One that fails is reported, and stops neither the others nor the session. */
export async function startSession(
  machine: Machine,
  { dryRun = false }: SessionRequest,
): Promise<SessionReport> {
  const said: (Announcement & Pick<SessionReport, "cleanup">)[] = [];
  for (const step of STEPS) {
    const announcement = await perform(machine, step, { dryRun }).catch(announceFailure);
    if (announcement.edits.length > 0) machine = machine.afresh();
    said.push(announcement);
  }
  return {
    schema: 1,
    dryRun,
    notices: [...new Set(said.flatMap(({ notices }) => notices))],
    warnings: [...new Set(said.flatMap(({ warnings }) => warnings))],
    edits: dryRun ? said.flatMap(({ edits }) => edits.map(editReport)) : undefined,
    cleanup: said.find(({ cleanup }) => cleanup)?.cleanup,
  };
}
