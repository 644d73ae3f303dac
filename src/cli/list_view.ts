import { fit, fitStart, widest, widthOf } from "../text/layout.ts";
import { counted } from "../text/words.ts";
import { EVENTS } from "../client/events.ts";
import { isAnnotation } from "../client/shapes.ts";
import type { Status } from "../inventory/model.ts";
import type { ListRequest } from "../inventory/occurrence.ts";
import type { HookReport, ListReport, NoteReport } from "../inventory/report.ts";
import { isFiltered, type ListView } from "../features/list/view.ts";
import { drawUnreadRecords, foldersText } from "./folder_lines.ts";
import { shortSources, sourceLabel } from "./hook_lines.ts";
import { labelsApart } from "./labels.ts";
import type { Screen, Style } from "./screen.ts";

export const STATUSES: Readonly<Record<Status, readonly [Style, string]>> = {
  runs: ["green", "runs"],
  conditional: ["yellow", "if"],
  merged: ["dim", "merged"],
  off: ["red", "off"],
};

type Request = ListRequest & ListView;

/** The source's column is this wide at most, until a terminal has more than the rest needs. */
const CELL_WIDTH = 24;
const BESIDE_CELL = 72;
const MOST_PADDING = 64;

/** A reason that more hooks than this share is given once, below the list. */
const MAX_REPEATS = 2;

/** Why a hook has its status, in the terms of the text views. */
export function explanationOf({ reason, when }: HookReport): string | undefined {
  if (reason) return reason.message;
  const conditions = [
    when?.skill && `once the skill ${when.skill} is invoked`,
    when?.agent && `inside the agent ${when.agent}`,
    when?.if && `when the call fits ${when.if}`,
  ];
  return conditions.filter(Boolean).join(", ") || undefined;
}

function remarksOn(hook: HookReport, notes: readonly NoteReport[]): string[] {
  const unknown = (hook.unknownFields ?? []).filter((name) => !isAnnotation(name));
  const isSaidOnce = notes.some(({ message }) => message === hook.uncertain);
  return [
    ...unknown.length > 0 ? [`unknown to the client: ${unknown.join(", ")}`] : [],
    ...hook.uncertain && !isSaidOnce ? [`uncertain: ${hook.uncertain}`] : [],
    ...hook.drift ? [hook.drift] : [],
  ];
}

/** Whether it has a matcher that narrows its event. */
function hasMatcher({ event, matcher }: HookReport): boolean {
  return !!matcher && matcher !== "*" && (!EVENTS.has(event) || !!EVENTS.get(event)?.subject);
}

function headingOf(hook: HookReport): string {
  const { event, matcher = "" } = hook;
  const name = EVENTS.has(event) ? event : event ? `${event} (unknown event)` : "(no event)";
  return hasMatcher(hook) ? `${name}  ${matcher}` : name;
}

function closingLine({ summary, folders }: ListReport, request: Request): string[] {
  const { willRun, onceInvoked, merged, off, declaredByProject } = summary;
  const others = [
    onceInvoked > 0 && `${onceInvoked} waiting for a skill or agent`,
    merged > 0 && `${merged} merged`,
    off > 0 && `${off} off`,
  ].filter(Boolean);
  const occurrence = [request.event, request.match].filter(Boolean).join(" ");
  const where = [
    occurrence && `for ${occurrence}`,
    folders && `in ${counted(folders.length, "folder")}`,
  ].filter(Boolean).join(" ") || "here";
  const total = `${isFiltered(request) ? "Of those that fit, " : ""}` +
    `${counted(willRun, "hook")} will run ${where}; ` +
    `${folders ? "their projects declare" : "this project declares"} ${declaredByProject}`;
  return others.length > 0 ? [`Not counted: ${others.join(", ")}`, total] : [total];
}

/** By event in the order of a session, and there those with no matcher first. */
function inSessionOrder(hooks: readonly HookReport[]): HookReport[] {
  const order = [...EVENTS.keys()];
  const rank = ({ event }: HookReport) => EVENTS.has(event) ? order.indexOf(event) : order.length;
  return hooks.toSorted((a, b) =>
    rank(a) - rank(b) || Number(hasMatcher(a)) - Number(hasMatcher(b))
  );
}

