import { CLIENT_VERSION, EVENTS } from "../../../client/events.ts";
import type { PlacedDefect } from "../../../inventory/defects.ts";
import { nearest } from "../../../text/suggest.ts";
import { type About, defectCheck, type Fix } from "../../check.ts";
import { onObject, unsafe } from "../fixes.ts";

const ABOUT: About = {
  id: "unknown-event",
  group: "never-fires",
  severities: ["warning"],
  finds: "A misspelt event",
  mends: "unsafe. It renames the event",
};

/** Where the event is there already, the groups join it. A second key would hide the first. */
function renamed(
  { set, defect: { path, events = {} } }: PlacedDefect,
  to: string,
): Fix | undefined {
  const [map, from] = [path.slice(0, -1), String(path.at(-1))];
  const { file } = set.document;
  if (!(to in events)) return unsafe({ kind: "rename", file, path: map, from, to });
  const [kept, moved] = [events[to], events[from]];
  if (!Array.isArray(kept) || !Array.isArray(moved)) return undefined;
  return unsafe(onObject(set, map, events, { [from]: undefined, [to]: [...kept, ...moved] }));
}

export const unknownEvent = defectCheck(
  ABOUT,
  ({ defect }) => defect.code === "unknown-event",
  (placed) => {
    const detail = String(placed.defect.path.at(-1));
    const meant = nearest(detail, EVENTS.keys());
    return meant
      ? { remedy: `Rename it to ${meant}.`, detail, fix: renamed(placed, meant) }
      : { remedy: `Move the hooks to an event that Claude Code ${CLIENT_VERSION} has.`, detail };
  },
);
