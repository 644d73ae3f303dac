import type { About } from "../../src/features/check.ts";
import { CHECKS } from "../../src/features/doctor.ts";

const INTRODUCTION = `<!-- deno-fmt-ignore-file -->
<!-- Written by \`deno task docs\` from each check's description. -->

# Doctor's checks

[The manual](doctor.md) explains fixes, and how to skip a check or silence a finding. A defect
is an error when it costs a whole file, plugin or frontmatter block. No check looks at a hook that
\`disable\` switched off, or into a plugin that is turned off.`;

const HEADINGS: Readonly<Record<About["group"], string>> = {
  "installation": "Installation",
  "never-fires": "It never fires",
  "fails": "It fails",
  "misbehaves": "It runs, but not as meant",
};

function entryOf({ id, severities, finds, spares, mends }: About): string {
  return [
    `### \`${id}\` (${severities.join(", ")})\n\n${finds}.`,
    spares && `Not reported: ${spares}.`,
    mends && `Fix: ${mends}.`,
  ].filter(Boolean).join("\n\n");
}

export function checksPage(): string {
  const sections = Object.entries(HEADINGS).flatMap(([name, heading]) => [
    `## ${heading}`,
    ...CHECKS.filter(({ group }) => group === name).map(entryOf),
  ]);
  return `${[INTRODUCTION, ...sections].join("\n\n")}\n`;
}
