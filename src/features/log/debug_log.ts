import { attempt } from "../../host/errors.ts";
import type { Host } from "../../host/host.ts";
import { readLines } from "../../host/lines.ts";
import { withSlashes } from "../../host/paths.ts";
import { outcomeOf, type Run, splitHookName, type Tally } from "./run.ts";

const LINE = /^(\d{4}-[\d-]+T[\d:.]+Z) \[[A-Z]+\] /;
const HEAD = /^(?:Hooks: |(?=SessionEnd:))([A-Z]\w+(?::[^[]{1,200}?)?) \[/;
const TAIL = new RegExp(
  String.raw`\](?: \(plugin ([^\s()]+)\))? (?:(?:finished|completed) with status (-?\d+)|` +
    String.raw`(timed out) after \d+ms|(moved to the background)|cancelled)(?: \((\d+)ms\))?\r?$`,
);

/** The ending is looked for only this far back, however long the command is. */
const TAIL_CHARS = 400;

/** The settings files are looked up among the first lines. */
const HEAD_LINES = 300;

/** The first and last moments that a debug log covers. */
export interface Span {
  start: number;
  end: number;
}

/** Gives undefined for a message about something else, and null for a hook's that is damaged. */
function parseMessage(written: string, time: string): Run | undefined | null {
  // A message that holds a newline is written as a JSON string.
  const isQuoted = written.startsWith('"');
  if (!HEAD.test(isQuoted ? written.slice(1) : written)) return undefined;
  const message: unknown = isQuoted ? attempt(() => JSON.parse(written)) : written;
  if (typeof message !== "string") return null;
  const head = HEAD.exec(message);
  const tail = TAIL.exec(message.slice(-TAIL_CHARS));
  if (!head || !tail) return null;
  const [ending, plugin, status, timedOut, background, duration] = tail;
  const exitCode = status === undefined ? undefined : Number(status);
  const unfinished = timedOut ? "timeout" : background ? "background" : "cancelled";
  return {
    time: Date.parse(time),
    ...splitHookName(head[1] ?? ""),
    command: message.slice(head[0].length, -ending.length),
    // The line for SessionEnd has another form, which never names a plugin.
    plugin: plugin ?? (message.startsWith("Hooks: ") ? "" : undefined),
    outcome: exitCode === undefined ? unfinished : outcomeOf(exitCode),
    exitCode,
    // For a background hook the figure is the time to start it, not to run it.
    durationMs: duration === undefined || background ? undefined : Number(duration),
  };
}

/** Streams the hook runs in a debug log, and widens `span` to the time that it covers. */
export function* debugRuns(host: Host, file: string, tally: Tally, span: Span): Generator<Run> {
  let lastTime: string | undefined;
  for (const line of readLines(host, file, tally.onProgress)) {
    const [prefix, time] = LINE.exec(line) ?? [];
    if (!prefix || !time) {
      if (line.trim() !== "") tally.skipped++;
      continue;
    }
    if (!lastTime) span.start = Date.parse(time);
    lastTime = time;
    const run = parseMessage(line.slice(prefix.length), time);
    if (run === null || Number.isNaN(run?.time)) tally.skipped++;
    else if (run) yield run;
  }
  if (lastTime) span.end = Date.parse(lastTime);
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
