import { type Difference, diffFolder } from "../features/diff/compare.ts";
import { type CommonFlags, EXIT, givenPath, sessionFor } from "./common.ts";
import { sourceLabel } from "./hook_lines.ts";
import { type Screen, show, showJson, type Span } from "./screen.ts";

export interface DiffFlags extends CommonFlags {
  baseline?: string;
}

function drawDifference(screen: Screen, mark: Span, difference: Difference): void {
  const { id, kind, name, action, source, changes = [] } = difference;
  const subject = kind === "hook" ? name : `${kind} ${name}`;
  const indent = " ".repeat(11);
  screen.line(mark, " ", ["cyan", id], `  ${subject}  `, screen.rest(13 + subject.length, action));
  screen.line(indent, ["dim", `${sourceLabel(source)}, ${screen.place(source)}`]);
  for (const change of changes) screen.paragraph(indent, change);
}

export async function run(flags: DiffFlags): Promise<number> {
  const session = sessionFor(flags);
  const report = await diffFolder(session, givenPath(session, flags.baseline));
  const { added, removed, changed } = report;
  const isSame = added.length + removed.length + changed.length === 0;
  if (flags.json) showJson(report);
  else {
    show(session, (screen) => {
      if (isSame) return screen.line("Nothing has changed since the snapshot.");
      for (const difference of added) drawDifference(screen, ["green", "+"], difference);
      for (const difference of removed) drawDifference(screen, ["red", "-"], difference);
      for (const difference of changed) drawDifference(screen, ["yellow", "~"], difference);
      screen.gap();
      screen.line(
        `${added.length} added, ${removed.length} removed, ${changed.length} changed since the snapshot.`,
      );
    });
  }
  return isSame ? EXIT.fine : EXIT.failed;
}
