import { column, fitStart, widest } from "../text/layout.ts";
import { counted } from "../text/words.ts";
import type { RunReport } from "../features/log/history.ts";
import type { LogReport } from "../features/log/log.ts";
import { LOOPING } from "../features/log/loops.ts";
import type { RanHook } from "../features/log/ran_hooks.ts";
import { isFailure } from "../features/log/run.ts";
import type { LoggedSession } from "../features/log/session_runs.ts";
import type { HookStats } from "../features/log/stats.ts";
import { nameAndAction, sourceIn } from "./hook_lines.ts";
import { outcomeWord } from "./outcomes.ts";
import type { Screen, Span } from "./screen.ts";
import { clock, day, duration } from "./times.ts";

const BAR_WIDTH = 10;
const NO_ID = "-------";
const INDENT = " ".repeat("00:00:00 ".length);

function originOf(screen: Screen, { source, plugin }: RanHook): string {
  const known = source ?? (plugin ? { scope: "plugin", name: plugin } : undefined);
  return known ? sourceIn(screen, known) : "unknown";
}

function labelIn(screen: Screen, used: number, { name, command }: RanHook): Span[] {
  return name ? nameAndAction(screen, used, name, command) : ["(not recorded)"];
}

export function drawRuns(screen: Screen, runs: readonly RunReport[]): void {
  const eventOf = ({ event, tool }: RunReport) => tool ? `${event}:${tool}` : event;
  const [eventWidth = 0, sourceWidth = 0, outcomeWidth = 0] = [
    eventOf,
    (run: RunReport) => originOf(screen, run),
    outcomeWord,
  ]
    .map((textOf) => widest([...new Set(runs.map(textOf))], screen.cuts ? 22 : Infinity));
  const used = 8 + eventWidth + sourceWidth + 7 + outcomeWidth + 6 + 6;
  const labels = new Map<string, Span[]>();
  const remedied = new Set<string>();
  let lastDay: string | undefined;
  for (const run of runs) {
    const { id = NO_ID, command, outcome, durationMs, cause, remedy, stderr } = run;
    const date = new Date(run.time);
    if (day(date) !== lastDay) screen.line(["dim", lastDay = day(date)]);
    const label = labels.get(id + command) ?? labelIn(screen, used, run);
    labels.set(id + command, label);
    screen.line(
      `${clock(date)} ${column(eventOf(run), eventWidth)} `,
      `${column(originOf(screen, run), sourceWidth, fitStart)} `,
      ["cyan", id],
      " ",
      [
        !isFailure(run) ? "green" : outcome === "ok" ? "yellow" : "red",
        outcomeWord(run).padEnd(outcomeWidth),
      ],
      ` ${duration(durationMs).padStart(6)} `,
      ...label,
    );
    if (cause) {
      const isNew = !remedied.has(cause);
      remedied.add(cause);
      screen.verbatim(INDENT, isNew ? `${cause}. ${remedy}` : `${cause}.`, "yellow");
    }
    for (const line of stderr?.split(/\r?\n/) ?? []) screen.line(["dim", `${INDENT}| ${line}`]);
  }
}

export function drawStats(screen: Screen, rows: readonly HookStats[]): void {
  if (rows.length === 0) return;
  const total = rows.reduce((sum, { totalMs }) => sum + totalMs, 0);
  const cells = (...texts: (string | number)[]) =>
    texts.map((text) => String(text).padStart(7)).join("");
  screen.line(["bold", `hook   ${cells("runs", "failed", "median", "worst", "total")}  share`]);
  for (const row of rows) {
    const { id = NO_ID, event, count, failures, medianMs, worstMs, totalMs } = row;
    const share = total === 0 ? 0 : totalMs / total;
    const bar = "█".repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
    const times = [medianMs, worstMs, worstMs === undefined ? undefined : totalMs].map(duration);
    screen.line(
      ["cyan", id],
      cells(count, failures, ...times),
      `  ${bar} ${String(Math.round(share * 100)).padStart(3)}%  ${event}`,
    );
    const origin = `${originOf(screen, row)}: `;
    screen.line(["dim", `  ${origin}`], ...labelIn(screen, 2 + origin.length, row));
  }
}

function sessionLine({ id, complete, runs, skippedLines }: LoggedSession): string {
  const label = complete
    ? "complete"
    : "partial (no debug log covers it, so silent successes are missing)";
  const skipped = skippedLines > 0 ? `, ${counted(skippedLines, "unreadable line")} skipped` : "";
  return `Session ${id}: ${label}, ${counted(runs, "run")}${skipped}.`;
}

export function drawClosing(screen: Screen, report: LogReport): void {
  const { sessions, summary, loops, hint } = report;
  const { hooksRan, declaredByProject, notInInventory: strangers } = summary;
  if (sessions.length === 0) screen.line("No recorded session was found.");
  for (const session of sessions) screen.paragraph("", sessionLine(session));
  if (hint) screen.line(hint);
  for (const loop of loops) {
    const { id = NO_ID, event, times, session } = loop;
    const lead =
      `${event} hook ${id} loops: it refused ${times} stops in a row in session ${session}.`;
    screen.paragraph("", `${lead} ${LOOPING.remedy}`, "yellow");
    screen.line("  ", ...labelIn(screen, 2, loop));
  }
  if (strangers.length > 0) screen.line(["yellow", "Ran, but not in the inventory now:"]);
  for (const hook of strangers) {
    screen.line(`  ${hook.event}  `, ...labelIn(screen, 4 + hook.event.length, hook));
  }
  const unknown = strangers.length > 0 ? `; ${strangers.length} not in the inventory` : "";
  screen.line(
    `${counted(hooksRan, "hook")} ran; this project declares ${declaredByProject}${unknown}`,
  );
}
