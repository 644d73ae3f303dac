import { counted } from "../text/words.ts";
import { type Direction, disable, enable, type SwitchReport } from "../features/switches/switch.ts";
import { EXIT, present, type WritingFlags } from "./common.ts";
import { drawDryRun } from "./dry_run.ts";
import { drawHookBriefly } from "./hook_lines.ts";
import type { Screen } from "./screen.ts";

/** What it means to have changed a file. */
function cautionFor({ kept }: SwitchReport["edits"][number], direction: Direction): string {
  if (kept === "in-version-control") return ", which is probably under version control";
  return kept === "until-update" && direction === "disable"
    ? ". A new version of the plugin brings the hook back; hookwarden's session-start hook then " +
      "switches it off again"
    : "";
}

function headline({ hook, edits }: SwitchReport, direction: Direction): string {
  const done = edits.length === 0
    ? `${hook.id} was already ${direction}d`
    : `${direction === "disable" ? "Disabled" : "Enabled"} ${hook.id}`;
  const staysOff = direction === "enable" && hook.status === "off";
  return staysOff ? `${done}, but it still does not run: ${hook.reason?.message}.` : `${done}.`;
}

function draw(screen: Screen, report: SwitchReport, direction: Direction): void {
  const { hook, copies, edits, stillRunning, dryRun } = report;
  if (dryRun) return drawDryRun(screen, edits);
  screen.paragraph("", headline(report, direction));
  drawHookBriefly(screen, hook);
  if (copies.length > 0) {
    const noun = copies.length === 1 ? "a copy" : "copies";
    screen.line(`Switched with it, as ${noun} that would run in its place:`);
    for (const copy of copies) drawHookBriefly(screen, copy);
  }
  for (const edit of edits) {
    screen.paragraph("", `Changed ${edit.file}${cautionFor(edit, direction)}.`);
  }
  if (stillRunning.length > 0) {
    const others = counted(stillRunning.length, "other hook");
    screen.line(["yellow", `The same command still runs through ${others}:`]);
    for (const survivor of stillRunning) drawHookBriefly(screen, survivor);
  }
}

export async function run(direction: Direction, flags: WritingFlags, id: string): Promise<number> {
  const operation = direction === "disable" ? disable : enable;
  await present(operation, { ...flags, id }, (screen, report) => draw(screen, report, direction));
  return EXIT.fine;
}
