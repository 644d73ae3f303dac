/** What the session hook says about switches. It names plugins and ids, and quotes nothing else. */

import { boundedError } from "../../text/escape.ts";
import { counted } from "../../text/words.ts";
import { splitPluginId } from "../../client/plugin_rules.ts";
import type { Hook } from "../../inventory/model.ts";
import type { Followed, Trail } from "../../state/following.ts";
import { noticeKey } from "../../state/notices.ts";

const MOST_IDS = 3;

function hooksNamed(ids: readonly (string | undefined)[]): string {
  const distinct = [...new Set(ids)];
  if (distinct.length > MOST_IDS) return counted(distinct.length, "hook");
  return `${distinct.length === 1 ? "hook" : "hooks"} ${distinct.join(", ")}`;
}

function nameOf(plugin: string): string {
  return boundedError(splitPluginId(plugin).name);
}

export function offAgainNotice(marked: readonly Hook[]): string[] {
  if (marked.length === 0) return [];
  const ids = new Set(marked.map(({ id }) => id));
  const plugins = new Set(marked.map(({ set }) => nameOf(set.plugin?.id ?? "")));
  return [
    `A plugin update brought back ${hooksNamed([...ids])} of ${[...plugins].join(", ")}, ` +
    `which you had disabled. ${ids.size === 1 ? "It is" : "They are"} switched off again; ` +
    "this holds from the next session.",
  ];
}

/** The key under which the user has been told that this hook stays on. */
export function stillOnKey({ id, set }: Hook): string {
  return noticeKey(`still-on ${id}`, set.root ?? "");
}

function unknownKey(file: string): string {
  return noticeKey("unswitched", file);
}

function lostKey({ key, entry, suspects }: Trail): string {
  return `${suspects.length > 0 ? "doubtful" : "lost"}-switch ${key} ${entry.lineup ?? ""}`;
}

/** What is amiss with a plugin's switches and has not been told, with the keys to note for it. */
export function noticesOn(
  plugin: string,
  versions: readonly Followed[],
  isNews: (key: string) => boolean,
): { notices: string[]; keys: string[] } {
  const running = versions.flatMap(({ unmarked }) => unmarked)
    .filter((hook) => isNews(stillOnKey(hook)));
  const lost = versions.flatMap(({ lost }) => lost)
    .filter((trail) => (trail.entry.isOn || !trail.isDropped) && isNews(lostKey(trail)));
  const unknown = versions.flatMap(({ unknown }) => unknown).map(unknownKey).filter(isNews);
  const { off = [], on = [] } = Object.groupBy(lost, ({ entry }) => entry.isOn ? "on" : "off");
  const named = (trails: readonly Trail[]) => hooksNamed(trails.map(({ entry }) => entry.hook));
  const suspects = off.flatMap(({ suspects }) => suspects).map(({ id }) => id);
  const sentences = [
    unknown.length > 0 &&
    "its hooks, which you had disabled, may run, since one of its files is past hookwarden's limits",
    running.length > 0 &&
    `${hooksNamed(running.map(({ id }) => id))}, which you had disabled, could not be switched ` +
      "off again",
    off.length > 0 &&
    `${named(off)}, which you had disabled, cannot be found in its new version` +
      (suspects.length > 0 ? `, and may be running as ${hooksNamed(suspects)}` : ""),
    on.length > 0 &&
    `${named(on)}, which you had left on, cannot be found in its new version, whose new hooks ` +
      "are all off",
  ];
  return {
    notices: sentences.flatMap((text) =>
      text ? `⚠️ Plugin ${nameOf(plugin)}: ${text}. See: hookwarden doctor` : []
    ),
    keys: [...running.map(stillOnKey), ...lost.map(lostKey), ...unknown],
  };
}
