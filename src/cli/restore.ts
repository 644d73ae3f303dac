import { UsageError } from "../host/errors.ts";
import { counted } from "../text/words.ts";
import { listLost, type LostReport } from "../features/watch/list_lost.ts";
import { restore, type RestoreReport } from "../features/watch/restore.ts";
import { EXIT, present, type WritingFlags } from "./common.ts";
import { drawDryRun } from "./dry_run.ts";
import { drawHookBriefly } from "./hook_lines.ts";
import type { Screen } from "./screen.ts";
import { clock, day } from "./times.ts";

export type RestoreFlags = WritingFlags & { list?: boolean; all?: boolean };

const INDENT = " ".repeat(11);

function drawList(screen: Screen, { hooks, watched }: LostReport): void {
  if (!watched) return screen.line("The watch has no record yet, so no loss can be known.");
  if (hooks.length === 0) return screen.line("No hook that the watch has seen here is lost.");
  const losses = Map.groupBy(hooks, ({ source, went }) => `${went} ${source.file}`);
  for (const members of losses.values()) {
    const { source, went } = members[0]!;
    const date = new Date(went);
    screen.line(
      ["bold", `Gone since ${day(date)} at ${clock(date)}`],
      ["dim", `  ${screen.place({ file: source.file })}`],
    );
    for (const { id, event, matcher, action, off } of members) {
      const occasion = matcher ? `${event} (${matcher})` : event;
      screen.line("  ", ["cyan", id], `  ${occasion}`, ["dim", off ? "  switched off" : ""]);
      screen.line(INDENT, screen.rest(INDENT.length, action));
    }
    screen.gap();
  }
  screen.line("To put back: hookwarden restore ID…, or hookwarden restore --all");
}

function draw(screen: Screen, { hooks, edits, dryRun, change }: RestoreReport): void {
  const subject = counted(hooks.length, "hook");
  if (edits.length === 0) screen.line("Nothing to restore: the settings hold the same already.");
  else screen.line(`${dryRun ? "Would restore" : "Restored"} ${subject}:`);
  for (const hook of hooks) drawHookBriefly(screen, hook);
  if (dryRun) drawDryRun(screen, edits);
  else if (change) screen.line(`\`hookwarden undo ${change}\` takes that back.`);
}

export async function run(flags: RestoreFlags, ...ids: string[]): Promise<number> {
  if (flags.list && (flags.all || ids.length > 0)) {
    throw new UsageError("restore --list takes no hook, and no --all");
  }
  if (flags.list) await present(listLost, flags, drawList);
  else await present(restore, { ...flags, ids }, draw);
  return EXIT.fine;
}
