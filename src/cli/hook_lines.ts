import { fit } from "../text/layout.ts";
import { type Candidate, withoutMarketplace } from "../inventory/lookup.ts";
import type { HookReport } from "../inventory/report.ts";
import { labelOf, withAction } from "./labels.ts";
import type { Screen, Span } from "./screen.ts";

const MATCHER_WIDTH = 24;

interface Labelled {
  scope: string;
  name?: string;
}

export function sourceLabel({ scope, name }: Labelled): string {
  return name ? `${scope} ${name}` : scope;
}

function shortSource(source: Labelled): string {
  return source.scope === "plugin" ? withoutMarketplace(sourceLabel(source)) : sourceLabel(source);
}

/** Each source's label, with a plugin's marketplace only where another plugin has its name. */
export function shortSources(sources: readonly Labelled[]): string[] {
  const ambiguous = new Set(
    [...Map.groupBy(sources, shortSource)]
      .filter(([, alike]) => new Set(alike.map(sourceLabel)).size > 1).map(([label]) => label),
  );
  return sources.map((source) =>
    ambiguous.has(shortSource(source)) ? sourceLabel(source) : shortSource(source)
  );
}

/** A source beside other text, where a terminal has no room for a marketplace. */
export function sourceIn(screen: Screen, source: Labelled): string {
  return screen.cuts ? shortSource(source) : sourceLabel(source);
}

/** Fills the rest of a line with a hook's name, and what it does if that fits too. */
export function nameAndAction(screen: Screen, used: number, name: string, action: string): Span[] {
  const room = screen.room(used);
  return withAction(screen.short(name), [screen.short(action)], room);
}

/** Names a hook in two lines, for a list of a few. */
export function drawHookBriefly(screen: Screen, hook: HookReport): void {
  const { id, event, source } = hook;
  const label = labelOf(hook, screen.room(13 + event.length), (text) => screen.short(text));
  screen.line("  ", ["cyan", id], `  ${event}  `, ...label);
  screen.line(" ".repeat(11), ["dim", `${sourceLabel(source)}, ${screen.place(source)}`]);
}

/** Namesakes often differ only in their matcher, so that is shown too. */
export function drawCandidate(screen: Screen, candidate: Candidate): void {
  const { id, event, matcher, name, action } = candidate;
  const occasion = matcher ? `${event} ${fit(matcher, MATCHER_WIDTH)}` : event;
  const label = nameAndAction(screen, 13 + occasion.length, name, action);
  screen.line("  ", ["cyan", id], `  ${occasion}  `, ...label);
  screen.line(" ".repeat(11), ["dim", screen.place(candidate)]);
}
