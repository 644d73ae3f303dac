import { conditionCovers } from "../../client/conditions.ts";
import { actionKey, ruleOf } from "../../client/handlers.ts";
import { covers, parseMatcher } from "../../client/matchers.ts";
import { type Hook, isLive, type Settings } from "../../inventory/model.ts";
import type { Equivalence } from "./equivalents.ts";

/** A project handler that stands in for a global one, or why there is none. */
export type CopySearch = { copy: Hook } | { lack: string };

/** Keeps the work linear. A copy that is passed over only means that the global hook stays. */
const MAX_CANDIDATES = 32;

/** Why a project handler would miss occurrences on which the global one fires, if it would. */
function gapIn(hook: Hook, global: Hook): string | undefined {
  // The client loads a hook with an unfilled placeholder, though it then refuses to start it.
  if (!isLive(hook) && hook.reason?.code !== "placeholder") return "does not run";
  const { event } = global;
  const isAsWide =
    covers(event, parseMatcher(event, hook.matcher), parseMatcher(event, global.matcher)) &&
    conditionCovers(ruleOf(hook.handler), ruleOf(global.handler));
  return isAsWide ? undefined : 'has a narrower matcher or "if"';
}

/** Returns a function that looks among a project's amplihack hooks for a copy of a global one. */
export function copyFinder(settings: Settings, hooks: readonly Hook[]) {
  const project = hooks.filter(({ status }) => status !== "merged");
  const actionOf = ({ event, handler }: Hook) => event + actionKey(handler);
  const byAction = Map.groupBy(project, actionOf);
  let equivalence: Equivalence | undefined;

  return async (global: Hook): Promise<CopySearch> => {
    const identical = byAction.get(actionOf(global))?.slice(0, MAX_CANDIDATES) ?? [];
    const twin = identical.find((hook) => !gapIn(hook, global));
    if (twin) return { copy: twin };
    // Only copies that are spelled differently need the shell parser.
    equivalence ??= (await import("./equivalents.ts")).equivalenceIn(settings, project);
    let lack: string | undefined;
    for (const hook of new Set([...identical, ...equivalence.sameHookAs(global, MAX_CANDIDATES)])) {
      const trouble = gapIn(hook, global) ?? equivalence.shortfall(hook, global);
      if (!trouble) return { copy: hook };
      lack ??= `the project's version ${trouble}`;
    }
    return { lack: lack ?? "the project has no copy" };
  };
}
