import { UsageError } from "../host/errors.ts";
import { isTerminal, write } from "../host/terminal.ts";
import type { Session } from "../client/session.ts";
import { printableJson } from "../text/escape.ts";
import {
  type History,
  type HistoryOptions,
  type LoggedRun,
  readHistory,
} from "../features/log/history.ts";
import { StatsCollector } from "../features/log/stats.ts";
import { type CommonFlags, EXIT, givenPath, sessionFor } from "./common.ts";
import { DEBUG_HINT, drawClosing, drawRuns, drawStats, needsHint } from "./log_view.ts";
import { Screen, showJson } from "./screen.ts";

export interface LogFlags extends CommonFlags {
  session?: string;
  since?: string;
  allFolders?: boolean;
  failed?: boolean;
  file?: string;
  stats?: boolean;
}

const UNIT_SECONDS: Readonly<Record<string, number>> = {
  s: 1,
  m: 60,
  h: 3600,
  d: 86_400,
  w: 604_800,
};

const PROGRESS_DELAY_MS = 1000;
const PROGRESS_INTERVAL_MS = 200;

/** Runs are written in pieces this long, so that no large string is ever built. */
const RUNS_PER_WRITE = 100;

function parseSince(text: string, now: number): number {
  const [, amount, unit = ""] = /^(\d+) ?([smhdw])$/.exec(text) ?? [];
  if (amount) return now - Number(amount) * (UNIT_SECONDS[unit] ?? 0) * 1000;
  // A date alone would be read as UTC, but the log is shown in local time.
  const time = /^\d{4}-\d\d-\d\d/.test(text)
    ? Date.parse(text.length === 10 ? `${text}T00:00` : text)
    : NaN;
  if (!Number.isNaN(time)) return time;
  throw new UsageError(
    `--since takes an age such as 30m, 2h or 7d, or a date such as 2027-01-31, not "${text}"`,
  );
}

/** Shows on a terminal how far reading has got, once that has taken a second. */
function progressMeter({ host }: Session) {
  let nextDraw = isTerminal("stderr") ? host.now() + PROGRESS_DELAY_MS : Infinity;
  let bytesRead = 0;
  let isShown = false;
  return {
    advance(bytes: number) {
      bytesRead += bytes;
      if (host.now() < nextDraw) return;
      nextDraw = host.now() + PROGRESS_INTERVAL_MS;
      isShown = true;
      write("stderr", `\rReading logs: ${Math.round(bytesRead / 1e6)} MB`);
    },
    clear() {
      if (isShown) write("stderr", "\r\x1b[K");
      isShown = false;
    },
  };
}

function closingFields(history: History) {
  const { sessions, ran, declaredByProject } = history;
  const notInInventory = ran.filter(({ id }) => !id);
  const hint = needsHint(history) ? DEBUG_HINT : undefined;
  return { sessions, summary: { hooksRan: ran.length, declaredByProject, notInInventory }, hint };
}

function runReport({ time, hook, ...rest }: LoggedRun, session: string) {
  return { time: new Date(time).toISOString(), session, ...hook, ...rest };
}

type Reader = (listener: Pick<HistoryOptions, "onRuns">) => Promise<History>;

async function streamJson(read: Reader): Promise<void> {
  let lead = '{\n  "schema": 1,\n  "runs": [';
  let separator = "";
  const history = await read({
    onRuns(runs, { id }) {
      for (let start = 0; start < runs.length; start += RUNS_PER_WRITE) {
        const lines = runs.slice(start, start + RUNS_PER_WRITE).map((one) =>
          `\n    ${printableJson(runReport(one, id))}`
        );
        write("stdout", lead + separator + lines.join());
        [lead, separator] = ["", ","];
      }
    },
  });
  write("stdout", `${lead}\n  ],${printableJson(closingFields(history), 2).slice(1)}\n`);
}

async function streamText(read: Reader, screen: Screen): Promise<void> {
  let current: unknown;
  const history = await read({
    onRuns(runs, recording) {
      if (runs.length === 0) return;
      if (recording !== current) {
        screen.gap();
        screen.line(["bold", `Session ${recording.id}`], [
          "dim",
          `  ${screen.short(recording.folder ?? "")}`,
        ]);
      }
      current = recording;
      drawRuns(screen, runs);
      screen.flush();
    },
  });
  screen.gap();
  drawClosing(screen, history);
}

export async function run(flags: LogFlags): Promise<number> {
  const session = sessionFor(flags);
  const since = flags.since === undefined ? undefined : parseSince(flags.since, session.host.now());
  const meter = progressMeter(session);
  const options = {
    ...flags,
    since,
    file: givenPath(session, flags.file),
    onProgress: meter.advance,
  };
  const read: Reader = ({ onRuns }) =>
    readHistory(session, {
      ...options,
      onRuns(runs, recording) {
        if (!flags.stats) meter.clear();
        onRuns(runs, recording);
      },
    }).finally(meter.clear);
  const screen = new Screen(session);
  if (!flags.stats) await (flags.json ? streamJson(read) : streamText(read, screen));
  else {
    const stats = new StatsCollector();
    const history = await read({ onRuns: (runs) => stats.add(runs) });
    const rows = stats.rows();
    if (flags.json) showJson({ schema: 1, stats: rows, ...closingFields(history) });
    else {
      drawStats(screen, rows);
      screen.gap();
      drawClosing(screen, history);
    }
  }
  screen.flush();
  return EXIT.fine;
}
