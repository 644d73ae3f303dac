import { isToolEvent } from "../../client/events.ts";
import { matches, parseMatcher } from "../../client/matchers.ts";
import { type Hook, isLive, type Occurrence } from "../../inventory/model.ts";
import { described, type RanHook } from "./ran_hooks.ts";

function fits({ event, matcher }: Hook, { event: asked, value }: Occurrence): boolean {
  return (asked ? asked === event : isToolEvent(event)) &&
    (value === undefined || matches(event, parseMatcher(event, matcher), value) !== false);
}

/** The live hooks of which a transcript has no run. It omits silent successes, except on `Stop`. */
export function unseenAmong(
  hooks: readonly Hook[],
  ran: ReadonlySet<RanHook>,
  occurrence?: Occurrence,
): RanHook[] {
  const seen = new Set([...ran].map(({ id }) => id));
  const unseen = hooks.filter((hook) =>
    isLive(hook) && hook.event !== "Stop" && !seen.has(hook.id) &&
    (!occurrence || fits(hook, occurrence))
  );
  return [...new Map(unseen.map((hook) => [hook.id, hook])).values()].map(described);
}
