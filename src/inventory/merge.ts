import { copyKey, knownFields } from "../client/handlers.ts";
import { asList, asObject, canonical, type JsonObject } from "../text/json.ts";
import { covers, type Matcher, parseMatcher } from "../client/matchers.ts";
import { type Hook, isLive } from "./model.ts";

/** Keeps the work linear for a file that repeats one command under thousands of matchers. */
const MAX_RIVALS = 64;

/** The client merges copies only within one of these. */
export function poolOf({ set: { scope, name } }: Hook): string {
  if (scope === "plugin" || scope === "skill") return `${scope} ${name}`;
  return scope === "managed" ? "managed" : "settings";
}

function merge(hook: Hook, into: Hook): void {
  hook.status = "merged";
  hook.when = undefined;
  const message = `an identical ${into.set.scope} hook runs in its place`;
  hook.reason = { code: "identical-copy", message, at: into.place };
}

/** A managed hook and another one both run, unless their whole groups are equal. */
function mergeEqualGroups(hooks: readonly Hook[]): void {
  const managed = hooks.filter((hook) => poolOf(hook) === "managed");
  if (managed.length === 0) return;
  const keyOf = (event: string, { matcher, hooks: handlers }: JsonObject) =>
    canonical([event, matcher, asList(handlers).map((handler) => knownFields(asObject(handler)))]);
  const groupsOf = (members: readonly Hook[]) =>
    [...Map.groupBy(members, ({ entry }) => entry.group ?? {})]
      .map(([group, inGroup]) => [keyOf(inGroup[0]?.event ?? "", group), inGroup] as const);
  const twins = new Map(groupsOf(managed));
  for (const [key, members] of groupsOf(hooks.filter((hook) => poolOf(hook) === "settings"))) {
    members.forEach((hook, index) => {
      const twin = twins.get(key)?.[index];
      if (twin) merge(hook, twin);
    });
  }
}

interface Copy {
  hook: Hook;
  matcher: Matcher;
}

/**
 * Of copies that match the same occurrences, the last one counts; it is the one with the timeout.
 */
function mergeWithinPool(hooks: readonly Hook[], allMatch: boolean): void {
  const standsFor = (wide: Copy, narrow: Copy) =>
    (!wide.hook.set.invokedAs || wide.hook.set === narrow.hook.set) &&
    (allMatch || covers(wide.hook.event, wide.matcher, narrow.matcher));
  const copies = hooks.map((hook) => ({ hook, matcher: parseMatcher(hook.event, hook.matcher) }));
  // An agent's copy gives way to the one in settings, which does not depend on the agent.
  const isAgents = ({ hook }: Copy) => Number(hook.set.scope === "agent");
  let survivors: Copy[] = [];
  for (const copy of copies.reverse().sort((a, b) => isAgents(a) - isAgents(b))) {
    const winner = survivors.find((survivor) => standsFor(survivor, copy));
    if (winner) {
      merge(copy.hook, winner.hook);
      continue;
    }
    for (const survivor of survivors) {
      if (standsFor(copy, survivor)) merge(survivor.hook, copy.hook);
    }
    survivors = [...survivors.filter(({ hook }) => isLive(hook)), copy].slice(-MAX_RIVALS);
  }
}

/** Equal for hooks of one event that the client merges when both match. */
export function mergeKeyOf(hook: Hook): string {
  return `${poolOf(hook)} ${copyKey(hook.handler, hook.defaultShell)}`;
}

/** Marks the hooks that run only as another copy. `allMatch` says that matching is already done. */
export function mergeCopies(hooks: readonly Hook[], allMatch: boolean): void {
  mergeEqualGroups(hooks.filter(isLive));
  const keyOf = (hook: Hook) => `${hook.event} ${mergeKeyOf(hook)}`;
  for (const copies of Map.groupBy(hooks.filter(isLive), keyOf).values()) {
    if (copies.length > 1) mergeWithinPool(copies, allMatch);
  }
}
