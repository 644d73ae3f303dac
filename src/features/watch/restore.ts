import { Failure, UsageError } from "../../host/errors.ts";
import { maskText } from "../../text/mask.ts";
import { takeInventory } from "../../inventory/inventory.ts";
import { AmbiguousHook, fittingWord } from "../../inventory/lookup.ts";
import { type HookReport, hookReport } from "../../inventory/report.ts";
import type { WatchedHook } from "../../state/watch.ts";
import type { MoveHandler } from "../../change/change.ts";
import { type LostHook, lostHooks, rememberedSources } from "../../change/lost_hooks.ts";
import { type EditReport, editReport, type Operation } from "../../change/operation.ts";

/** Options of `restore`. */
export interface RestoreRequest {
  /** The vanished hooks, each by its id or name. */
  ids?: readonly string[];
  /** Every hook that `listLost` gives. */
  all?: boolean;
  /** Decides and reports as usual, and writes nothing. */
  dryRun?: boolean;
}

/** What `restore` did. */
export interface RestoreReport {
  /** The version of this shape. */
  schema: 1;
  /** Nothing was written. */
  dryRun: boolean;
  /** The number that `undo` takes. */
  change?: number;
  /** The hooks as they stand afterwards. */
  hooks: HookReport[];
  /** The changed files. There are none if the hooks were back already. */
  edits: EditReport[];
}

/** Of namesakes, a word means the one that is not among the `present` ids. */
function named(
  hooks: readonly WatchedHook[],
  word: string,
  present: ReadonlySet<string>,
): WatchedHook {
  const fitting = fittingWord(hooks, word, {
    idOf: ({ traits }) => traits.id,
    nameOf: ({ title }) => title,
    preferences: [({ traits }) => !present.has(traits.id)],
  });
  const candidates = new Map(
    fitting.map(({ traits: { id, event }, title, matcher, action, file }) => [
      id,
      { id, name: title, event: maskText(event), matcher, action, file },
    ]),
  );
  if (candidates.size > 1) throw new AmbiguousHook(word, [...candidates.values()]);
  const [hook] = fitting;
  if (!hook) {
    throw new Failure(
      `The watch remembers no hook with the id or name "${word}" here. See \`hookwarden restore --list\``,
    );
  }
  if (!hook.whole) {
    throw new Failure(
      `Cannot restore ${hook.traits.id}: only a hook from user, project or local settings is kept whole`,
    );
  }
  return hook;
}

/** The latest loss goes back first, and each loss in the order of its file. */
function additions(hooks: readonly LostHook[]): MoveHandler[] {
  const order = ({ whole }: LostHook, level: 0 | 1) => whole?.index[level] ?? 0;
  return hooks
    .toSorted((a, b) => b.time - a.time || order(a, 0) - order(b, 0) || order(a, 1) - order(b, 1))
    .flatMap(({ file, traits: { event }, whole, neighbours }) =>
      whole ? { kind: "add", file, at: { map: ["hooks"], event, ...whole }, neighbours } : []
    );
}

/** Puts back settings hooks that have vanished since the session hook saw them. */
export const restore: Operation<RestoreRequest, RestoreReport> = async ({ session }, request) => {
  const { ids = [], all = false } = request;
  if (all === ids.length > 0) {
    throw new UsageError(
      "restore takes either the id or name of a hook, or --all. See `hookwarden restore --list`",
    );
  }
  const lost = await lostHooks(session);
  const offered = lost.filter(({ isOfOtherBranch }) => !isOfOtherBranch);
  const seen = rememberedSources(session).flatMap(({ hooks, vanished }) => [...hooks, ...vanished]);
  const known = [...offered, ...lost, ...seen];
  const present = new Set((await takeInventory(session)).hooks.map(({ id }) => id));
  const hooks = new Set(all ? offered : ids.map((word) => named(known, word, present)));
  const wanted = new Set([...hooks].map(({ traits }) => traits.id));
  const missing = [...hooks].find((hook) =>
    !present.has(hook.traits.id) && !lost.some((one) => one === hook)
  );
  if (missing) {
    throw new Failure(
      `Cannot restore ${missing.traits.id}: it was changed, or removed by hookwarden, or its file ` +
        "does not parse. See `hookwarden doctor` and `hookwarden undo --list`",
    );
  }
  return {
    changes: additions(lost.filter((hook) => hooks.has(hook))),
    journal: { command: "restore" },
    report: async ({ dryRun, change, edits, after }) => ({
      schema: 1,
      dryRun,
      change,
      hooks: (await takeInventory(after.session)).hooks.filter(({ id }) => wanted.has(id)).map(
        hookReport,
      ),
      edits: edits.map(editReport),
    }),
  };
};
