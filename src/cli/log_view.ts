import { column, fitStart, widest, wrap } from "../text/layout.ts";
import { counted } from "../text/words.ts";
import type { LogReport } from "../features/log/log.ts";
import { LOOPING } from "../features/log/loops.ts";
import type { RanHook } from "../features/log/ran_hooks.ts";
import { isFailure } from "../features/log/run.ts";
import type { RunReport } from "../features/log/run_report.ts";
import type { LoggedSession } from "../features/log/session_runs.ts";
import type { HookStats } from "../features/log/stats.ts";
import { nameAndAction, sourceIn } from "./hook_lines.ts";
import { outcomeWord } from "./outcomes.ts";
import type { Screen, Span } from "./screen.ts";
import { clock, day, duration } from "./times.ts";

const BAR_WIDTH = 10;
/** Of one hook, those that are searched for a run's. It keeps the search short. */
const MAX_LOOKS = 50;
/** A terminal lists this many hooks that left no record. The JSON has all. */
const MAX_UNSEEN = 20;
const NO_ID = "-------";
const INDENT = " ".repeat("00:00:00 ".length);

function originOf(screen: Screen, { source, plugin }: RanHook): string {
  const known = source ?? (plugin ? { scope: "plugin", name: plugin } : undefined);
  return known ? sourceIn(screen, known) : "unknown";
}

function labelIn(screen: Screen, used: number, { name, command }: RanHook): Span[] {
  return name ? nameAndAction(screen, used, name, command) : ["(not recorded)"];
}

/** The runs that differ only in when they ran and for how long, and the cells that they share. */
interface Look {
  run: RunReport;
  before: Span[];
  after: Span[];
}

function eventOf({ event, tool }: RunReport): string {
  return tool ? `${event}:${tool}` : event;
}

/** Each run's look. A log has few, so each is laid out once. */
function looksOf(screen: Screen, runs: readonly RunReport[]): Look[] {
  const byHook = new Map<string, Look[]>();
  const looks = runs.map((run) => {
    const known = byHook.get(run.id ?? run.command) ?? [];
    const same = known.find(({ run: other }) =>
      other.id === run.id && other.event === run.event && other.tool === run.tool &&
      other.outcome === run.outcome && other.exitCode === run.exitCode &&
      !other.cause === !run.cause
    );
    if (same) return same;
    const look: Look = { run, before: [], after: [] };
    byHook.set(run.id ?? run.command, [look, ...known.slice(0, MAX_LOOKS)]);
    return look;
  });
  const distinct = [...new Set(looks)];
  const widthFor = (textOf: (run: RunReport) => string) =>
    widest(distinct.map(({ run }) => textOf(run)), screen.cuts ? 22 : Infinity);
  const [eventWidth, outcomeWidth] = [widthFor(eventOf), widthFor(outcomeWord)];
  const sourceWidth = widthFor((run) => originOf(screen, run));
  const used = 8 + eventWidth + sourceWidth + 7 + outcomeWidth + 6 + 6;
  for (const look of distinct) {
    const { run } = look;
    const style = !isFailure(run) ? "green" : run.outcome === "ok" ? "yellow" : "red";
    look.before = [
      ` ${column(eventOf(run), eventWidth)} ${
        column(originOf(screen, run), sourceWidth, fitStart)
      } `,
      ["cyan", `${run.id ?? NO_ID} `],
      [style, outcomeWord(run).padEnd(outcomeWidth)],
    ];
    look.after = labelIn(screen, used, run);
  }
  return looks;
}

export function drawRuns(screen: Screen, runs: readonly RunReport[]): void {
  const looks = looksOf(screen, runs);
  /** The lines of each cause that has been shown, with its remedy, once. */
  const causes = new Map<string, string[]>();
  let [minute, localMinute, lastDay] = ["none", "", ""];
  runs.forEach(({ time, durationMs, cause, remedy, stderr }, index) => {
    if (!time.startsWith(minute)) {
      const date = new Date(time);
      [minute, localMinute] = [time.slice(0, -"00.000Z".length), clock(date).slice(0, -2)];
      if (day(date) !== lastDay) screen.line(["dim", lastDay = day(date)]);
    }
    const { before, after } = looks[index] as Look;
    const second = time.slice(minute.length, minute.length + 2);
    screen.line(localMinute + second, ...before, ` ${duration(durationMs).padStart(6)} `, ...after);
    if (cause) {
      const lines = causes.get(cause);
      if (lines) { for (const line of lines) screen.line(["yellow", line]); }
      else {
        screen.verbatim(INDENT, `${cause}. ${remedy}`, "yellow");
        causes.set(
          cause,
          wrap(`${cause}.`, screen.width - INDENT.length).map((line) => INDENT + line),
        );
      }
    }
    for (const line of stderr?.split(/\r?\n/) ?? []) screen.line(["dim", `${INDENT}| ${line}`]);
  });
}

function shareOf(part: number, total: number): string {
  const share = total === 0 ? 0 : part / total;
  const bar = "█".repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
  return `  ${bar} ${String(Math.round(share * 100)).padStart(3)}%`;
}

function drawOrigin(screen: Screen, hook: RanHook, lead: string): void {
  const origin = `${lead}${originOf(screen, hook)}: `;
  screen.line(["dim", origin], ...labelIn(screen, origin.length, hook));
}

function drawTable(screen: Screen, rows: readonly HookStats[], hasShares: boolean): void {
  const total = rows.reduce((sum, { totalMs }) => sum + totalMs, 0);
  const cells = (...texts: (string | number)[]) =>
    texts.map((text) => String(text).padStart(7)).join("");
  const headings = cells("runs", "failed", "median", "worst", "total");
  screen.line(["bold", `hook   ${headings}  to model${hasShares ? "  share" : ""}`]);
  for (const row of rows) {
    const { id = NO_ID, event, count, failures, medianMs, worstMs, totalMs, toModelChars } = row;
    const times = [medianMs, worstMs, worstMs === undefined ? undefined : totalMs].map(duration);
    screen.line(
      ["cyan", id],
      cells(count, failures, ...times),
      `${toModelChars} ch`.padStart(10),
      hasShares ? shareOf(totalMs, total) : "",
    );
    drawOrigin(screen, row, `  ${event}  `);
  }
}

function drawUnseen(screen: Screen, unseen: readonly RanHook[]): void {
  screen.gap();
  screen.paragraph("", "These may have run in silence, and taken any time:", "yellow");
  const most = screen.cuts ? MAX_UNSEEN : Infinity;
  for (const hook of unseen.slice(0, most)) {
    drawOrigin(screen, hook, `  ${hook.id}  ${hook.event}  `);
  }
  if (unseen.length > most) screen.line(["dim", `  … ${unseen.length - most} more`]);
  screen.line("To time one: hookwarden try ID");
}

export function drawStats(screen: Screen, { stats = [], unseen = [], sessions }: LogReport): void {
  // A share of a partial record would blame whichever hook happens to print.
  if (stats.length > 0) drawTable(screen, stats, sessions.every(({ complete }) => complete));
  if (unseen.length > 0) drawUnseen(screen, unseen);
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
