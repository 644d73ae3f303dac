import { denoHost } from "../host/deno_host.ts";
import { isTerminal, readJsonInput, write } from "../host/terminal.ts";
import { printableJson } from "../text/escape.ts";
import { asObject, asText, valueAt } from "../text/json.ts";
import { Machine } from "../inventory/machine.ts";
import { perform } from "../change/operation.ts";
import type { WritingFlags } from "./common.ts";
import { warnOf } from "./session_start.ts";

/** The input holds the file's whole text, so it can take a while on a busy machine. */
const INPUT_TIMEOUT_MS = 3000;

/** The hook that follows an edit. The edit is made by now, so nothing is ever thrown. */
export async function runAfterEdit(flags: WritingFlags = {}, given?: string): Promise<number> {
  try {
    const input = given || isTerminal("stdin") ? {} : await readJsonInput(INPUT_TIMEOUT_MS);
    const file = given || asText(valueAt(input, ["tool_input", "file_path"]));
    if (!file) return 0;
    const folder = flags.folder ??
      (denoHost.env("CLAUDE_PROJECT_DIR") || asText(asObject(input).cwd) || undefined);
    const machine = await Machine.open(denoHost, folder);
    const { reviewEdit } = await import("../features/doctor.ts");
    const request = { file, dryRun: flags.dryRun };
    const report = await perform(machine, reviewEdit, request);
    const { toModel: additionalContext, toUser: systemMessage } = report;
    if (flags.json) write("stdout", `${printableJson(report, 2)}\n`);
    else if (additionalContext) {
      const hookSpecificOutput = { hookEventName: "PostToolUse", additionalContext };
      const answer = JSON.stringify({ systemMessage, hookSpecificOutput });
      write("stdout", `${given ? additionalContext : answer}\n`);
    }
  } catch (error) {
    warnOf(error);
  }
  return 0;
}
