import { isTerminal, write } from "../host/terminal.ts";
import { printableJson } from "../text/escape.ts";
import type { Session } from "../client/session.ts";
import { perform } from "../change/operation.ts";
import { log, type LogReport, type LogRequest } from "../features/log/log.ts";
import { type CommonFlags, EXIT, machineFor } from "./common.ts";
import { drawClosing, drawRuns, drawStats } from "./log_view.ts";
import { Screen, showJson } from "./screen.ts";

export type LogFlags = CommonFlags & Omit<LogRequest, "onRuns" | "onProgress">;

const PROGRESS_DELAY_MS = 1000;
const PROGRESS_INTERVAL_MS = 200;

/** Runs are written in pieces this long, so that no large string is ever built. */
const RUNS_PER_WRITE = 100;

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

/** Prints the runs as they come, and then the rest of the report. */
interface Printer {
  runs: NonNullable<LogRequest["onRuns"]>;
  close(report: LogReport): void;
}

function jsonPrinter(): Printer {
  let lead = '{\n  "schema": 1,\n  "runs": [';
  let separator = "";
  return {
    runs(runs) {
      for (let start = 0; start < runs.length; start += RUNS_PER_WRITE) {
        const lines = runs.slice(start, start + RUNS_PER_WRITE).map((one) =>
          `\n    ${printableJson(one)}`
        );
        write("stdout", lead + separator + lines.join());
        [lead, separator] = ["", ","];
      }
    },
    close(report) {
      if (report.stats) return showJson(report);
      write(
        "stdout",
        `${lead}\n  ],${printableJson({ ...report, schema: undefined }, 2).slice(1)}\n`,
      );
    },
  };
}

function textPrinter(screen: Screen): Printer {
  let current: string | undefined;
  return {
    runs(runs, { id, folder = "" }) {
      if (runs.length === 0) return;
      if (current !== id + folder) {
        screen.gap();
        screen.line(["bold", `Session ${id}`], ["dim", `  ${screen.short(folder)}`]);
      }
      current = id + folder;
      drawRuns(screen, runs);
      screen.flush();
    },
    close(report) {
      drawStats(screen, report);
      screen.gap();
      drawClosing(screen, report);
      screen.flush();
    },
  };
}

export async function run(flags: LogFlags): Promise<number> {
  const machine = await machineFor(flags);
  const meter = progressMeter(machine.session);
  const printer = flags.json ? jsonPrinter() : textPrinter(new Screen(machine.session));
  const request: LogRequest = {
    ...flags,
    onProgress: meter.advance,
    onRuns(runs, session) {
      meter.clear();
      printer.runs(runs, session);
    },
  };
  printer.close(await perform(machine, log, request).finally(meter.clear));
  return EXIT.fine;
}
