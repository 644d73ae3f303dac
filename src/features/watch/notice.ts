import { printable } from "../../text/escape.ts";
import { counted } from "../../text/words.ts";
import { splitPluginId } from "../../client/plugin_rules.ts";
import { type Differences, pluginHeading } from "../../state/differences.ts";

const MOST_LINES = 3;
const MOST_NAME_CHARS = 40;

/** The notice is safe to paste, so it names a plugin but no skill, agent or hook. */
const SUBJECTS: Readonly<Record<string, string>> = { skill: "skills", agent: "agents" };

function subjectOf({ plugins: [plugin], added, removed, changed }: Differences): string {
  const scope = (added[0] ?? removed[0] ?? changed[0])?.source.scope ?? "";
  if (!plugin) return SUBJECTS[scope] ?? `${scope} settings`;
  const name = splitPluginId(plugin.plugin).name.slice(0, MOST_NAME_CHARS);
  return printable(pluginHeading(name, plugin));
}

function countsOf(sources: readonly Differences[]): string {
  const counts = ([["added", "new"], ["changed", "changed"], ["removed", "gone"]] as const)
    .map(([list, word]) => ({
      word,
      count: sources.reduce((sum, one) => sum + one[list].length, 0),
    }))
    .filter(({ count }) => count > 0);
  return counts.map(({ word, count }, index) => {
    if (index > 0) return `${count} ${word}`;
    return word === "new" ? counted(count, "new hook") : `${counted(count, "hook")} ${word}`;
  }).join(", ");
}

/** A line for each source that has changed, with the last standing for all that do not fit. */
export function noticeOf(sources: readonly Differences[]): string[] {
  const subjects = [...Map.groupBy(sources, subjectOf)];
  const named = subjects.length > MOST_LINES ? subjects.slice(0, MOST_LINES - 1) : subjects;
  const rest = subjects.slice(named.length).flatMap(([, members]) => members);
  const lines = named.map(([subject, members]) => `${subject}: ${countsOf(members)}.`);
  if (rest.length > 0) lines.push(`${counted(rest.length, "other source")}: ${countsOf(rest)}.`);
  return lines.map((line, index) =>
    index < lines.length - 1 ? line : `${line} See: hookwarden diff --latest`
  );
}
