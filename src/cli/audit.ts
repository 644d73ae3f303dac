import { below } from "../host/paths.ts";
import type { Session } from "../client/session.ts";
import { counted } from "../text/words.ts";
import { auditFolder } from "../features/audit/audit.ts";
import { type AuditReport, auditReport, type ItemReport } from "../features/audit/report.ts";
import { toSarif } from "../features/audit/sarif.ts";
import { coveredBy } from "../features/diff/compare.ts";
import { type CommonFlags, EXIT, givenPath, sessionFor } from "./common.ts";
import { type Screen, show, showJson } from "./screen.ts";
import { VERSION } from "./version.ts";

export interface AuditFlags extends CommonFlags {
  format?: "text" | "json" | "sarif";
  baseline?: string;
}

const SECTIONS: readonly { heading: string; holds(item: ItemReport): unknown }[] = [
  { heading: "Runs with no prompt", holds: (item) => item.wouldRun && !item.inBaseline },
  {
    heading: "Runs with no prompt, and is in the baseline",
    holds: (item) => item.wouldRun && item.inBaseline,
  },
  {
    heading: "Runs only once the folder is trusted",
    holds: (item) => !item.wouldRun && !item.inactive,
  },
  { heading: "Declared, but does not run", holds: (item) => item.inactive },
];

function drawItem(screen: Screen, { host, cwd }: Session, item: ItemReport): void {
  const {
    id,
    kind,
    name,
    when,
    action,
    file,
    line,
    scripts,
    facts,
    inactive,
    needsTrust,
    wouldRun,
  } = item;
  const inFolder = (path: string) => below(host.platform, cwd, path) ?? path;
  const indent = " ".repeat(11);
  const subject = kind === "hook" || kind === "inline-command" ? `${kind} ` : `${kind} ${name}, `;
  screen.paragraph(
    ["cyan", `  ${id}  `],
    subject + when + (needsTrust && wouldRun ? ", as you trust this folder" : ""),
  );
  // A reviewer must see all of a command, so it is wrapped and never cut.
  screen.verbatim(indent, action, "bold");
  screen.line(indent, ["dim", screen.place({ file: inFolder(file), line })]);
  if (action.includes("***") && item.programs.length > 0) {
    screen.verbatim(indent, `starts ${item.programs.join(", ")}`, "dim");
  }
  if (scripts.length > 0) {
    screen.paragraph(indent, `reaches ${scripts.map(inFolder).join(", ")}`, "dim");
  }
  if (inactive) screen.paragraph(indent, inactive, "dim");
  for (const { message } of facts) screen.paragraph(["yellow", `${indent}! `], message);
}

function draw(screen: Screen, session: Session, report: AuditReport, hasBaseline: boolean): void {
  for (const { heading, holds } of SECTIONS) {
    const items = report.items.filter(holds);
    if (items.length === 0) continue;
    screen.line(["bold", heading]);
    for (const item of items) drawItem(screen, session, item);
    screen.gap();
  }
  for (const note of report.notes) screen.paragraph(["yellow", "Note: "], note);
  const amount = report.unreviewed === 0 ? "Nothing" : counted(report.unreviewed, "thing");
  const scope = hasBaseline ? "outside the baseline" : "from this folder";
  screen.paragraph("", `${amount} ${scope} would run in a headless session.`);
  screen.paragraph(
    "",
    `--settings '{"disableAllHooks":true}' stops hooks only. To stop all of it:`,
  );
  screen.line(["bold", `  claude -p ${report.safeFlag}`]);
}

export async function run(flags: AuditFlags, folder?: string): Promise<number> {
  const here = sessionFor(flags);
  const session = folder === undefined ? here : sessionFor({ folder: givenPath(here, folder) });
  const baseline = givenPath(here, flags.baseline);
  const audit = await auditFolder(session);
  const report = auditReport(
    audit,
    baseline === undefined ? undefined : await coveredBy(audit, baseline),
  );
  if (flags.format === "sarif") showJson(toSarif(report, VERSION));
  else if (flags.json || flags.format === "json") showJson(report);
  else show(session, (screen) => draw(screen, session, report, baseline !== undefined));
  return report.unreviewed > 0 ? EXIT.failed : EXIT.fine;
}
