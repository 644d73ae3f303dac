import { counted } from "../text/words.ts";
import type { Severity } from "../features/check.ts";
import { diagnose } from "../features/doctor.ts";
import type { DiagnoseRequest, DoctorReport, FindingReport } from "../features/doctor/diagnose.ts";
import { type CommonFlags, exitCode, present } from "./common.ts";
import type { Screen, Span } from "./screen.ts";

export type DoctorFlags = CommonFlags & DiagnoseRequest;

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

/** Findings that differ only in their place share one message. */
function drawFindings(screen: Screen, findings: readonly FindingReport[]): void {
  const alike = Map.groupBy(findings, ({ check, message, remedy }) => check + message + remedy);
  for (const group of alike.values()) {
    const [first] = group;
    if (!first) continue;
    screen.gap();
    screen.line(SEVERITIES[first.severity], `  ${first.check}`);
    screen.paragraph("  ", first.message);
    for (const { file, line, hook } of group) {
      if (file) screen.line(`  ${screen.place({ file, line })}`, ["cyan", hook ? `  ${hook}` : ""]);
    }
    screen.paragraph("  → ", first.remedy);
  }
}

function draw(screen: Screen, { checks, hooks, findings }: DoctorReport): void {
  const missing = findings.find(({ check }) => check === "hooks-installed");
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
  drawFindings(screen, [...error, ...warning, ...note].filter((finding) => finding !== missing));
  screen.gap();
  const faults = [...error, ...warning];
  if (faults.some(({ hook }) => hook)) {
    screen.line(["dim", "`hookwarden list ID` shows a hook in full, with the corrected text."]);
  }
  const verdict = faults.length === 0
    ? "no problems"
    : `${counted(error.length, "error")}, ${counted(warning.length, "warning")}`;
  screen.line(`${counted(hooks, "hook")} checked: ${verdict}.`);
  if (missing?.severity === "note") screen.line(["dim", `· ${missing.message}`]);
}

export async function run(flags: DoctorFlags): Promise<number> {
  const skip = flags.skip?.flatMap((ids) => ids.split(","));
  return exitCode((await present(diagnose, { ...flags, skip }, draw)).passed);
}
