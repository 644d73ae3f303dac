/** Compares one source's hooks with what the watch remembers of it. */

import { asObject, asText } from "../../text/json.ts";
import { maskText, maskValue } from "../../text/mask.ts";
import { earlierRule } from "../../client/conditions.ts";
import { actionText } from "../../client/handlers.ts";
import { SETTING_SOURCES } from "../../client/session.ts";
import type { Hook } from "../../inventory/model.ts";
import { nameOf } from "../../inventory/names.ts";
import { fieldChanges, predecessors, traitsOf } from "../../inventory/succession.ts";
import type { Difference, Differences } from "../../state/differences.ts";
import type { WatchedHook, WatchedSource } from "../../state/watch.ts";
import { refTo } from "../../change/change.ts";
import type { OwnChange } from "./own_changes.ts";

export function watched(hook: Hook): WatchedHook {
  const { entry, set, handler } = hook;
  const { group, index } = refTo(entry);
  const isRestorable = entry.group && !entry.defect &&
    SETTING_SOURCES.some((scope) => scope === set.scope);
  const masked = asObject(maskValue(handler));
  return {
    traits: traitsOf(hook),
    title: nameOf(entry, masked),
    action: actionText(masked),
    matcher: entry.matcher && maskText(entry.matcher),
    if: asText(earlierRule(masked.if)),
    file: set.document.file,
    whole: isRestorable ? { group, handler, index } : undefined,
  };
}

/** The remembered hooks, as hookwarden's own changes have left them. */
export function withOwnChanges(hooks: WatchedHook[], changes: readonly OwnChange[]): WatchedHook[] {
  return changes.reduce((earlier, { added, removed }) => {
    const gone = Map.groupBy(removed, ({ id }) => id);
    return earlier.filter(({ traits }) => !gone.get(traits.id)?.pop()).concat(added.map(watched));
  }, hooks);
}

export interface Comparison extends Differences {
  /** The hooks behind `removed`. */
  gone: WatchedHook[];
}

export function compareSource(
  old: Pick<WatchedSource, "hooks" | "version">,
  { scope, name, version, hooks }: Pick<WatchedSource, "scope" | "name" | "version" | "hooks">,
): Comparison {
  const byTraits = (all: WatchedHook[]) => new Map(all.map((hook) => [hook, hook.traits]));
  const paired = predecessors(byTraits(old.hooks), byTraits(hooks));
  const differenceOf = (
    { traits, title, matcher, if: rule, action, file }: WatchedHook,
  ): Difference => ({
    id: traits.id,
    kind: "hook",
    name: traits.event,
    title,
    matcher,
    if: rule,
    action,
    source: { scope, name, file },
  });
  const followed = new Set(paired.values());
  const gone = old.hooks.filter((hook) => !followed.has(hook));
  return {
    added: hooks.filter((hook) => !paired.has(hook)).map(differenceOf),
    removed: gone.map((hook) => ({ ...differenceOf(hook), restorable: !!hook.whole || undefined })),
    changed: [...paired].flatMap(([now, was]) => {
      const changes = fieldChanges(was.traits, now.traits);
      return changes.length > 0 ? { ...differenceOf(now), changes } : [];
    }),
    plugins: scope === "plugin" && name ? [{ plugin: name, from: old.version, to: version }] : [],
    gone,
  };
}
