import { counted } from "../text/words.ts";
import { isNarrowed } from "../inventory/source_filter.ts";
import type { Severity } from "../features/check.ts";
import { diagnose } from "../features/doctor.ts";
import type { DiagnoseRequest, DoctorReport } from "../features/doctor/diagnose.ts";
import type { FindingReport } from "../features/doctor/findings.ts";
import type { GapReport } from "../features/doctor/unexamined.ts";
import { exitCode, type FormatFlags, present, wantsJson } from "./common.ts";
import { drawDryRun } from "./dry_run.ts";
import { drawUnreadRecords, foldersText } from "./folder_lines.ts";
import type { Screen, Span } from "./screen.ts";

export type DoctorFlags = FormatFlags & DiagnoseRequest & { pluginDir?: readonly string[] };

export const SEVERITIES: Readonly<Record<Severity, Span>> = {
  error: ["red", "✗ error"],
  warning: ["yellow", "! warning"],
  note: ["dim", "· note"],
};

/** The checks that get a line even when they find nothing. */
const GOOD_NEWS = {
  "hooks-installed": "amplihack hooks installed",
  "own-hook": "hookwarden's session-start hook is registered",
};

const FIX_FLAGS = { safe: "--fix", unsafe: "--fix --unsafe" } as const;

function drawPlace(screen: Screen, finding: FindingReport, all: readonly string[] = []): void {
  const { file, line, hook, fixable, action, detail, fix, folders } = finding;
  if (file) {
    screen.line(
      `  ${screen.place({ file, line })}`,
      ["cyan", hook ? `  ${hook}` : ""],
      ["dim", fixable ? `  (${FIX_FLAGS[fixable]})` : ""],
    );
  }
  // The path of a folder's own file says which folder it is.
  const isPlain = folders?.length === 1 && file?.startsWith(`${folders[0]}/.claude/`);
  if (folders && !isPlain) screen.verbatim("    in    ", foldersText(screen, all, folders));
  if (action) screen.verbatim("    runs  ", action);
  if (detail) screen.verbatim("    fault ", detail);
  if (fix) screen.verbatim("    fix   ", fix, "green");
}

function drawFixed(screen: Screen, report: DoctorReport): void {
  const { fixed = [], edits = [], refusals = [], dryRun, change } = report;
  screen.gap();
  for (const cause of refusals) screen.paragraph(["red", "✗ "], `${cause}.`);
  if (fixed.length === 0) return screen.line("Nothing was fixed.");
  screen.line(`${dryRun ? "Would fix" : "Fixed"} ${counted(fixed.length, "finding")}:`);
  for (const { check, file, line } of fixed) {
    screen.line(["green", "  ✓ "], check, ["dim", file ? `  ${screen.place({ file, line })}` : ""]);
  }
  if (dryRun) return drawDryRun(screen, edits);
  for (const { diff } of edits) screen.diff(diff);
  screen.line(`\`hookwarden undo ${change}\` takes that back.`);
}

function unexaminedText({ length }: readonly GapReport[]): string {
  return `Doctor cannot tell what ${counted(length, "hook")} will answer`;
}

/** Only a verbose report names the hooks. */
function drawGaps(screen: Screen, gaps: readonly GapReport[]): void {
  if (!gaps[0]?.name) return;
  screen.paragraph("", `${unexaminedText(gaps)}. \`hookwarden try ID\` runs one.`);
  for (const [message, alike] of Map.groupBy(gaps, ({ message }) => message)) {
    screen.paragraph("  ", message);
    for (const { hook, name = "", file, line } of alike) {
      screen.line(["cyan", `    ${hook}`], [
        "dim",
        file ? `  ${screen.place({ file, line })}` : "",
      ]);
      screen.verbatim("      ", name);
    }
  }
  screen.gap();
}

