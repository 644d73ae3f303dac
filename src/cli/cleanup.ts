import { denoHost } from "../host/deno_host.ts";
import { counted } from "../text/words.ts";
import { cleanUp, type CleanupRequest } from "../features/amplihack/cleanup.ts";
import { NOTICES } from "../features/amplihack/notices.ts";
import { runsTwiceSentence } from "../features/amplihack/removal.ts";
import type { CleanupReport, VerdictReport } from "../features/amplihack/report.ts";
import { type CommonFlags, EXIT, present } from "./common.ts";
import { actionLabel } from "./labels.ts";
import type { Screen } from "./screen.ts";

export type CleanupFlags = CommonFlags & CleanupRequest;

function drawVerdict(screen: Screen, { hook, action, reason, copy }: VerdictReport): void {
  const { id, event } = hook;
  screen.line(
    action === "remove" ? ["red", "remove"] : ["green", "keep  "],
    "  ",
    ["cyan", id],
    `  ${event}  `,
    screen.rest(19 + event.length, actionLabel(hook)),
  );
  const why = reason?.message ?? "the project has a copy";
  const { file, line } = reason ?? copy?.source ?? {};
  screen.paragraph(" ".repeat(8), file ? `${why} (${screen.place({ file, line })})` : why, "dim");
}

function drawOtherFolders(screen: Screen, report: CleanupReport): void {
  const { otherFolders, unreadRecords, verdicts } = report;
  const going = new Set(
    verdicts.filter(({ action }) => action === "remove").map(({ hook }) => hook.id),
  );
  if (otherFolders.length > 0) {
    screen.gap();
    screen.line(["bold", "Other folders that rely on the global hooks"]);
  }
  for (const { folder, hooks, leftWithNone } of otherFolders) {
    const lost = hooks.filter((id) => going.has(id)).length;
    const fate = leftWithNone
      ? "will have no amplihack hooks"
      : lost > 0
      ? `will lose ${counted(lost, "hook")}`
      : `needs ${counted(hooks.length, "hook")}`;
    screen.line(`  ${screen.short(folder)}  `, [lost > 0 ? "yellow" : "dim", fate]);
  }
  if (unreadRecords.length > 0) screen.gap();
  for (const record of unreadRecords) {
    screen.paragraph(["yellow", "Note: "], `More folders may rely on them: ${record}.`);
  }
}

/** The reason for each hook, and the folders that have a stake in it. */
export function drawVerdicts(screen: Screen, report: CleanupReport): void {
  for (const verdict of report.verdicts) drawVerdict(screen, verdict);
  drawOtherFolders(screen, report);
  screen.gap();
}

function draw(screen: Screen, report: CleanupReport): void {
  const { file, verdicts, dryRun, removed, diff, change } = report;
  if (verdicts.length === 0) return screen.line(`No amplihack hooks in ${screen.short(file)}.`);
  drawVerdicts(screen, report);
  const kept = verdicts.filter(({ action }) => action === "keep");
  if (dryRun && diff.length > 0) {
    screen.diff(diff);
    screen.gap();
    screen.line(
      `Dry run: ${counted(verdicts.length - kept.length, "hook")} would go. Nothing was written.`,
    );
  } else if (removed > 0) {
    screen.line(NOTICES.removed);
    screen.line(`To bring them back: hookwarden undo ${change}`);
  }
  if (kept.length > 0) {
    const doubles = runsTwiceSentence(kept.filter(({ runsTwice }) => runsTwice).length);
    screen.line(`Kept ${counted(kept.length, "global amplihack hook")}. ${doubles}`);
  }
  if (
    kept.some(({ reason }) => reason?.code === "other-folder" || reason?.code === "folders-unknown")
  ) {
    screen.line("To override the other folders: hookwarden cleanup --ignore-other-folders");
  }
}

export async function run(flags: CleanupFlags): Promise<number> {
  const folder = flags.folder ?? (denoHost.env("CLAUDE_PROJECT_DIR") || undefined);
  await present(cleanUp, { ...flags, folder }, draw);
  return EXIT.fine;
}
