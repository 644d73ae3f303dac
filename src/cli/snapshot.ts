import { counted } from "../text/words.ts";
import { saveSnapshot } from "../features/diff/store.ts";
import { EXIT, givenPath, sessionFor, type WritingFlags } from "./common.ts";
import { show, showJson } from "./screen.ts";

export interface SnapshotFlags extends WritingFlags {
  output?: string;
}

export async function run(flags: SnapshotFlags): Promise<number> {
  const session = sessionFor(flags);
  const { dryRun = false } = flags;
  const output = givenPath(session, flags.output);
  const { file, snapshot } = await saveSnapshot(session, { output, dryRun });
  if (flags.json) {
    showJson({ schema: 1, dryRun, file, snapshot });
    return EXIT.fine;
  }
  const hooks = snapshot.entries.filter(({ kind }) => kind === "hook").length;
  const others = snapshot.entries.length - hooks;
  const contents = counted(hooks, "hook") +
    (others > 0 ? ` and ${counted(others, "other item")}` : "");
  const next = output
    ? "Commit it, and pass it to `audit` or `diff` as --baseline."
    : "`hookwarden diff` shows what changes from now on.";
  show(session, (screen) => {
    screen.paragraph(
      "",
      `${dryRun ? "Would record" : "Recorded"} ${contents}${output ? ` in ${file}` : ""}.`,
    );
    screen.line(dryRun ? "Dry run: nothing was written." : next);
  });
  return EXIT.fine;
}
