import { counted } from "../text/words.ts";
import { FETCHES } from "../inventory/runnables/checkout.ts";
import type { ItemReport } from "../features/audit/audit.ts";
import type { Screen } from "./screen.ts";

type Shorten = (path: string) => string;

const INDENT = " ".repeat(11);

/** The text names this many of an item's files or copies. The JSON has them all. */
const MAX_NAMED = 6;

/** From this many on, the items of a series share one description. */
const MIN_SERIES = 4;

/** These hold for most real items. Marked as warnings, they would hide the rare ones. */
const COMMON_FACTS: readonly string[] = ["open", "sets-variables"];

interface Series {
  holds(item: ItemReport): boolean;
  heading(count: number): string;
  row(item: ItemReport, place: string): string;
}

/** Items that come by the dozen, and start nothing that the folder holds. They are drawn last. */
const SERIES: readonly Series[] = [
  {
    holds: ({ kind, name }) => kind === "grant" && name === "allowed-tools",
    heading: (count) =>
      `${counted(count, "skill")} let the model use these tools unasked, once invoked:`,
    row: ({ action }, place) => `${place}: ${action}`,
  },
  {
    holds: ({ kind, action }) => kind === "plugin" && action.startsWith(FETCHES),
    heading: (count) => `${counted(count, "plugin")} are fetched from elsewhere, and not reviewed:`,
    row: ({ name, action }) => `${name.replace(/@[^@]*$/, "")}: ${action.slice(FETCHES.length)}`,
  },
];

function firstOf(names: readonly string[]): string {
  const more = names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : "";
  return names.slice(0, MAX_NAMED).join(", ") + more;
}

function hasRemarks({ facts, changes, inactive }: ItemReport): boolean {
  return facts.length > 0 || !!changes?.length || !!inactive;
}

/** What must be equal for one entry to stand for both of two items. */
function likeness({ id, action, scripts, facts, changes, inactive }: ItemReport): string {
  return JSON.stringify([id, action, scripts, facts, changes, inactive]);
}

function drawItem(screen: Screen, inFolder: Shorten, item: ItemReport, places: string[]): void {
  const { id, kind, name, when, action, scripts, programs } = item;
  const subject = kind === "hook" || kind === "inline-command" ? `${kind} ` : `${kind} ${name}, `;
  screen.paragraph(
    ["cyan", `  ${id}  `],
    subject + when + (item.needsTrust && item.wouldRun ? ", as you trust this folder" : ""),
  );
  // A reviewer must see all of a command, so it is wrapped and never cut. The bar keeps a line of
  // it from passing for one of ours.
  const lines = action.split("\n");
  for (const line of lines) {
    screen.verbatim(lines.length > 1 ? `${INDENT}| ` : INDENT, line, "bold");
  }
  const [place = "", ...copies] = places;
  screen.line(INDENT, ["dim", place]);
  if (copies.length > 0) screen.paragraph(INDENT, `also in ${firstOf(copies)}`, "dim");
  if (action.includes("***") && programs.length > 0) {
    screen.verbatim(INDENT, `starts ${programs.join(", ")}`, "dim");
  }
  if (scripts.length > 0) {
    screen.paragraph(INDENT, `reaches ${firstOf(scripts.map(inFolder))}`, "dim");
  }
  if (item.inactive) screen.paragraph(INDENT, item.inactive, "dim");
  for (const change of item.changes ?? []) screen.paragraph(["red", `${INDENT}~ `], change);
  for (const { code, message } of item.facts) {
    if (COMMON_FACTS.includes(code)) screen.paragraph(INDENT, message, "dim");
    else screen.paragraph(["yellow", `${INDENT}! `], message);
  }
}

/** Draws a section's items so that many of one sort do not bury the rest. */
export function drawItems(screen: Screen, inFolder: Shorten, items: readonly ItemReport[]): void {
  const placeOf = ({ file, line }: ItemReport) => screen.place({ file: inFolder(file), line });
  const long = SERIES
    .map((series) => ({
      series,
      members: items.filter((item) => series.holds(item) && !hasRemarks(item)),
    }))
    .filter(({ members }) => members.length >= MIN_SERIES);
  const inSeries = new Set(long.flatMap(({ members }) => members));
  const single = items.filter((item) => !inSeries.has(item));
  for (const copies of Map.groupBy(single, likeness).values()) {
    drawItem(screen, inFolder, copies[0]!, copies.map(placeOf));
  }
  for (const { series, members } of long) {
    screen.paragraph("  ", series.heading(members.length));
    for (const item of members) {
      screen.verbatim(["cyan", `  ${item.id}  `], series.row(item, placeOf(item)));
    }
  }
}