function drawPointers(screen: Screen, report: DoctorReport): void {
  const { findings, gaps, silenced, unchecked, folders, mendable: { safe, unsafe } } = report;
  const offers = [
    safe > 0 && `\`--fix\` mends ${counted(safe, "finding")}.`,
    findings.some(({ fixable }) => fixable === "unsafe") && unsafe > 0 &&
    `\`--fix --unsafe\` mends ${counted(unsafe, "finding")}${
      safe > 0 ? " in all" : ""
    }, and changes what runs.`,
    folders && safe + unsafe > 0 &&
    "It works in one folder at a time: name that with `-C`.",
    findings.some(({ hook, action, severity }) => hook && !action && severity !== "note") &&
    "`--verbose` shows each hook and its fix.",
    gaps[0] && !gaps[0].name && `${unexaminedText(gaps)}: \`--verbose\` says why.`,
    unchecked > 0 && isNarrowed(report) &&
    `Doctor passes over ${
      counted(unchecked, "hook")
    } turned off here: \`hookwarden list\` says why.`,
    silenced > 0 && `The configuration silences ${counted(silenced, "finding")}.`,
  ];
  for (const offer of offers) if (offer) screen.paragraph("", offer, "dim");
}

/** Findings that differ only in their place share one message. */
function drawFindings(
  screen: Screen,
  findings: readonly FindingReport[],
  all?: readonly string[],
): void {
  const alike = Map.groupBy(findings, ({ check, message, remedy }) => check + message + remedy);
  for (const group of alike.values()) {
    const [first] = group;
    if (!first) continue;
    screen.gap();
    screen.line(SEVERITIES[first.severity], `  ${first.check}`);
    screen.paragraph("  ", first.message);
    for (const finding of group) drawPlace(screen, finding, all);
    screen.paragraph("  → ", first.remedy);
  }
}

function checkedText({ hooks, source, plugin, folders }: DoctorReport): string {
  const subject = counted(hooks, source ? `${source} hook` : "hook");
  const where = folders ? ` in ${counted(folders.length, "folder")}` : "";
  return `${subject}${plugin ? ` of ${plugin}` : ""} checked${where}`;
}

function draw(screen: Screen, report: DoctorReport): void {
  const { checks, findings, folders } = report;
  const missing = findings.find(({ check }) => check === "hooks-installed");
  // A wipe explains most of what follows, and mending the rest first would hide it.
  const wiped = findings.filter(({ check }) => check === "lost-hooks");
  drawFindings(screen, wiped, folders);
  if (wiped.length > 0) screen.gap();
  if (missing?.severity === "error") {
    screen.line(["red", "✗"], ` ${missing.message}`);
    screen.paragraph("  → ", missing.remedy);
  }
  for (const [id, text] of Object.entries(GOOD_NEWS)) {
    const hasPassed = checks.includes(id) && !findings.some(({ check }) => check === id);
    if (hasPassed) screen.line(["green", "✓"], ` ${text}`);
  }
  const { error = [], warning = [], note = [] } = Object.groupBy(
    findings,
    ({ severity }) => severity,
  );
  drawFindings(
    screen,
    [...error, ...warning, ...note].filter((finding) =>
      finding !== missing && !wiped.includes(finding)
    ),
    folders,
  );
  if (report.fixed) drawFixed(screen, report);
  screen.gap();
  drawGaps(screen, report.gaps);
  drawUnreadRecords(screen, report.unreadRecords);
  if (missing?.severity === "note") screen.line(["dim", `· ${missing.message}`]);
  drawPointers(screen, report);
  const tally = error.length + warning.length === 0
    ? "no problems"
    : `${counted(error.length, "error")}, ${counted(warning.length, "warning")}`;
  screen.line(`${checkedText(report)}: ${tally}.`);
}

export async function run(flags: DoctorFlags): Promise<number> {
  const skip = flags.skip?.flatMap((ids) => ids.split(","));
  const show = flags.format === "sarif"
    ? (await import("./doctor_sarif.ts")).showDoctorSarif
    : undefined;
  const { passed, refusals = [] } = await present(
    diagnose,
    { ...flags, skip, json: wantsJson(flags) },
    (screen, report, session) => show ? show(session, report) : draw(screen, report),
    { pluginDirs: flags.pluginDir },
  );
  return exitCode(passed && refusals.length === 0);
}
