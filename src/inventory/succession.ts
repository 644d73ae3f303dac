/** The one notion of "the same hook" in two versions of a source, for switches, `diff` and the watch. */

import { shortHash } from "../text/hash.ts";
import { canonical } from "../text/json.ts";
import { earlierRule } from "../client/conditions.ts";
import { actionKey } from "../client/handlers.ts";
import { SCRIPT_ENDING } from "../shell/known_programs.ts";
import { annotationOf, scriptOf } from "./names.ts";
import type { Hook } from "./model.ts";

/** What a hook is recognised by later. All but the event are hashes, so it may be stored anywhere. */
export interface Traits {
  /** The id that `list` shows. */
  id: string;
  /** The event that it is declared under. */
  event: string;
  /** What it runs. */
  action: string;
  /** Its author's `id`. */
  author?: string;
  /** Its author's `description`. */
  description?: string;
  /** The script that it starts. */
  script?: string;
  /** That script without its ending. Release 0.2.0 stored none. */
  stem?: string;
  /** The matcher, and each field of the handler. */
  fields: Record<string, string>;
}

export function traitsOf({ id, entry }: Pick<Hook, "id" | "entry">): Traits {
  const { event, matcher, handler } = entry;
  const hashed = (text: string | undefined) => text && shortHash(text);
  const fields = Object.entries({ ...handler, matcher, if: earlierRule(handler.if) })
    .filter(([, value]) => value !== undefined);
  const script = scriptOf(handler);
  return {
    id,
    event,
    action: shortHash(actionKey(handler)),
    author: hashed(annotationOf(entry, "id")),
    description: hashed(annotationOf(entry, "description")),
    script: hashed(script),
    stem: hashed(script?.replace(/^\S+/, (name) => name.replace(SCRIPT_ENDING, ""))),
    fields: Object.fromEntries(fields.map(([name, value]) => [name, shortHash(canonical(value))])),
  };
}

interface Likeness {
  keyOf(traits: Traits): unknown[];
  /** Hooks that share this key are interchangeable, so it need not be unique. */
  isExact?: boolean;
  /** Different hooks often share it, so it counts only where no sibling does, paired or not. */
  isWeak?: boolean;
}

/** From the surest sign to the weakest. A key with an undefined part says nothing. */
const LIKENESSES: readonly Likeness[] = [
  { keyOf: ({ id }) => [id], isExact: true },
  { keyOf: ({ event, author }) => [event, author] },
  {
    keyOf: ({ event, fields, action }) => [event, fields.matcher ?? "", fields.if ?? "", action],
    isExact: true,
  },
  { keyOf: ({ event, fields, action }) => [event, fields.matcher ?? "", action] },
  { keyOf: ({ event, action }) => [event, action] },
  { keyOf: ({ event, fields }) => [event, fields.command, fields.args ?? ""] },
  {
    keyOf: ({ event, fields, script }) => [event, fields.matcher ?? "", fields.if ?? "", script],
    isWeak: true,
  },
  { keyOf: ({ event, fields, script }) => [event, fields.matcher ?? "", script], isWeak: true },
  { keyOf: ({ event, script }) => [event, script], isWeak: true },
  {
    keyOf: ({ event, fields, stem }) => [event, fields.matcher ?? "", fields.if ?? "", stem],
    isWeak: true,
  },
  { keyOf: ({ event, stem }) => [event, stem], isWeak: true },
  { keyOf: ({ event, description }) => [event, description], isWeak: true },
  { keyOf: ({ event, fields }) => [event, fields.statusMessage], isWeak: true },
  { keyOf: ({ author }) => [author], isWeak: true },
];

/** Their author names them apart, and they fire on different occasions. */
function areToldApart(old: Traits, now: Traits): boolean {
  return !!old.author && !!now.author && old.author !== now.author &&
    old.fields.matcher !== now.fields.matcher;
}

/**
 * Gives each of `present` its predecessor among `earlier`, both from one source. Where a sign fits
 * several it pairs none, since a wrong predecessor is worse than none.
 */
export function predecessors<Old, Now>(
  earlier: ReadonlyMap<Old, Traits>,
  present: ReadonlyMap<Now, Traits>,
): Map<Now, Old> {
  const paired = new Map<Now, Old>();
  const [olds, news] = [new Map(earlier), new Map(present)];
  for (const { keyOf, isExact, isWeak } of LIKENESSES) {
    if (olds.size === 0 || news.size === 0) break;
    const byKey = <T>(hooks: ReadonlyMap<T, Traits>) =>
      Map.groupBy(hooks, ([, traits]) => {
        const parts = keyOf(traits);
        return parts.includes(undefined) ? undefined : parts.join(" ");
      });
    const candidates = byKey(isWeak ? earlier : olds);
    for (const [key, heirs] of byKey(isWeak ? present : news)) {
      const forebears = key === undefined ? [] : candidates.get(key) ?? [];
      if (!isExact && (forebears.length > 1 || heirs.length > 1)) continue;
      heirs.forEach(([now, is], index) => {
        const forebear = forebears[index];
        if (!forebear) return;
        const [old, was] = forebear;
        if (!olds.has(old) || !news.has(now) || (isWeak && areToldApart(was, is))) return;
        paired.set(now, old);
        olds.delete(old);
        news.delete(now);
      });
    }
  }
  return paired;
}

/** Names each field that differs, as in `"timeout" is new`. */
export function fieldChanges(old: Traits, now: Traits): string[] {
  const fieldsOf = ({ event, fields }: Traits) => new Map(Object.entries({ event, ...fields }));
  const [was, is] = [fieldsOf(old), fieldsOf(now)];
  return [...new Set([...was.keys(), ...is.keys()])].flatMap((name) => {
    const [before, after] = [was.get(name), is.get(name)];
    return before === after
      ? []
      : `"${name}" ${!after ? "is gone" : before ? "changed" : "is new"}`;
  });
}
