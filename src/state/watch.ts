/** The watch's record: the hooks that the session hook last saw in each source. */

import type { JsonObject } from "../text/json.ts";
import type { Session } from "../client/session.ts";
import type { Traits } from "../inventory/succession.ts";
import type { Difference, Differences } from "./differences.ts";
import type { Store } from "./store.ts";
import { hasFields } from "./stored.ts";

/** How long a vanished hook can be restored, and a report shown again. */
export const KEPT_MS: number = 90 * 24 * 60 * 60 * 1000;

export interface WatchedHook {
  traits: Traits;
  /** As `list` names it, masked. */
  title: string;
  /** What it runs, masked. */
  action: string;
  /** Masked, as is its rule. */
  matcher?: string;
  if?: string;
  file: string;
  /** The file name of its script, once that has been seen to exist. */
  script?: string;
  /** When it was first seen, and its id then. It keeps both through changes. */
  origin?: readonly [time: number, id: string];
  /** For a hook in settings, all that it takes to put it back. */
  whole?: { group: JsonObject; handler: JsonObject; index: readonly [number, number] };
}

/** A settings hook that can be restored. */
export interface VanishedHook extends WatchedHook {
  time: number;
  /** For one in a project's settings, the branch that had it. */
  branch?: string;
  /** The `copyKey` of the handlers that it goes back between. */
  neighbours?: readonly [string | null, string | null];
}

export interface WatchedSource {
  scope: string;
  /** The plugin, skill or agent. */
  name?: string;
  /** A plugin's version. */
  version?: string;
  hooks: WatchedHook[];
  /** When these hooks were recorded. */
  time: number;
  /** A fingerprint of the change that was last told. */
  told?: string;
  vanished: VanishedHook[];
}

/** By origin, the hooks that are known not to run: for their script's sake, or for their settings'. */
export type Stopped = Record<string, "script" | "settings">;

/** Which sources one folder has of its own, or which all folders share. */
export interface WatchedView {
  /** The key in {@linkcode WATCHED} for each source. */
  sources: Record<string, string>;
  /** When the session hook last found them changed. */
  time: number;
  /** Release 0.2.0 did not record it. */
  stopped?: Stopped;
  /** What the folder's checkout was on. */
  branch?: string;
  /** Fingerprints of the states that the folder's sources have been in. */
  states?: string[];
  /** What the session hook last reported. */
  latest?: Differences & { time: number; folder: string };
}

export const WATCHED: Store<WatchedSource> = {
  name: "watch",
  version: 1,
  most: 5000,
  holds: "the hooks that the watch has seen",
  isEntry: (value): value is WatchedSource =>
    hasFields(value, { scope: "string", hooks: "list", time: "number", vanished: "list" }) &&
    [value.hooks, value.vanished].flat().every((hook) =>
      hasFields(hook, { title: "string", action: "string", file: "string" }) &&
      hasFields(hook.traits, { id: "string", event: "string" }) && hasFields(hook.traits.fields, {})
    ),
};

export const VIEWS: Store<WatchedView> = {
  name: "watch-folders",
  version: 1,
  most: 500,
  holds: "the folders that the watch has seen",
  isEntry: (value): value is WatchedView =>
    hasFields(value, { time: "number" }) && hasFields(value.sources, {}) &&
    hasFields(value.stopped ?? {}, {}) && Array.isArray(value.states ?? []) &&
    (!value.latest ||
      hasFields(value.latest, { added: "list", removed: "list", changed: "list", time: "number" })),
};

export interface ViewKeys {
  shared: string;
  own: string;
}

/** A user may keep several configuration folders, and each is a machine of its own. */
export function viewKeys({ configDir, managedDir, cwd }: Session): ViewKeys {
  const shared = JSON.stringify([configDir, managedDir]);
  return { shared, own: shared + cwd };
}

export function byTraits<T extends WatchedHook>(hooks: readonly T[]): Map<T, Traits> {
  return new Map(hooks.map((hook) => [hook, hook.traits]));
}

export function differenceOf(
  { scope, name }: Pick<WatchedSource, "scope" | "name">,
  { traits: { id, event }, title, matcher, if: rule, action, file }: WatchedHook,
): Difference {
  const source = { scope, name, file };
  return { id, kind: "hook", name: event, title, matcher, if: rule, action, source };
}
