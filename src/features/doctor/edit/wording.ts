import { baseName } from "../../../host/paths.ts";
import { boundedError, printable } from "../../../text/escape.ts";
import { counted } from "../../../text/words.ts";
import type { FindingReport } from "../findings.ts";

/** Together they stay under the 10,000 characters past which the client moves a text to a file. */
const MAX_FINDINGS = 10;
const MAX_TEXT_CHARS = 600;

function tally(findings: readonly FindingReport[]): string {
  const groups = Map.groupBy(findings, ({ severity }) => severity);
  return Array.from(groups, ([severity, { length }]) => counted(length, severity)).join(" and ");
}

function lineFor({ severity, check, file, line, message, remedy }: FindingReport): string {
  const place = file ? ` at ${boundedError(line ? `${file}:${line}` : file)}` : "";
  const text = printable(`${message} ${remedy}`);
  const shown = text.length > MAX_TEXT_CHARS ? `${text.slice(0, MAX_TEXT_CHARS)}…` : text;
  return `- ${severity} [${check}]${place}: ${shown}`;
}

export function toModel(findings: readonly FindingReport[]): string {
  const left = findings.length - MAX_FINDINGS;
  return [
    `hookwarden checked the hooks that the edited file declares or belongs to, and found ` +
    `${tally(findings)}. Mend what your edit caused, and tell the user of the rest.`,
    ...findings.slice(0, MAX_FINDINGS).map(lineFor),
    ...left > 0 ? [`And ${left} more, which \`hookwarden doctor\` lists.`] : [],
  ].join("\n");
}

export function toUser(file: string, findings: readonly FindingReport[]): string {
  return `hookwarden: ${tally(findings)} in hooks after the edit of ` +
    `${boundedError(baseName(file))}. Claude has been told; see \`hookwarden doctor\`.`;
}
