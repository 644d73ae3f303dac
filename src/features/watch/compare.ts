/** Compares one source's hooks with what the watch remembers of it. */

import { asObject, asText } from "../../text/json.ts";
import { maskText, maskValue } from "../../text/mask.ts";
import { earlierRule } from "../../client/conditions.ts";
import { actionText } from "../../client/handlers.ts";
import { SETTING_SOURCES } from "../../client/session.ts";
import type { Hook } from "../../inventory/model.ts";
import { nameOf } from "../../inventory/names.ts";
import { fieldChanges, predecessors, traitsOf } from "../../inventory/succession.ts";
import { byTraits, type WatchedHook } from "../../state/watch.ts";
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
    // What `restore` adds may still be on record, if no session saw it go.
    const gone = Map.groupBy([...removed, ...added], ({ id }) => id);
    return earlier.filter(({ traits }) => !gone.get(traits.id)?.pop()).concat(added.map(watched));
  }, hooks);
}

/** Release 0.2.0 recorded none. */
export function originOf({ origin, traits }: WatchedHook): readonly [number, string] {
  return origin ?? [0, traits.id];
}

export interface Comparison {
  added: WatchedHook[];
  gone: WatchedHook[];
  /** With the fields that differ. */
  changed: Map<WatchedHook, string[]>;
}

export function compareHooks(old: WatchedHook[], hooks: WatchedHook[]): Comparison {
  const paired = predecessors(byTraits(old), byTraits(hooks));
  const followed = new Set(paired.values());
  return {
    added: hooks.filter((hook) => !paired.has(hook)),
    gone: old.filter((hook) => !followed.has(hook)),
    changed: new Map(
      [...paired].map(([now, was]) => [now, fieldChanges(was.traits, now.traits)] as const)
        .filter(([, changes]) => changes.length > 0),
    ),
  };
}
