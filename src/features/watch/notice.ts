/** Words the watch's news. It is safe to paste: it names plugins, events and existing scripts. */

import { printable } from "../../text/escape.ts";
import { maskText } from "../../text/mask.ts";
import { counted } from "../../text/words.ts";
import { EVENTS } from "../../client/events.ts";
import { splitPluginId } from "../../client/plugin_rules.ts";
import { pluginHeading } from "../../state/differences.ts";
import type { WatchedHook } from "../../state/watch.ts";
import type { Meeting } from "./meetings.ts";
import type { News } from "./news.ts";

const MOST_LINES = 3;
const MOST_NAMED = 3;
const MOST_NAME_CHARS = 40;

const DIFF = "See: hookwarden diff --latest";
const SUBJECTS: Readonly<Record<string, string>> = { skill: "skills", agent: "agents" };

/** What one line is about. */
interface Line {
  subjects: string[];
  stopped: WatchedHook[];
  gone: WatchedHook[];
  added: WatchedHook[];
  changed: WatchedHook[];
  cause?: string;
  advice: string;
}

function subjectOf({ now: { scope, name, version }, old }: Meeting): string {
  if (scope !== "plugin" || !name) return SUBJECTS[scope] ?? `${scope} settings`;
  const short = splitPluginId(name).name.slice(0, MOST_NAME_CHARS);
  return pluginHeading(short, { plugin: name, from: old?.version, to: version });
}

function isGuard({ traits }: WatchedHook): boolean {
  return !!EVENTS.get(traits.event)?.guard;
}

/** Guards come first, since few hooks can be named. */
export function namesOf(hooks: readonly WatchedHook[]): string {
  const sorted = hooks.toSorted((a, b) => Number(isGuard(b)) - Number(isGuard(a)));
  const names = [
    ...new Set(
      sorted.map(({ traits: { event }, script = "" }) =>
        `${EVENTS.has(event) ? event : "unknown event"} ${
          maskText(script).slice(0, MOST_NAME_CHARS)
        }`
          .trimEnd()
      ),
    ),
  ];
  return names.slice(0, MOST_NAMED).concat(names.length > MOST_NAMED ? "…" : []).join(", ");
}

function textOf({ subjects, stopped, gone, added, changed, cause, advice }: Line): string {
  const part = (hooks: WatchedHook[], words: string) =>
    hooks.length > 0 ? `${words} (${namesOf(hooks)})` : [];
  const parts = [
    part(stopped, `${counted(stopped.length, "hook")} stopped running`),
    part(gone, `${counted(gone.length, "hook")} gone`),
    part(added, counted(added.length, "new hook")),
    part(changed, `${counted(changed.length, "hook")} changed`),
  ].flat().join(", ");
  const [first, ...others] = new Set(subjects);
  const subject = others.length > 0
    ? `${first} and ${counted(others.length, "other source")}`
    : first;
  return printable(`${subject}: ${parts}${cause ? `: ${cause}` : ""}. ${advice}`);
}

function joined(lines: readonly Line[], more: Pick<Line, "cause" | "advice">): Line {
  return {
    subjects: lines.flatMap(({ subjects }) => subjects),
    stopped: lines.flatMap(({ stopped }) => stopped),
    gone: lines.flatMap(({ gone }) => gone),
    added: lines.flatMap(({ added }) => added),
    changed: lines.flatMap(({ changed }) => changed),
    ...more,
  };
}

/** One cause can stop the hooks of many sources, and gets one line. */
function stopLines(news: readonly News[]): Line[] {
  const stops = news.flatMap(({ meeting, stopped }) =>
    [...stopped].map(([hook, stop]) => ({ subject: subjectOf(meeting), hook, ...stop }))
  );
  return [...Map.groupBy(stops, ({ cause }) => cause)].map(([cause, members]) => {
    const stopped = members.map(({ hook }) => hook);
    const subjects = members.map(({ subject }) => subject);
    const advice = !members[0]?.isMarked
      ? "See: hookwarden doctor"
      : stopped.length > MOST_NAMED
      ? DIFF
      : `To switch on: hookwarden enable ${idList(stopped)}`;
    return { subjects, stopped, gone: [], added: [], changed: [], cause, advice };
  });
}

function idList(hooks: readonly WatchedHook[]): string {
  return [...new Set(hooks.map(({ traits }) => traits.id))].join(" ");
}

function changeLines(news: readonly News[]): Line[] {
  return [...Map.groupBy(news, ({ meeting }) => subjectOf(meeting))].flatMap(([subject, all]) => {
    const gone = all.flatMap(({ gone }) => gone);
    const added = all.flatMap(({ added }) => added);
    const changed = all.flatMap((one) =>
      [...one.changed.keys()].filter((it) => !one.stopped.has(it))
    );
    if (gone.length + added.length + changed.length === 0) return [];
    const lost = all.flatMap(({ restorable }) => restorable);
    // Beside a new hook, one that is gone may just have been replaced.
    const advice = lost.length === 0 || added.length > 0
      ? DIFF
      : lost.length > MOST_NAMED
      ? "See: hookwarden restore --list"
      : `To put back: hookwarden restore ${idList(lost)}`;
    const cause = all.length === 1 ? all[0]?.cause : undefined;
    return { subjects: [subject], stopped: [], gone, added, changed, cause, advice };
  });
}

function weightOf({ stopped, gone }: Line): number {
  const lost = [...stopped, ...gone];
  return Number(lost.length > 0) + Number(lost.some(isGuard)) +
    Number(lost.some((one) => one.whole));
}

/** Losses come first, and the last line stands for all that do not fit. */
export function noticeOf(news: readonly News[]): string[] {
  const isPlugin = ({ meeting }: News) => Number(meeting.now.scope === "plugin");
  const sorted = news.toSorted((a, b) => isPlugin(a) - isPlugin(b));
  const lines = [...stopLines(sorted), ...changeLines(sorted)]
    .sort((a, b) => weightOf(b) - weightOf(a));
  const rest = lines.length > MOST_LINES ? lines.splice(MOST_LINES - 1) : [];
  return lines.concat(rest.length > 0 ? joined(rest, { advice: DIFF }) : []).map(textOf);
}
