/** Reviews an edit that the gate has let through, and passes on what there is to say. */

import { write } from "../host/terminal.ts";
import { printableJson } from "../text/escape.ts";
import type { Machine } from "../inventory/machine.ts";
import { perform } from "../change/operation.ts";
import { reviewEdit } from "../features/after_edit.ts";

export { turnsOutToMatter } from "../features/after_edit.ts";

export async function tellOfEdit(
  machine: Machine,
  file: string,
  form: "hook" | "text" | "json",
): Promise<void> {
  const report = await perform(machine, reviewEdit, { file });
  const { toModel: additionalContext, toUser: systemMessage } = report;
  if (form === "json") return write("stdout", `${printableJson(report, 2)}\n`);
  if (!additionalContext) return;
  const hookSpecificOutput = { hookEventName: "PostToolUse", additionalContext };
  const answer = JSON.stringify({ systemMessage, hookSpecificOutput });
  write("stdout", `${form === "text" ? additionalContext : answer}\n`);
}
