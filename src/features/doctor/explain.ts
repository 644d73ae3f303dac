import { attempt } from "../../host/errors.ts";
import { asObject } from "../../text/json.ts";
import { maskText, maskValue } from "../../text/mask.ts";
import { takeInventory } from "../../inventory/inventory.ts";
import { hooksWithId } from "../../inventory/lookup.ts";
import { type ListRequest, occurrenceOf } from "../../inventory/occurrence.ts";
import { type ListReport, listReport } from "../../inventory/report.ts";
import { answer, type Operation } from "../../change/operation.ts";
import type { Check, Finding } from "../check.ts";
import { fieldText } from "./corrections.ts";
import { chooseChecks, examine, type FindingReport, findingReport } from "./diagnose.ts";

/** Options of `list ID`. */
export interface ExplainRequest extends ListRequest {
  /** A hook's id, or the start of one. */
  id: string;
}

/** One hook in full, with its identical twins, and what doctor has to say about it. */
export interface ExplainReport extends ListReport {
  /** Each may have `fix`, the corrected text, masked. */
  findings: (FindingReport & { fix?: string })[];
}

/** Hides secrets in corrected text. Its quotes are escaped as JSON, so each string is masked alone. */
function maskedFix(fix: string): string {
  const whole = attempt<unknown>(() => JSON.parse(fix));
  if (whole) return JSON.stringify(maskValue(whole));
  const fields = attempt<unknown>(() => JSON.parse(`{${fix}}`));
  if (!fields) return maskText(fix);
  return Object.entries(asObject(maskValue(fields))).map(([name, value]) => fieldText(name, value))
    .join(", ");
}

export function explainWith(all: readonly Check[]): Operation<ExplainRequest, ExplainReport> {
  return async (machine, request) => {
    const { session } = machine;
    const inventory = await takeInventory(session, { occurrence: await occurrenceOf(request) });
    const hooks = await hooksWithId(inventory.hooks, request.id);
    const checks = attempt(() => chooseChecks(session, all)) ?? all;
    const isAboutIt = ({ hook, at }: Finding) =>
      hook?.id === hooks[0].id ||
      hooks.some(({ reason }) =>
        at && reason?.at?.file === at.file && reason.at.line === at.line &&
        reason.code !== "identical-copy"
      );
    const findings = (await examine(machine, inventory, checks)).filter(isAboutIt)
      .map((found) => ({ ...findingReport(found), fix: found.fix && maskedFix(found.fix) }));
    return answer({ ...listReport(inventory, hooks), findings });
  };
}
