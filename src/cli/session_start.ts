import { denoHost } from "../host/deno_host.ts";
import { attempt } from "../host/errors.ts";
import { isTerminal, readJsonInput, write } from "../host/terminal.ts";
import { asObject, asText } from "../text/json.ts";
import { Machine } from "../inventory/machine.ts";
import { endSession } from "../features/session_end.ts";
import { startSession } from "../features/session_hook.ts";
import { announceFailure } from "../features/step.ts";
import type { WritingFlags } from "./common.ts";

/** The client sends its one line at once. This only bounds the wait on a stdin that stays silent. */
const INPUT_TIMEOUT_MS = 500;

async function startFolder(): Promise<string | undefined> {
  const named = denoHost.env("CLAUDE_PROJECT_DIR");
  if (named || isTerminal("stdin")) return named || undefined;
  return asText(asObject(await readJsonInput(INPUT_TIMEOUT_MS)).cwd) || undefined;
}

function warn(warnings: readonly string[]): void {
  if (warnings.length > 0) attempt(() => write("stderr", `${warnings.join("\n")}\n`));
}

/** The hook. A session must start whatever happens here, so nothing is ever thrown. */
export async function runSessionStart(
  { folder, dryRun, json }: WritingFlags = {},
): Promise<number> {
  try {
    const machine = await Machine.open(denoHost, folder ?? await startFolder());
    const report = await startSession(machine, { dryRun });
    warn(report.warnings);
    const systemMessage = report.notices.join("\n");
    if (dryRun || json) {
      (await import("./session_view.ts")).showSessionReport(machine, report, json);
    } else if (systemMessage !== "") {
      // Plain output would go to the model; only this field reaches the user.
      write(
        "stdout",
        `${isTerminal("stdout") ? systemMessage : JSON.stringify({ systemMessage })}\n`,
      );
    }
  } catch (error) {
    warn(announceFailure(error).warnings);
  }
  return 0;
}

/** The second hook. Nobody sees what it prints, so the next start reports whatever went wrong. */
export async function runSessionEnd({ folder, dryRun, json }: WritingFlags = {}): Promise<number> {
  try {
    // It serves every folder, and the session's own may be gone by now, as a worktree's is.
    const machine = await Machine.open(denoHost, folder)
      .catch(() => Machine.open(denoHost, folder ?? "/"));
    const report = await endSession(machine, { dryRun });
    if (dryRun || json) {
      (await import("./session_view.ts")).showSessionReport(machine, report, json);
    }
  } catch (error) {
    if (dryRun || json) warn(announceFailure(error).warnings);
  }
  return 0;
}
