import { Failure } from "../host/errors.ts";
import { undoLatest, type Undone } from "../change/undo.ts";
import { EXIT, sessionFor, type WritingFlags } from "./common.ts";
import { drawDryRun, editReport } from "./edit_view.ts";
import { type Screen, show, showJson } from "./screen.ts";

const RESULTS = {
  exact: "is as it was before, byte for byte",
  merged: "had been edited since; those edits are kept",
  unchanged: "no longer holds that change, so it was left alone",
};

function draw(screen: Screen, { command, files }: Undone, isDryRun: boolean): void {
  const edits = files.flatMap(({ edit }) => edit ?? []);
  if (isDryRun) {
    screen.line(`Would undo the latest change, made by ${command}.`);
    return drawDryRun(screen, edits);
  }
  screen.line(
    edits.length > 0
      ? `Undid the latest ${command}.`
      : `The latest ${command} was no longer in effect.`,
  );
  for (const { file, result } of files) screen.paragraph("  ", `${file} ${RESULTS[result]}.`);
  if (command === "cleanup") {
    screen.line("These hooks now stay until you run `hookwarden cleanup`.");
  }
}

export async function run(flags: WritingFlags): Promise<number> {
  const { dryRun = false } = flags;
  const session = sessionFor(flags);
  const undone = await undoLatest(session, dryRun);
  if (!undone) throw new Failure("There is nothing to undo");
  if (flags.json) {
    const files = undone.files.map(({ file, result, edit }) => ({
      file,
      result,
      ...edit && editReport(edit),
    }));
    const time = new Date(undone.time).toISOString();
    showJson({ schema: 1, dryRun, command: undone.command, time, files });
  } else show(session, (screen) => draw(screen, undone, dryRun));
  return EXIT.fine;
}
