import { counted } from "../text/words.ts";
import {
  type SnapshotReport,
  type SnapshotRequest,
  takeSnapshot,
} from "../features/diff/snapshot.ts";
import { type CommonFlags, EXIT, present } from "./common.ts";
import type { Screen } from "./screen.ts";

export type SnapshotFlags = CommonFlags & SnapshotRequest;

function draw(
  screen: Screen,
  { snapshot: { entries, covers }, file, dryRun }: SnapshotReport,
): void {
  const hooks = entries.filter(({ kind }) => kind === "hook").length;
  const others = entries.length - hooks;
  const contents = counted(hooks, "hook") +
    (others > 0 ? ` and ${counted(others, "other item")}` : "");
  const [where, next] = covers === "repository"
    ? [` in ${file}`, "Commit it, and pass it to `audit` or `diff` as --baseline."]
    : ["", "`hookwarden diff` shows what changes from now on."];
  screen.paragraph("", `${dryRun ? "Would record" : "Recorded"} ${contents}${where}.`);
  const open = covers === "repository" ? entries.filter((entry) => entry.open) : [];
  if (open.length > 0) {
    screen.paragraph(
      "",
      "These run the repository's own code, which no list of files covers. The baseline records " +
        "that you accept this: each passes while it and its known files are unchanged.",
      "yellow",
    );
  }
  for (const { id, name, label } of open) screen.line("  ", ["cyan", id], `  ${name}  ${label}`);
  screen.line(dryRun ? "Dry run: nothing was written." : next);
}

export async function run(flags: SnapshotFlags): Promise<number> {
  await present(takeSnapshot, flags, draw);
  return EXIT.fine;
}
