import { takeInventory } from "../../inventory/inventory.ts";
import { hooksNamed } from "../../inventory/lookup.ts";
import { type ListRequest, occurrenceOf } from "../../inventory/occurrence.ts";
import { type ListReport, listReport } from "../../inventory/report.ts";
import { answer, type Operation } from "../../change/operation.ts";
import type { Check, Finding } from "../check.ts";
import { examine, selectOrAll } from "./examine.ts";
import { type FindingReport, findingReport } from "./findings.ts";

/** Options of `list ID`. */
export interface ExplainRequest extends ListRequest {
  /** A hook's id or the start of one, or its name or a part of that. */
  id: string;
}

/** One hook in full, with its identical twins, and what doctor has to say about it. */
export interface ExplainReport extends ListReport {
  /** As `doctor --verbose` gives them. */
  findings: FindingReport[];
}

export function explainWith(all: readonly Check[]): Operation<ExplainRequest, ExplainReport> {
  return async (machine, request) => {
    const { session } = machine;
    const inventory = await takeInventory(session, { occurrence: await occurrenceOf(request) });
    const hooks = await hooksNamed(inventory.hooks, request.id);
    const selection = selectOrAll(session, all);
    const isAboutIt = ({ hook, at }: Finding) =>
      hook?.id === hooks[0].id ||
      hooks.some(({ reason }) =>
        at && reason?.at?.file === at.file && reason.at.line === at.line &&
        reason.code !== "identical-copy"
      );
    const { findings: found } = await examine(machine, inventory, selection);
    const findings = found.filter(isAboutIt).map((one) => findingReport(one, true));
    return answer({ ...listReport(inventory, hooks), findings });
  };
}
