import { readStore } from "../../state/store.ts";
import { SWITCHES } from "../../state/switches.ts";
import { answer } from "../../change/operation.ts";
import { announce, type Step } from "../step.ts";

function keepingOff(isHeard: boolean): Step {
  return async (machine, { dryRun = false }) => {
    if (readStore(machine.session, SWITCHES).size === 0) return answer(announce());
    const { keepOff } = await import("./drift.ts");
    return answer(await keepOff(machine, { dryRun, isHeard }));
  };
}

/** Keeps switched-off plugin hooks off. */
export const keepOffStep: Step = keepingOff(true);

/** The same where nobody listens. What the user must hear is left for the next start. */
export const keepOffSilently: Step = keepingOff(false);
