import { counted } from "../text/words.ts";
import { restore, type RestoreReport } from "../features/watch/restore.ts";
import { EXIT, present, type WritingFlags } from "./common.ts";
import { drawDryRun } from "./dry_run.ts";
import { drawHookBriefly } from "./hook_lines.ts";
import type { Screen } from "./screen.ts";

function draw(screen: Screen, { hooks, edits, dryRun, change }: RestoreReport): void {
  const subject = counted(hooks.length, "hook");
  if (edits.length === 0) screen.line("Nothing to restore: the settings hold the same already.");
  else screen.line(`${dryRun ? "Would restore" : "Restored"} ${subject}:`);
  for (const hook of hooks) drawHookBriefly(screen, hook);
  if (dryRun) drawDryRun(screen, edits);
  else if (change) screen.line(`\`hookwarden undo ${change}\` takes that back.`);
}

export async function run(flags: WritingFlags, ...ids: string[]): Promise<number> {
  await present(restore, { ...flags, ids }, draw);
  return EXIT.fine;
}
