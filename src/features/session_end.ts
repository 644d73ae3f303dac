import type { Machine } from "../inventory/machine.ts";
import { editReport, perform } from "../change/operation.ts";
import { keepOffSilently } from "./switches/step.ts";
import type { SessionReport, SessionRequest } from "./session_hook.ts";
import { announceFailure } from "./step.ts";

/**
 * The client reads a plugin's hooks before any hook of a session runs. So an update that arrives
 * during one session has to be dealt with as that session ends.
 */
export async function endSession(
  machine: Machine,
  { dryRun = false }: SessionRequest,
): Promise<SessionReport> {
  const { warnings, edits } = await perform(machine, keepOffSilently, { dryRun })
    .catch(announceFailure);
  const planned = dryRun ? edits.map(editReport) : undefined;
  return { schema: 1, dryRun, notices: [], warnings, edits: planned };
}
