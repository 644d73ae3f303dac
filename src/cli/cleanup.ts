import { denoHost } from "../host/deno_host.ts";
import { counted } from "../text/words.ts";
import { readMemory } from "../state/memory.ts";
import { previewOf } from "../change/preview.ts";
import { type Cleanup, runCleanupByHand } from "../features/amplihack/apply.ts";
import { NOTICES } from "../features/amplihack/notices.ts";
import { cleanupReport } from "../features/amplihack/report.ts";
import { EXIT, sessionFor, type WritingFlags } from "./common.ts";
import { actionLabel } from "./hook_lines.ts";
import { type Screen, show, showJson } from "./screen.ts";

export interface CleanupFlags extends WritingFlags {
  ignoreOtherFolders?: boolean;
}

function draw(screen: Screen, { file, verdicts, edit }: Cleanup, isDryRun: boolean): void {
  if (verdicts.length === 0) return screen.line(`No amplihack hooks in ${screen.short(file)}.`);
  for (const verdict of verdicts) {
    const { id, event } = verdict.hook;
    const action = verdict.action === "remove"
      ? ["red", "remove"] as const
      : ["green", "keep  "] as const;
    screen.line(
      action,
      "  ",
      ["cyan", id],
      `  ${event}  `,
      screen.rest(19 + event.length, actionLabel(verdict.hook)),
    );
    const [why, at] = verdict.action === "remove"
      ? ["the project has a copy", verdict.copy.place]
      : [verdict.message, verdict.at];
    screen.paragraph(" ".repeat(8), at ? `${why} (${screen.place(at)})` : why, "dim");
  }
  screen.gap();
  const kept = verdicts.filter((verdict) => verdict.action === "keep");
  if (edit && isDryRun) {
    screen.diff(previewOf(edit));
    screen.gap();
    screen.line(
      `Dry run: ${counted(verdicts.length - kept.length, "hook")} would go. Nothing was written.`,
    );
  } else if (edit) {
    screen.line(NOTICES.removed);
    screen.line("To bring them back: hookwarden undo");
  }
  if (kept.length > 0) screen.line(`Kept ${counted(kept.length, "global amplihack hook")}.`);
  if (kept.some(({ reason }) => reason === "other-folder" || reason === "folders-unknown")) {
    screen.line("To override the other folders: hookwarden cleanup --ignore-other-folders");
  }
}

/** `honoursUndo` makes it decide as the session-start hook would. */
export async function cleanUp(flags: CleanupFlags, honoursUndo: boolean): Promise<number> {
  const { dryRun = false } = flags;
  const session = sessionFor({
    folder: flags.folder ?? (denoHost.env("CLAUDE_PROJECT_DIR") || undefined),
  });
  const restored = honoursUndo ? readMemory(session).restored : [];
  const cleanup = await runCleanupByHand(session, { ...flags, restored });
  if (flags.json) showJson(cleanupReport(cleanup, dryRun));
  else show(session, (screen) => draw(screen, cleanup, dryRun));
  return EXIT.fine;
}

export function run(flags: CleanupFlags): Promise<number> {
  return cleanUp(flags, false);
}
