import { column, fit, widest } from "../text/layout.ts";
import { counted } from "../text/words.ts";
import { EVENTS } from "../client/events.ts";
import { isAnnotation } from "../client/shapes.ts";
import type { Status } from "../inventory/model.ts";
import type { ListRequest } from "../inventory/occurrence.ts";
import type { HookReport, ListReport, NoteReport, Summary } from "../inventory/report.ts";
import { actionLabel, sourceLabel } from "./hook_lines.ts";
import type { Screen, Style } from "./screen.ts";

export const STATUSES: Readonly<Record<Status, readonly [Style, string]>> = {
  runs: ["green", "runs"],
  conditional: ["yellow", "if"],
  merged: ["dim", "merged"],
  off: ["red", "off"],
};

const MAX_SOURCE_WIDTH = 24;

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

function closingLine(summary: Summary, { event, match }: ListRequest): string[] {
  const { willRun, onceInvoked, merged, off, declaredByProject } = summary;
  const others = [
    onceInvoked > 0 && `${onceInvoked} waiting for a skill or agent`,
    merged > 0 && `${merged} merged`,
    off > 0 && `${off} off`,
  ].filter(Boolean);
  const occurrence = [event, match].filter(Boolean).join(" ");
  const where = occurrence ? `for ${occurrence}` : "here";
  const total = `${
    counted(willRun, "hook")
  } will run ${where}; this project declares ${declaredByProject}`;
  return others.length > 0 ? [`Not counted: ${others.join(", ")}`, total] : [total];
}

/** The hooks by event, in the order of a session. */
export function drawList(
  screen: Screen,
  report: ListReport,
  request: ListRequest,
): void {
  const { notes, summary } = report;
  const order = [...EVENTS.keys()];
  const rank = ({ event }: HookReport) => EVENTS.has(event) ? order.indexOf(event) : order.length;
  const hooks = report.hooks.toSorted((a, b) =>
    rank(a) - rank(b) || Number(hasMatcher(a)) - Number(hasMatcher(b))
  );
  const sourceWidth = widest(hooks.map(({ source }) => sourceLabel(source)), MAX_SOURCE_WIDTH);
  const statusWidth = widest(hooks.map(({ status }) => STATUSES[status][1]), screen.width);
  const used = 2 + 7 + 2 + statusWidth + 2 + sourceWidth + 2;
  const explanations = new Map(hooks.map((hook) => [hook, explanationOf(hook)]));
  const shared = [
    ...Map.groupBy(hooks.filter(({ reason }) => reason), (hook) => explanations.get(hook)),
  ]
    .filter(([, group]) => group.length > MAX_REPEATS).map(([text]) => text);
  const footnotes = new Map(shared.map((text, index) => [text, `[${index + 1}]`]));

  for (const [heading, group] of Map.groupBy(hooks, headingOf)) {
    screen.line(["bold", fit(heading, screen.width)]);
    for (const hook of group) {
      const [style, status] = STATUSES[hook.status];
      const explanation = explanations.get(hook);
      const footnote = footnotes.get(explanation);
      const mark = footnote ? `${footnote} ` : "";
      screen.line(
        "  ",
        ["cyan", hook.id],
        "  ",
        [style, status.padEnd(statusWidth)],
        `  ${column(sourceLabel(hook.source), sourceWidth)}  `,
        [style, mark],
        screen.rest(used + mark.length, actionLabel(hook)),
      );
      const lines = [
        explanation && !footnote ? explanation : [],
        remarksOn(hook, notes),
      ];
      for (const line of lines.flat()) screen.paragraph(" ".repeat(11), line, "dim");
    }
  }
  screen.gap();
  for (const [text = "", mark] of footnotes) screen.paragraph(`${mark} `, text);
  for (const [message, alike] of Map.groupBy(notes, ({ message }) => message)) {
    const places = alike.filter(({ file }) => file);
    const where = [...Map.groupBy(places, ({ file }) => file)]
      .map(([file, lines]) => `${file}:${lines.map(({ line }) => line).join(", ")}`).join("; ");
    screen.paragraph(["yellow", "Note: "], where ? `${message} (${where})` : message);
  }
  if (footnotes.size + notes.length > 0) screen.gap();
  for (const line of closingLine(summary, request)) screen.paragraph("", line);
}
