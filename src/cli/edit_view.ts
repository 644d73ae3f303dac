import type { Edit } from "../change/editor.ts";
import { previewOf } from "../change/preview.ts";
import type { Screen } from "./screen.ts";

/** The JSON fields that every command reports for a file that it changed. */
export function editReport(edit: Edit): { file: string; diff: string[]; backup?: string } {
  return { file: edit.file, diff: previewOf(edit), backup: edit.backup };
}

export function drawDryRun(screen: Screen, edits: readonly Edit[]): void {
  for (const edit of edits) screen.diff(previewOf(edit));
  screen.gap();
  screen.line("Dry run: nothing was written.");
}
