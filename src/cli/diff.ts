import type { Difference } from "../state/snapshots/compare.ts";
import type { BaselineRequest } from "../state/snapshots/format.ts";
import { diff, type DiffReport } from "../features/diff/diff.ts";
import { type CommonFlags, exitCode, present } from "./common.ts";
import { sourceLabel } from "./hook_lines.ts";
import type { Screen, Span } from "./screen.ts";

export type DiffFlags = CommonFlags & BaselineRequest;

function drawDifference(screen: Screen, mark: Span, difference: Difference): void {
  const { id, kind, name, action, source, changes = [] } = difference;
  const subject = kind === "hook" ? name : `${kind} ${name}`;
  const indent = " ".repeat(11);
  screen.line(mark, " ", ["cyan", id], `  ${subject}  `, screen.rest(13 + subject.length, action));
  screen.line(indent, ["dim", `${sourceLabel(source)}, ${screen.place(source)}`]);
  for (const change of changes) screen.paragraph(indent, change);
}

function draw(screen: Screen, { passed, added, removed, changed, notes }: DiffReport): void {
  if (passed) return screen.line("Nothing has changed since the snapshot.");
  for (const difference of added) drawDifference(screen, ["green", "+"], difference);
  for (const difference of removed) drawDifference(screen, ["red", "-"], difference);
  for (const difference of changed) drawDifference(screen, ["yellow", "~"], difference);
  screen.gap();
  for (const note of notes) screen.paragraph(["yellow", "Note: "], note);
  screen.line(
    `${added.length} added, ${removed.length} removed, ${changed.length} changed since the snapshot.`,
  );
}

export async function run(flags: DiffFlags): Promise<number> {
  return exitCode((await present(diff, flags, draw)).passed);
}
