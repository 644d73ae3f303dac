import { causeOf } from "../../host/errors.ts";
import { earlierRule, OFF_RULE } from "../../client/conditions.ts";
import type { Hook } from "../../inventory/model.ts";
import type { Version } from "../../inventory/plugins/versions.ts";
import { type Direction, refusalFor } from "../../inventory/switchable.ts";
import { type Change, setFields } from "../../change/change.ts";
import { stage } from "../../change/stage.ts";

function offRule(rule: unknown): string {
  return typeof rule === "string" ? `${OFF_RULE}(${rule})` : OFF_RULE;
}

/** Sets or removes the `if` that never holds. A hook that is as asked needs no change. */
export function marking(hooks: readonly Hook[], direction: Direction): Change[] {
  return hooks.flatMap(({ handler, place, entry }) => {
    const earlier = earlierRule(handler.if);
    const wanted = direction === "enable" ? earlier : offRule(earlier);
    return wanted === handler.if ? [] : setFields(place.file, entry, { if: wanted });
  });
}

/** A hook that cannot be switched, and why. */
export interface Left {
  hook: Hook;
  reason: string;
}

/** Marks as many of a plugin's hooks as can be. One file that refuses holds up no other. */
export async function markingMost(
  { plugin, settings }: Version,
  hooks: readonly Hook[],
  direction: Direction,
): Promise<{ changes: Change[]; marked: Hook[]; left: Left[] }> {
  const reasons = new Map(hooks.map((hook) => [hook, refusalFor(hook, direction, plugin)]));
  const allowed = () => hooks.filter((hook) => !reasons.get(hook));
  for (const members of Map.groupBy(allowed(), ({ place }) => place.file).values()) {
    await stage(settings.session.host, marking(members, direction)).catch((error) => {
      const reason = `its file cannot be changed: ${causeOf(error.cause ?? error)}`;
      for (const hook of members) reasons.set(hook, reason);
    });
  }
  return {
    changes: marking(allowed(), direction),
    marked: allowed(),
    left: [...reasons].flatMap(([hook, reason]) => reason ? { hook, reason } : []),
  };
}
