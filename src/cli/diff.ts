import { counted } from "../text/words.ts";
import { splitPluginId } from "../client/plugin_rules.ts";
import { type Difference, pluginHeading, type PluginVersions } from "../state/differences.ts";
import { diff, type DiffReport, type DiffRequest } from "../features/diff/diff.ts";
import { type CommonFlags, exitCode, present } from "./common.ts";
import { sourceLabel } from "./hook_lines.ts";
import type { Screen, Span } from "./screen.ts";
import { clock, day } from "./times.ts";

export type DiffFlags = CommonFlags & DiffRequest;

const MARKS = { added: ["green", "+"], removed: ["red", "-"], changed: ["yellow", "~"] } as const;

function drawHeading(screen: Screen, { source }: Difference, versions?: PluginVersions): void {
  screen.gap();
  if (!versions) {
    return screen.line(["bold", sourceLabel(source)], [
      "dim",
      `  ${screen.place({ file: source.file })}`,
    ]);
  }
  const { name, marketplace } = splitPluginId(versions.plugin);
  screen.line(["bold", pluginHeading(name, versions)], ["dim", `  from ${marketplace}`]);
}

function drawDifference(screen: Screen, mark: Span, difference: Difference): void {
  const { id, kind, name, title, action, changes = [], scriptChanges = [] } = difference;
  const subject = kind === "hook" ? name : `${kind} ${name}`;
  const indent = " ".repeat(13);
  screen.line(
    "  ",
    mark,
    " ",
    ["cyan", id],
    `  ${subject}  `,
    screen.rest(15 + subject.length, title ?? action),
  );
  // A name can hide what a new hook runs, which is what the reader came for.
  if (title && title !== action && !changes.length) {
    screen.line(indent, ["dim", screen.rest(13, action)]);
  }
  const own = changes.slice(0, changes.length - scriptChanges.length);
  if (scriptChanges.length > 0) {
    own.push(`${counted(scriptChanges.length, "file")} that it reaches changed`);
  }
  if (own.length > 0) screen.paragraph(indent, own.join(", "));
}

/** The hooks of one source reach much the same files, so each is named once. */
function drawScriptChanges(screen: Screen, differences: readonly Difference[]): void {
  for (const change of new Set(differences.flatMap(({ scriptChanges = [] }) => scriptChanges))) {
    screen.paragraph("  · ", change.replace("${CLAUDE_PLUGIN_ROOT}/", ""));
  }
}

function draw(screen: Screen, report: DiffReport): void {
  const { passed, added, removed, changed, notes, plugins, baseline, reported } = report;
  if (passed) {
    return screen.line(
      baseline
        ? "Nothing has changed since the snapshot."
        : "The session hook has reported no change.",
    );
  }
  const versions = new Map(plugins.map((one) => [one.plugin, one]));
  const marked = (["added", "removed", "changed"] as const)
    .flatMap((list) => report[list].map((difference) => ({ mark: MARKS[list], difference })));
  const bySource = Map.groupBy(
    marked,
    ({ difference: { source } }) =>
      versions.get(source.name ?? "") ?? `${sourceLabel(source)} ${source.file}`,
  );
  for (const [key, members] of bySource) {
    members.forEach(({ mark, difference }, index) => {
      if (index === 0) drawHeading(screen, difference, typeof key === "string" ? undefined : key);
      drawDifference(screen, mark, difference);
    });
    drawScriptChanges(screen, members.map(({ difference }) => difference));
  }
  screen.gap();
  for (const note of notes) screen.paragraph(["yellow", "Note: "], note);
  const date = reported && new Date(reported);
  const when = date ? `, as reported on ${day(date)} at ${clock(date)}` : " since the snapshot";
  screen.line(
    `${added.length} added, ${removed.length} removed, ${changed.length} changed${when}.`,
  );
  const lost = removed.filter(({ restorable }) => restorable).map(({ id }) => id);
  if (lost.length > 0) {
    screen.line(`To put back what is gone: hookwarden restore ${[...new Set(lost)].join(" ")}`);
  }
}

export async function run(flags: DiffFlags): Promise<number> {
  return exitCode((await present(diff, flags, draw)).passed);
}
