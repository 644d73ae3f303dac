/** Runs the two hooks' steps, and passes on what they say. */

import { attempt } from "../host/errors.ts";
import { isTerminal, write } from "../host/terminal.ts";
import type { Machine } from "../inventory/machine.ts";
import { endSession } from "../features/session_end.ts";
import { startSession } from "../features/session_hook.ts";
import type { WritingFlags } from "./common.ts";

export async function runStartSteps(
  machine: Machine,
  { dryRun, json }: WritingFlags,
): Promise<void> {
  const report = await startSession(machine, { dryRun });
  const { warnings, notices } = report;
  if (warnings.length > 0) attempt(() => write("stderr", `${warnings.join("\n")}\n`));
  const systemMessage = notices.join("\n");
  if (dryRun || json) (await import("./session_view.ts")).showSessionReport(machine, report, json);
  else if (systemMessage !== "") {
    // Plain output would go to the model; only this field reaches the user.
    write(
      "stdout",
      `${isTerminal("stdout") ? systemMessage : JSON.stringify({ systemMessage })}\n`,
    );
  }
}

export async function runEndSteps(machine: Machine, { dryRun, json }: WritingFlags): Promise<void> {
  const report = await endSession(machine, { dryRun });
  if (dryRun || json) (await import("./session_view.ts")).showSessionReport(machine, report, json);
}
