import { CLIENT_VERSION, EVENTS } from "../../../client/events.ts";
import { nearest } from "../../../text/suggest.ts";
import { defectCheck } from "../../check.ts";

export const unknownEvent = defectCheck(
  "unknown-event",
  ({ defect }) => defect.code === "unknown-event",
  ({ defect }) => {
    const meant = nearest(String(defect.path.at(-1)), EVENTS.keys());
    return meant
      ? { remedy: `Rename it to ${meant}.`, fix: `"${meant}": [` }
      : { remedy: `Move the hooks to an event that Claude Code ${CLIENT_VERSION} has.` };
  },
);
