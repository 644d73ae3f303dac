import { conditionCovers } from "../../client/conditions.ts";
import { actionKey, ruleOf } from "../../client/handlers.ts";
import { shellOf, shellsOf } from "../../client/hook_shell.ts";
import { covers, parseMatcher } from "../../client/matchers.ts";
import { fireTogether } from "../../inventory/doubles.ts";
import { type Hook, isLive, type Settings } from "../../inventory/model.ts";
import type { Equivalence } from "./equivalents.ts";

/** A project handler that stands in for a global one, or why there is none. */
export type CopySearch = ({ copy: Hook } | { lack: string }) & {
  /** While both stay, one occurrence starts the global hook and a version of it. */
  runsTwice: boolean;
};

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

function actionOf({ event, handler }: Hook): string {
  return event + actionKey(handler);
}

/** Looks among a folder's amplihack hooks for a copy of a global one. */
export class CopyFinder {
  readonly #settings: Settings;
  readonly #hooks: readonly Hook[];
  readonly #byAction: ReadonlyMap<string, readonly Hook[]>;
  #equivalence?: Equivalence;

  constructor(settings: Settings, hooks: readonly Hook[]) {
    this.#settings = settings;
    this.#hooks = hooks.filter(({ status }) => status !== "merged");
    this.#byAction = Map.groupBy(this.#hooks, actionOf);
  }

  /** Without Git Bash, a handler that names no shell gets another than one that names Bash. */
  #sharesShell({ handler }: Hook, global: Hook): boolean {
    const shells = shellsOf(this.#settings);
    return shellOf(handler, shells) === shellOf(global.handler, shells);
  }

  async find(global: Hook): Promise<CopySearch> {
    const identical = this.#byAction.get(actionOf(global))?.slice(0, MAX_CANDIDATES) ?? [];
    const twin = identical.find((hook) => !gapIn(hook, global) && this.#sharesShell(hook, global));
    if (twin) return { copy: twin, runsTwice: isLive(global) && fireTogether(twin, global) };
    // Only copies that are spelled differently need the shell parser.
    const equivalence = this.#equivalence ??= (await import("./equivalents.ts"))
      .equivalenceIn(this.#settings, this.#hooks);
    const versions = [
      ...new Set([...identical, ...equivalence.sameHookAs(global, MAX_CANDIDATES)]),
    ];
    const works = (hook: Hook) => isLive(hook) && equivalence.mayStart(hook);
    const runsTwice = works(global) &&
      versions.some((hook) => works(hook) && fireTogether(hook, global));
    let lack: string | undefined;
    for (const hook of versions) {
      const trouble = gapIn(hook, global) ?? equivalence.shortfall(hook, global);
      if (!trouble) return { copy: hook, runsTwice };
      lack ??= `the project's version ${trouble}`;
    }
    return { lack: lack ?? "the project has no copy", runsTwice };
  }
}
