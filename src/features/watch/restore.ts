import { Failure, UsageError } from "../../host/errors.ts";
import { valueAt } from "../../text/json.ts";
import { maskText } from "../../text/mask.ts";
import { copyKey } from "../../client/handlers.ts";
import type { Session } from "../../client/session.ts";
import { takeInventory } from "../../inventory/inventory.ts";
import { AmbiguousHook, fittingWord } from "../../inventory/lookup.ts";
import { type HookReport, hookReport } from "../../inventory/report.ts";
import { readStore } from "../../state/store.ts";
import { KEPT_MS, viewKeys, VIEWS, WATCHED, type WatchedHook } from "../../state/watch.ts";
import type { MoveHandler } from "../../change/change.ts";
import { type EditReport, editReport, type Operation } from "../../change/operation.ts";

/** Options of `restore`. */
export interface RestoreRequest {
  /** The vanished hooks, each by its id or name. */
  ids: readonly string[];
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

/** A hook that is still on record may have gone since, and hookwarden's own with it. */
function remembered(session: Session): WatchedHook[] {
  const [sources, views] = [readStore(session, WATCHED), readStore(session, VIEWS)];
  return Object.values(viewKeys(session))
    .flatMap((key) => Object.values(views.get(key)?.sources ?? {}))
    .flatMap((key) => sources.get(key) ?? [])
    .flatMap((
      { hooks, vanished },
    ) => [...hooks, ...vanished.filter(({ time }) => session.host.now() - time < KEPT_MS)]);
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
      `The watch remembers no hook with the id or name "${word}" here. See \`hookwarden diff --latest\``,
    );
  }
  if (!hook.whole) {
    throw new Failure(
      `Cannot restore ${hook.traits.id}: only a hook from user, project or local settings is kept whole`,
    );
  }
  return hook;
}

/** Each goes beside the handler that stood next to it, so that a group comes back as one. */
function additions(hooks: readonly WatchedHook[], all: readonly WatchedHook[]): MoveHandler[] {
  const placeOf = ({ file, traits, whole }: WatchedHook, shift = 0) =>
    JSON.stringify([file, traits.event, whole?.index[0], (whole?.index[1] ?? 0) + shift]);
  const keys = new Map(
    all.map((hook) => [placeOf(hook), hook.whole && copyKey(hook.whole.handler)]),
  );
  const order = (hook: WatchedHook, level: number) =>
    Number(valueAt(hook, ["whole", "index", level]));
  return hooks.toSorted((a, b) => order(a, 0) - order(b, 0) || order(a, 1) - order(b, 1))
    .flatMap((hook) =>
      !hook.whole ? [] : {
        kind: "add",
        file: hook.file,
        at: { map: ["hooks"], event: hook.traits.event, ...hook.whole },
        neighbours: [keys.get(placeOf(hook, -1)) ?? null, keys.get(placeOf(hook, 1)) ?? null],
      }
    );
}

/** Puts back settings hooks that have vanished since the session hook saw them. */
export const restore: Operation<RestoreRequest, RestoreReport> = async ({ session }, { ids }) => {
  if (ids.length === 0) {
    throw new UsageError("restore takes the id or name of a hook. See `hookwarden diff --latest`");
  }
  const all = remembered(session);
  const present = new Set((await takeInventory(session)).hooks.map(({ id }) => id));
  const hooks = [...new Set(ids.map((word) => named(all, word, present)))];
  const wanted = new Set(hooks.map(({ traits }) => traits.id));
  return {
    changes: additions(hooks, all),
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
