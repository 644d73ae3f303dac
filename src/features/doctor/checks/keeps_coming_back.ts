import { userFile } from "../../../client/session.ts";
import { counted } from "../../../text/words.ts";
import { hookKey } from "../../../change/hook_edits.ts";
import { amplihackFiles } from "../../amplihack/amplihack.ts";
import type { Check } from "../check.ts";

const RECENT_MS = 14 * 24 * 60 * 60 * 1000;

export const keepsComingBack: Check = {
  id: "keeps-coming-back",
  run({ inventory, memory }) {
    const { session } = inventory;
    const recent = memory.removals.filter(({ time }) => session.host.now() - time < RECENT_MS);
    if (recent.length === 0) return [];
    const present = amplihackFiles(inventory, "user").flatMap(({ entries }) => entries);
    // A hook has come back if it is there now, or had to be removed again.
    const seenLater = new Set(present.map(hookKey));
    let returns = 0;
    for (const { hooks } of recent.toReversed()) {
      if (hooks.some((key) => seenLater.has(key))) returns++;
      for (const key of hooks) seenLater.add(key);
    }
    return returns === 0 ? [] : [{
      severity: "warning",
      message: `The global amplihack hooks came back after ${counted(returns, "cleanup")}. ` +
        "amplihack's launcher restores them at every interactive start that finds none.",
      remedy:
        "Start sessions with `claude` itself, or set AMPLIHACK_NONINTERACTIVE=1 for the launcher.",
      at: { file: userFile(session), line: 1 },
    }];
  },
};
