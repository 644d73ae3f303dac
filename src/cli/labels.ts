/** What a row calls a hook, in the room that it has, so that no two of one event look alike. */

import { printable } from "../text/escape.ts";
import { asText, canonical } from "../text/json.ts";
import { fit, fitStart, widthOf } from "../text/layout.ts";
import { actionText, ruleOf } from "../client/handlers.ts";
import { scriptOf } from "../inventory/names.ts";
import type { HookReport } from "../inventory/report.ts";
import type { Span } from "./screen.ts";

/** All that a label is made from. */
export type Labelled = Pick<HookReport, "id" | "name" | "event" | "matcher" | "handler"> & {
  source: { scope: string; name?: string };
};

type Shorten = (text: string) => string;

/** Where a hook is shown: the columns that its label may take, and the rest of its row. */
interface Row {
  room: number;
  beside?: string;
}

const ASYNC = " async";
const HINT_WIDTH = 18;
const MAX_HINTS = 2;
const MAX_FIELDS = 32;
const LEAST_NAME_WIDTH = 6;

/** An excerpt starts and ends with a whole word, unless the word is longer than this. */
const WORD_START = /[\w.-]{0,10}$/;
const WORD_END = /^[\w.-]{0,10}/;

/** What a hook does, with its type in front unless it is a command. */
export function actionLabel({ handler }: Labelled): string {
  const action = actionText(handler);
  if (handler.type === "command") return action;
  return `[${asText(handler.type) ?? "no type"}] ${action}`;
}

/** A name, and after it the first of `actions` that fits whole. One that says both stands alone. */
export function withAction(name: string, actions: readonly string[], room: number): Span[] {
  const fits = (text: string) => text.length <= room && widthOf(printable(text)) <= room;
  for (const action of actions) {
    if (action.endsWith(`] ${name}`)) return [fit(action, room)];
    if (action === name) break;
    if (action.startsWith(`${name} `) && fits(action)) return [action];
    if (action && fits(`${name}  ${action}`)) return [name, ["dim", `  ${action}`]];
  }
  // A script and its last sub-command say more than pieces of all the words.
  const ends = name.replace(/^(\S+\.\w+) [\w :-]+ ([\w:-]+)$/, "$1 …$2");
  return [fit(fits(name) || !fits(ends) ? name : ends, room)];
}

export function labelOf(
  hook: Labelled,
  room: number,
  shorten: Shorten,
  hints: readonly string[] = [],
): Span[] {
  const mark = hook.handler.async === true || hook.handler.asyncRewake === true ? ASYNC : "";
  const left = room - mark.length;
  const hint = hints.length > 0
    ? ` (${fit(hints.join(", "), Math.max(LEAST_NAME_WIDTH, left - LEAST_NAME_WIDTH - 3))})`
    : "";
  const script = room < Infinity && hints.length === 0 && scriptOf(hook.handler);
  const actions = [shorten(actionLabel(hook)), ...script ? [script] : []];
  const width = Math.max(LEAST_NAME_WIDTH, left - widthOf(hint));
  const [name = "", ...action] = withAction(shorten(hook.name), actions, width);
  return [name, hint, ["yellow", mark], ...action];
}

export function textOf(spans: readonly Span[]): string {
  return spans.map((span) => typeof span === "string" ? span : span[1]).join("");
}

/** Each text without what all of them start and end with. An empty one takes no part. */
function excerpts(texts: readonly string[]): string[] {
  const [first = "", ...rest] = texts.filter(Boolean);
  if (rest.every((text) => text === first)) return [...texts];
  const shortest = rest.reduce((least, { length }) => Math.min(least, length), first.length);
  let [head, tail] = [0, 0];
  while (head < shortest && rest.every((text) => text[head] === first[head])) head++;
  while (
    head + tail < shortest && rest.every((text) => text.at(-1 - tail) === first.at(-1 - tail))
  ) {
    tail++;
  }
  head -= first.slice(Math.max(0, head - 10), head).match(WORD_START)?.[0].length ?? 0;
  tail -= first.slice(first.length - tail).match(WORD_END)?.[0].length ?? 0;
  return texts.map((text) => text.slice(head, text.length - tail).trim());
}

/** For each of some lookalikes, the most telling thing that differs. */
function differences(hooks: readonly Labelled[]): string[] | undefined {
  const differs = (texts: string[]) => texts.some((text) => text !== texts[0]);
  const aspects: ((hook: Labelled) => string)[] = [
    ({ name }) => name,
    ({ handler }) => ruleOf(handler),
    ({ source }) => source.name ?? source.scope,
    ({ handler }) => scriptOf(handler) ?? "",
    actionLabel,
  ];
  for (const aspect of aspects) {
    const texts = hooks.map(aspect);
    if (differs(texts)) return excerpts(texts);
  }
  const matchers = hooks.map(({ matcher = "" }) => matcher);
  if (differs(matchers)) return matchers;
  return [...new Set(hooks.flatMap(({ handler }) => Object.keys(handler)))].slice(0, MAX_FIELDS)
    .map((key) =>
      hooks.map(({ handler }) => key in handler ? `${key} ${canonical(handler[key])}` : "")
    )
    .find(differs);
}

/** Labels each hook, and adds what differs to those of one event that would look alike. */
export function labelsApart<Hook extends Labelled>(
  hooks: readonly Hook[],
  rowOf: (hook: Hook) => Row,
  shorten: Shorten = (text) => text,
): Map<Hook, Span[]> {
  const hints = new Map<Hook, string[]>();
  const labels = new Map(hooks.map((hook) => [hook, labelOf(hook, rowOf(hook).room, shorten)]));
  const lookOf = (hook: Hook) =>
    [hook.event, rowOf(hook).beside, textOf(labels.get(hook) ?? [])].join("\0");
  for (let round = 0; round <= MAX_HINTS; round++) {
    for (const alike of Map.groupBy(hooks, lookOf).values()) {
      // Twins share an id, and are one hook.
      const numbers = new Map(
        [...new Set(alike.map(({ id }) => id))].map((id, at) => [id, at + 1]),
      );
      if (numbers.size === 1) continue;
      const found = round < MAX_HINTS ? differences(alike) : undefined;
      alike.forEach((hook, index) => {
        const { room } = rowOf(hook);
        // What differs may be masked, or have no room. A number is the last resort.
        const hint = found?.[index] ?? `#${numbers.get(hook.id)}`;
        const given = [
          ...hints.get(hook) ?? [],
          fitStart(shorten(hint), room < Infinity ? HINT_WIDTH : room),
        ].filter(Boolean);
        hints.set(hook, [...new Set(given)]);
        labels.set(hook, labelOf(hook, room, shorten, hints.get(hook)));
      });
    }
  }
  return labels;
}
