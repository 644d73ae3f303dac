import type { Machine } from "../inventory/machine.ts";
import type { SessionReport } from "../features/session_hook.ts";
import { drawVerdicts } from "./cleanup.ts";
import { drawDryRun } from "./dry_run.ts";
import { type Screen, show, showJson } from "./screen.ts";

function drawPreview(screen: Screen, { cleanup, edits = [], notices }: SessionReport): void {
  if (cleanup) drawVerdicts(screen, cleanup);
  for (const notice of notices) screen.paragraph("Would say: ", notice);
  if (notices.length + edits.length === 0) screen.line("The hook would change and say nothing.");
  drawDryRun(screen, edits);
}

/** Shows the hook's report to someone who ran it by hand, with `--json` or `--dry-run`. */
export function showSessionReport(
  { session }: Machine,
  report: SessionReport,
  asJson = false,
): void {
  if (asJson) showJson(report);
  else show(session, (screen) => drawPreview(screen, report));
}
