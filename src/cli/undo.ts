import { UsageError } from "../host/errors.ts";
import { type ChangesReport, listChanges } from "../features/undo/changes.ts";
import { undo, type UndoReport } from "../features/undo/undo.ts";
import { EXIT, present, type WritingFlags } from "./common.ts";
import { drawDryRun } from "./dry_run.ts";
import type { Screen } from "./screen.ts";
import { clock, day } from "./times.ts";

export interface UndoFlags extends WritingFlags {
  list?: boolean;
}

const RESULTS = {
  exact: "is as it was before, byte for byte",
  merged: "had been edited since; those edits are kept",
  unchanged: "no longer holds that change, so it was left alone",
};

function drawUndone(screen: Screen, { id, command, files, dryRun }: UndoReport): void {
  if (dryRun) {
    screen.line(`Would undo change ${id}, made by ${command}.`);
    return drawDryRun(screen, files);
  }
  const isMoot = files.length > 0 && files.every(({ result }) => result === "unchanged");
  screen.line(
    isMoot
      ? `Change ${id}, made by ${command}, was no longer in effect.`
      : `Undid change ${id}, made by ${command}.`,
  );
  for (const { file, result } of files) screen.paragraph("  ", `${file} ${RESULTS[result]}.`);
  if (command === "cleanup") {
    screen.line("These hooks now stay until you run `hookwarden cleanup`.");
  }
}

function drawChanges(screen: Screen, { changes, damaged }: ChangesReport): void {
  if (changes.length + damaged.length === 0) return screen.line("There is nothing to undo.");
  const width = String(changes[0]?.id ?? "").length;
  for (const { id, time, command, automatic, folder, files } of changes) {
    const date = new Date(time);
    const origin = (automatic ? " by the session hook" : "") +
      (folder ? ` in ${screen.short(folder)}` : "");
    screen.line(["cyan", String(id).padStart(width)], `  ${day(date)} ${clock(date)}  `, [
      "bold",
      command,
    ], origin);
    for (const file of files) screen.line(" ".repeat(width + 2), ["dim", screen.short(file)]);
  }
  for (const { message } of damaged) screen.paragraph(["yellow", "Note: "], `${message}.`);
  screen.gap();
  screen.line("`hookwarden undo N` reverses one; with --dry-run it shows how.");
}

export async function run(flags: UndoFlags, number?: string): Promise<number> {
  if (number !== undefined && (flags.list || !/^\d+$/.test(number))) {
    throw new UsageError("undo takes either --list or the number of a change");
  }
  const change = number === undefined ? undefined : Number(number);
  if (flags.list) await present(listChanges, flags, drawChanges);
  else await present(undo, { ...flags, change }, drawUndone);
  return EXIT.fine;
}
