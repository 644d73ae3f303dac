/** The rows of one source in the output of `diff`. */

import type { JsonObject } from "../text/json.ts";
import { fit } from "../text/layout.ts";
import { counted } from "../text/words.ts";
import type { Difference } from "../state/differences.ts";
import { type Labelled, labelsApart, textOf } from "./labels.ts";
import type { Screen, Span } from "./screen.ts";

const MARKS = { added: ["green", "+"], removed: ["red", "-"], changed: ["yellow", "~"] } as const;

const INDENT = " ".repeat(13);

export interface Row {
  list: keyof typeof MARKS;
  difference: Difference;
}

function subjectOf({ kind, name }: Difference): string {
  return kind === "hook" ? name : `${kind} ${name}`;
}

function roomFor(screen: Screen, difference: Difference): number {
  return screen.room(INDENT.length + subjectOf(difference).length + 2);
}

function plainLabel(screen: Screen, difference: Difference): string {
  return fit(screen.short(difference.title ?? difference.action), roomFor(screen, difference));
}

/** Of the handler, only its action and its rule are known here. */
function asHook({ id, name, title, matcher, if: rule, action, source }: Difference): Labelled {
  const handler: JsonObject = { type: "command", command: action, if: rule };
  return { id, name: title ?? action, event: name, matcher, handler, source };
}

/** The labels of the hooks whose rows would otherwise read the same. */
function lookalikeLabels(screen: Screen, rows: readonly Row[]): Map<Difference, Span[]> {
  const labels = new Map<Difference, Span[]>();
  const groups = Map.groupBy(
    rows.filter(({ difference }) => difference.kind === "hook"),
    ({ list, difference }) => `${list} ${difference.name} ${plainLabel(screen, difference)}`,
  );
  for (const alike of groups.values()) {
    const [first, second] = alike;
    if (!first || !second) continue;
    const room = roomFor(screen, first.difference);
    const hooks = new Map(alike.map(({ difference }) => [asHook(difference), difference]));
    const apart = labelsApart([...hooks.keys()], () => ({ room }), (text) => screen.short(text));
    for (const [hook, difference] of hooks) labels.set(difference, apart.get(hook) ?? []);
  }
  return labels;
}

function drawRow(screen: Screen, { list, difference }: Row, label: readonly Span[]): void {
  const { id, title, action, changes = [], scriptChanges = [] } = difference;
  screen.line("  ", MARKS[list], " ", ["cyan", id], `  ${subjectOf(difference)}  `, ...label);
  // A name can hide what a new hook runs, which is what the reader came for.
  const showsAction = !title || title === action ||
    label.some((span) => textOf([span]).trimStart() === screen.short(action));
  if (!showsAction && changes.length === 0) {
    screen.line(INDENT, ["dim", screen.rest(INDENT.length, action)]);
  }
  const own = changes.slice(0, changes.length - scriptChanges.length);
  if (scriptChanges.length > 0) {
    own.push(`${counted(scriptChanges.length, "file")} that it reaches changed`);
  }
  if (own.length > 0) screen.paragraph(INDENT, own.join(", "));
}

export function drawRows(screen: Screen, rows: readonly Row[]): void {
  const labels = lookalikeLabels(screen, rows);
  for (const row of rows) {
    drawRow(screen, row, labels.get(row.difference) ?? [plainLabel(screen, row.difference)]);
  }
  // The hooks of one source reach much the same files, so each is named once.
  for (const change of new Set(rows.flatMap(({ difference }) => difference.scriptChanges ?? []))) {
    screen.paragraph("  · ", change.replace("${CLAUDE_PLUGIN_ROOT}/", ""));
  }
}
