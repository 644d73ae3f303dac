import { attempt } from "../../host/errors.ts";
import type { Host } from "../../host/host.ts";
import { readLines } from "../../host/lines.ts";
import { withSlashes } from "../../host/paths.ts";
import { ABOUT_HOOKS, Assembler } from "./debug_messages.ts";
import type { Run, Tally } from "./run.ts";

const LEAD = /\d{4}-[\d-]+T[\d:.]+Z \[[A-Z]+\] /y;

/** Where a line's message starts. Zero for a line that is not the log's. */
function messageStart(line: string): number {
  LEAD.lastIndex = 0;
  return LEAD.test(line) ? LEAD.lastIndex : 0;
}

const timeOf = (line: string) => Date.parse(line.slice(0, line.indexOf(" ")));

/** The settings files are looked up among the first lines. */
const HEAD_LINES = 300;

/** The first and last moments that a debug log covers. */
export interface Span {
  start: number;
  end: number;
}

/** Streams the hook runs in a debug log, and widens `span` to the time that it covers. */
export function* debugRuns(host: Host, file: string, tally: Tally, span: Span): Generator<Run> {
  const assembler = new Assembler();
  let lastLine = "";
  for (const line of readLines(host, file, tally.onProgress)) {
    const start = messageStart(line);
    if (start === 0) {
      if (line.trim() !== "") tally.skipped++;
      continue;
    }
    if (!lastLine) span.start = timeOf(line);
    lastLine = line;
    ABOUT_HOOKS.lastIndex = start;
    if (!ABOUT_HOOKS.test(line)) continue;
    const written = line.slice(start);
    // A message that holds a newline is written as a JSON string.
    const message: unknown = written.startsWith('"') ? attempt(() => JSON.parse(written)) : written;
    const run = typeof message === "string" ? assembler.read(message, timeOf(line)) : null;
    if (run === null) tally.skipped++;
    else if (run) yield run;
  }
  if (lastLine) span.end = timeOf(lastLine);
  if (assembler.open) yield assembler.open;
}

/** A debug log does not state its start folder, but it names that folder's local settings file. */
export function debugFolder(host: Host, file: string): string | undefined {
  let linesLeft = HEAD_LINES;
  for (const line of readLines(host, file)) {
    const [, paths] = /(?:at path:|in setting files) (.{1,8192})/.exec(line) ?? [];
    const local = withSlashes(host.platform, paths ?? "").split(", ")
      .map((path) => /^(.*)\/\.claude\/settings\.local\.json/.exec(path)?.[1]).find(Boolean);
    if (local || --linesLeft === 0) return local;
  }
  return undefined;
}

/** When the first line was written. */
export function debugStart(host: Host, file: string): number | undefined {
  for (const line of readLines(host, file)) {
    if (messageStart(line) > 0) return timeOf(line);
  }
  return undefined;
}

/** When the last line was written. The file's own date would not survive a copy. */
export function debugEnd(host: Host, file: string): number {
  let last = "";
  for (const line of readLines(host, file)) if (messageStart(line) > 0) last = line;
  return timeOf(last);
}
