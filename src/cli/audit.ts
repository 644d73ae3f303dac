import { below } from "../host/paths.ts";
import { counted } from "../text/words.ts";
import { fromCwd, type Session } from "../client/session.ts";
import type { BaselineRequest } from "../state/snapshots/format.ts";
import { audit, type AuditReport, type ItemReport } from "../features/audit/audit.ts";
import { drawItems } from "./audit_items.ts";
import { showAuditSarif } from "./audit_sarif.ts";
import { exitCode, type FormatFlags, machineFor, present, wantsJson } from "./common.ts";
import type { Screen } from "./screen.ts";

export type AuditFlags = FormatFlags & BaselineRequest;

/** An item goes under the first heading that holds for it. */
const SECTIONS: readonly { heading: string; holds(item: ItemReport): unknown }[] = [
  { heading: "Differs from the baseline", holds: (item) => item.inBaseline === false },
  {
    heading: "In the baseline, but open: it runs code that the baseline does not pin",
    holds: (item) => item.inBaseline && item.open && !item.inactive,
  },
  {
    heading: "Runs with no prompt, and is in the baseline",
    holds: (item) => item.wouldRun && item.inBaseline,
  },
  { heading: "Runs with no prompt", holds: (item) => item.wouldRun },
  { heading: "Declared, but does not run", holds: (item) => item.inactive },
  { heading: "Runs once its plugin is installed", holds: (item) => item.needsInstall },
  { heading: "Runs only once the folder is trusted", holds: () => true },
];

function conclusionOf({ items, removed, unreviewed }: AuditReport): string {
  const amount = unreviewed === 0 ? "Nothing" : counted(unreviewed, "thing");
  if (removed) {
    const open = items.filter(({ open, inBaseline, inactive }) =>
      open && inBaseline && !inactive
    ).length;
    return `${amount} ${unreviewed > 1 ? "differ" : "differs"} from the baseline.` +
      (open > 0 ? ` The reach of ${counted(open, "item")} stays open.` : "");
  }
  const later = items.filter(({ needsInstall, inactive }) => needsInstall && !inactive).length;
  return `${amount} from this folder would run in a headless session.` +
    (later > 0 ? ` Installing from it would run ${counted(later, "thing")}.` : "");
}

function draw(screen: Screen, report: AuditReport, { host }: Session): void {
  const inFolder = (path: string) => below(host.platform, report.folder, path) || path;
  const sections = Map.groupBy(report.items, (item) => SECTIONS.find(({ holds }) => holds(item)));
  for (const section of SECTIONS.filter((one) => sections.has(one))) {
    screen.line(["bold", section.heading]);
    drawItems(screen, inFolder, sections.get(section) ?? []);
    screen.gap();
  }
  if (report.removed?.length) {
    screen.line(["bold", "In the baseline, and now gone"]);
    for (const { id, kind, name, action, source } of report.removed) {
      screen.paragraph(
        ["cyan", `  ${id}  `],
        `${kind} ${name}: ${action} (${inFolder(source.file)})`,
      );
    }
    screen.gap();
  }
  for (const note of report.notes) screen.paragraph(["yellow", "Note: "], note);
  screen.paragraph("", conclusionOf(report));
  if (!report.items.some(({ wouldRun }) => wouldRun)) return;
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
  const { unreviewed } = await present(
    audit,
    { folder, baseline, json: wantsJson(flags) },
    (screen, report, session) => {
      if (flags.format === "sarif") showAuditSarif(session, report);
      else draw(screen, report, session);
    },
  );
  return exitCode(unreviewed === 0);
}
