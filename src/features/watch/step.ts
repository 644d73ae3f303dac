import { configFile } from "../../state/places.ts";
import { answer } from "../../change/operation.ts";
import { announce, type Step } from "../step.ts";
import { watchConcern } from "./gate.ts";
import type { IsExempt } from "./sources.ts";

/** Says what has changed since the last session. */
export function watchStep(loadExemption: () => Promise<IsExempt>): Step {
  return async (machine) => {
    const { session } = machine;
    const concern = watchConcern(session);
    if (!concern) return answer(announce());
    // What cannot be read may turn the watch off, or may not, so it neither records nor forgets.
    if (concern === "unreadable-config") {
      return answer(
        announce([], [`hookwarden: Cannot read ${configFile(session)}, so hooks are not watched`]),
      );
    }
    if (concern === "turned-off") return (await import("./record.ts")).forgetAll(session);
    return await (await import("./look.ts")).look(machine, await loadExemption(), concern.last);
  };
}
