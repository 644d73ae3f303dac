import { fingerprint } from "../text/hash.ts";
import { type Session, userFile } from "../client/session.ts";
import { CHECKS } from "../features/doctor.ts";
import type { DoctorReport } from "../features/doctor/diagnose.ts";
import { showSarif } from "./sarif.ts";

function helpOn(mends: string | undefined): string {
  if (!mends) return "Each result gives its remedy.";
  return `Fix: ${mends}. \`hookwarden doctor --fix\` applies safe fixes, and with \`--unsafe\` all.`;
}

export function showDoctorSarif(session: Session, { findings, checks }: DoctorReport): void {
  const rules = CHECKS.filter(({ id }) => checks.includes(id)).map(({ id, finds, mends }) => ({
    id,
    summary: finds.replace(/\[(.*?)\]\(.*?\)/g, "$1"),
    help: helpOn(mends),
  }));
  const results = findings.map((
    { check, severity, message, remedy, file, line, hook, fixable },
  ) => ({
    ruleId: check,
    level: severity,
    text: `${message} ${remedy}`,
    // Code scanning refuses a result with no place, and what has none is about the user's settings.
    file: file ?? userFile(session),
    line: line ?? 1,
    key: `${check}/${hook ?? fingerprint(message)}`,
    properties: { hook, fixable },
  }));
  showSarif(session, rules, results);
}
