import { answer } from "../../change/operation.ts";
import { announce, announceFailure, type Step } from "../step.ts";
import { cleanupConcern, hasBothCopies } from "./gate.ts";
import { NOTICES } from "./notices.ts";
import type { CleanupReport } from "./report.ts";

/** The cleanup's part in a session start. */
export const cleanUpStep: Step<{ cleanup?: CleanupReport }> = async (machine) => {
  const { session } = machine;
  try {
    const concern = cleanupConcern(session);
    if (!concern) return answer(announce());
    if (concern === "unreadable") return answer(announce([NOTICES.unreadable]));
    if (concern === "not-an-object") return answer(announce([], [NOTICES.notAnObject]));
    return await (await import("./automatic.ts")).cleanUpAutomatically(machine, concern.strandedBy);
  } catch (error) {
    return answer(announceFailure(error, ...hasBothCopies(session) ? [NOTICES.failed] : []));
  }
};
