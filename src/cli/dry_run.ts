import type { Screen } from "./screen.ts";

export function drawDryRun(screen: Screen, edits: readonly { diff?: string[] }[]): void {
  for (const { diff = [] } of edits) screen.diff(diff);
  screen.gap();
  screen.line("Dry run: nothing was written.");
}
