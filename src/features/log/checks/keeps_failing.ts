import { isLive } from "../../../inventory/model.ts";
import type { Check } from "../../check.ts";
import { latestExcerpts, mayShowFailure } from "../failing/excerpts.ts";

export const keepsFailing: Check = {
  id: "keeps-failing",
  group: "fails",
  severities: ["warning"],
  finds: "A hook that has failed at least three times, and never succeeded, in this folder's " +
    "latest sessions since it or its scripts last changed",
  spares: "a deliberate block, a failure that another finding explains, and events whose " +
    "silent successes a transcript does not show",
  readsFolder: true,
  async run(examination, earlier) {
    if (!examination.hooks.some(isLive)) return [];
    const excerpts = latestExcerpts(examination.inventory.session);
    // Where no hook has failed, nothing is parsed and the code that would do it is never loaded.
    if (!excerpts.some(mayShowFailure)) return [];
    const { failingHooks } = await import("../failing/findings.ts");
    return failingHooks(examination, earlier, excerpts);
  },
};
