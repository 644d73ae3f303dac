import { answer } from "../../change/operation.ts";
import { announce, type Step } from "../step.ts";
import { changedPlugins } from "./held.ts";

function keepingOff(isHeard: boolean): Step {
  return async (machine, { dryRun = false }) => {
    const changed = changedPlugins(machine.session);
    if (changed.length === 0) return answer(announce());
    const { keepOff } = await import("./drift.ts");
    return answer(await keepOff(machine, changed, { dryRun, isHeard }));
  };
}

/** Keeps switched-off plugin hooks off. It reads no plugin that has not changed. */
export const keepOffStep: Step = keepingOff(true);

/** The same where nobody listens. What the user must hear is left for the next start. */
export const keepOffSilently: Step = keepingOff(false);