/** What each row says between its status and its name: the source, or under a source the event. */
function cellsOf(screen: Screen, hooks: readonly HookReport[], { by }: Request) {
  const most = Math.max(CELL_WIDTH, screen.room(BESIDE_CELL));
  const whole = hooks.map((hook) => by === "source" ? headingOf(hook) : sourceLabel(hook.source));
  const texts = by === "source" || widest(whole, Infinity) <= most
    ? whole
    : shortSources(hooks.map(({ source }) => source));
  const width = widest(texts, most);
  // In a pipe, one long text must not widen every row.
  const padding = Math.min(width, MOST_PADDING);
  const cells = texts.map((text) => fitStart(text, width))
    .map((text) => text + " ".repeat(Math.max(0, padding - widthOf(text))));
  return { width, cells: new Map(hooks.map((hook, index) => [hook, cells[index] ?? ""])) };
}

function drawHooks(
  screen: Screen,
  { hooks, notes }: Pick<ListReport, "hooks" | "notes">,
  request: Request,
): void {
  const isBySource = request.by === "source";
  const statusWidth = widest(hooks.map(({ status }) => STATUSES[status][1]), screen.width);
  const { width, cells } = cellsOf(screen, hooks, request);
  const shared = [...Map.groupBy(hooks.filter(({ reason }) => reason), explanationOf)]
    .filter(([, group]) => group.length > MAX_REPEATS).map(([text]) => text);
  const footnotes = new Map(shared.map((text, index) => [text, `[${index + 1}] `]));
  const markOf = (hook: HookReport) => footnotes.get(explanationOf(hook)) ?? "";
  const labels = labelsApart(hooks, (hook) => ({
    beside: isBySource ? sourceLabel(hook.source) + cells.get(hook) : cells.get(hook),
    room: screen.room(2 + 7 + 2 + statusWidth + 2 + width + 2 + markOf(hook).length),
  }), (text) => screen.short(text));
  const groups = isBySource
    ? Map.groupBy(hooks, ({ source }) => sourceLabel(source))
    : Map.groupBy(inSessionOrder(hooks), headingOf);

  for (const [heading, group] of groups) {
    screen.line(["bold", fit(heading, screen.room(0))]);
    for (const hook of inSessionOrder(group)) {
      const [style, status] = STATUSES[hook.status];
      const mark = markOf(hook);
      screen.line(
        "  ",
        ["cyan", hook.id],
        "  ",
        [style, status.padEnd(statusWidth)],
        `  ${cells.get(hook)}  `,
        [style, mark],
        ...labels.get(hook) ?? [],
      );
      const lines = [!mark && explanationOf(hook) || [], remarksOn(hook, notes)];
      for (const line of lines.flat()) screen.paragraph(" ".repeat(11), line, "dim");
    }
  }
  if (hooks.length > 0) screen.gap();
  for (const [text = "", mark] of footnotes) screen.paragraph(mark, text);
  for (const [message, alike] of Map.groupBy(notes, ({ message }) => message)) {
    const places = alike.filter(({ file }) => file);
    const where = [...Map.groupBy(places, ({ file }) => file)]
      .map(([file, lines]) => `${file}:${lines.map(({ line }) => line).join(", ")}`).join("; ");
    screen.paragraph(["yellow", "Note: "], where ? `${message} (${where})` : message);
  }
  if (footnotes.size + notes.length > 0) screen.gap();
}

export function drawList(screen: Screen, report: ListReport, request: Request): void {
  const { folders: all, unreadRecords } = report;
  if (!all) drawHooks(screen, report, request);
  else {
    const keyOf = ({ folders }: { folders?: string[] }) => folders?.join("\0") ?? "";
    const hooks = Map.groupBy(report.hooks, keyOf);
    const notes = Map.groupBy(report.notes, keyOf);
    for (const key of [...new Set([...hooks.keys(), ...notes.keys()])].sort()) {
      const part = { hooks: hooks.get(key) ?? [], notes: notes.get(key) ?? [] };
      const folders = (part.hooks[0] ?? part.notes[0])?.folders;
      screen.verbatim(["bold", "== "], `In ${foldersText(screen, all, folders)}`, "bold");
      drawHooks(screen, part, request);
    }
    drawUnreadRecords(screen, unreadRecords);
  }
  for (const line of closingLine(report, request)) screen.paragraph("", line);
}
