import { Failure } from "../host/errors.ts";
import { counted } from "../text/words.ts";
import type { Hook } from "../inventory/model.ts";
import { hookReport } from "../inventory/report.ts";
import { type Direction, type Switched, switchHook } from "../features/switches/switch.ts";
import { withCandidates } from "./candidates.ts";
import { EXIT, sessionFor, type WritingFlags } from "./common.ts";
import { drawDryRun, editReport } from "./edit_view.ts";
import { drawHookBriefly } from "./hook_lines.ts";
import { type Screen, show, showJson } from "./screen.ts";

/** What it means to have changed this hook's file. */
function cautionFor({ set: { scope, plugin } }: Hook, direction: Direction): string {
  if (scope === "project" || (plugin && !plugin.isCached)) {
    return ", which is probably under version control";
  }
  return plugin && direction === "disable"
    ? ". A new version of the plugin brings the hook back; hookwarden's session-start hook then " +
      "switches it off again"
    : "";
}

function headline({ hook, edits }: Switched, direction: Direction): string {
  const done = edits.length === 0
    ? `${hook.id} was already ${direction}d`
    : `${direction === "disable" ? "Disabled" : "Enabled"} ${hook.id}`;
  const staysOff = direction === "enable" && hook.status === "off";
  return staysOff ? `${done}, but it still does not run: ${hook.reason?.message}.` : `${done}.`;
}

function draw(screen: Screen, result: Switched, direction: Direction): void {
  const { hook, targets, edits, survivors, isDone } = result;
  if (isDone) {
    screen.paragraph("", headline(result, direction));
    drawHookBriefly(screen, hook);
  }
  const files = new Set(edits.map(({ file }) => file));
  const copies = targets.filter(({ id, place }) => id !== hook.id && files.has(place.file));
  if (copies.length > 0) {
    screen.line(
      `Switched with it, as ${
        copies.length === 1 ? "a copy" : "copies"
      } that would run in its place:`,
    );
    for (const copy of copies) drawHookBriefly(screen, copy);
  }
  for (const file of files) {
    const target = targets.find(({ place }) => place.file === file);
    screen.paragraph("", `Changed ${file}${target ? cautionFor(target, direction) : ""}.`);
  }
  if (survivors.length > 0) {
    screen.line([
      "yellow",
      `The same command still runs through ${counted(survivors.length, "other hook")}:`,
    ]);
    for (const survivor of survivors) drawHookBriefly(screen, survivor);
  }
}

function runSwitch(flags: WritingFlags, id: string, direction: Direction): Promise<number> {
  const session = sessionFor(flags);
  const { dryRun = false } = flags;
  return withCandidates(session, async () => {
    const result = await switchHook(session, id, direction, dryRun);
    const { hook, targets, edits, survivors, failures, isDone } = result;
    if (flags.json) {
      showJson({
        schema: 1,
        dryRun,
        hook: hookReport(hook),
        switched: [...new Set(targets.map((target) => target.id))],
        edits: edits.map(editReport),
        stillRunning: survivors.map(hookReport),
      });
    } else {
      show(
        session,
        (screen) => dryRun ? drawDryRun(screen, edits) : draw(screen, result, direction),
      );
    }
    if (!isDone) {
      throw new Failure(failures[0] ?? `A fresh look does not show ${hook.id} as ${direction}d`);
    }
    return EXIT.fine;
  });
}

export const runDisable = (flags: WritingFlags, id: string) => runSwitch(flags, id, "disable");

export const runEnable = (flags: WritingFlags, id: string) => runSwitch(flags, id, "enable");
