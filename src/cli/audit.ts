import { denoHost } from "../host/deno_host.ts";
import { below } from "../host/paths.ts";
import { counted } from "../text/words.ts";
import { fromCwd } from "../client/session.ts";
import { audit, type AuditReport, type ItemReport } from "../features/audit/report.ts";
import { type CommonFlags, exitCode, machineFor, present } from "./common.ts";
import { toSarif } from "./sarif.ts";
import { type Screen, showJson } from "./screen.ts";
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

function drawItem(screen: Screen, folder: string, item: ItemReport): void {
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
  const inFolder = (path: string) => below(denoHost.platform, folder, path) ?? path;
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

function draw(screen: Screen, report: AuditReport, hasBaseline: boolean): void {
  for (const { heading, holds } of SECTIONS) {
    const items = report.items.filter(holds);
    if (items.length === 0) continue;
    screen.line(["bold", heading]);
    for (const item of items) drawItem(screen, report.folder, item);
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

export async function run(flags: AuditFlags, target?: string): Promise<number> {
  // Both paths start where the command is run, and not in the repository.
  const { session: here } = await machineFor(flags);
  const [folder, baseline] = [target ?? ".", flags.baseline].map((path) =>
    path && fromCwd(here, path)
  );
  const json = flags.format ? flags.format === "json" : flags.json;
  const { unreviewed } = await present(audit, { folder, baseline, json }, (screen, report) => {
    if (flags.format === "sarif") showJson(toSarif(report, VERSION));
    else draw(screen, report, baseline !== undefined);
  });
  return exitCode(unreviewed === 0);
}
