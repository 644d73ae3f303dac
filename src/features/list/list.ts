import { causeOf } from "../../host/errors.ts";
import { type Inventory, takeInventory } from "../../inventory/inventory.ts";
import { type ListRequest, occurrenceOf } from "../../inventory/occurrence.ts";
import { type ListReport, listReport } from "../../inventory/report.ts";
import { readStore } from "../../state/store.ts";
import { hasDrifted, SWITCHES } from "../../state/switches.ts";
import { answer, type Operation } from "../../change/operation.ts";

const DRIFT = "you disabled it, and a new version of its plugin has brought it back";

function withDrift(report: ListReport, { session, plugins, hooks }: Inventory): ListReport {
  if (plugins.length === 0) return report;
  try {
    const switches = readStore(session, SWITCHES);
    report.hooks.forEach((shown, index) => {
      const hook = hooks[index];
      if (hook && hasDrifted(hook, switches)) shown.drift = DRIFT;
    });
  } catch (error) {
    report.notes.push({ code: "damaged-state", message: `${causeOf(error)}.` });
  }
  return report;
}

/** Every hook from every source, with whether it runs and why. */
export const list: Operation<ListRequest, ListReport> = async ({ session }, request) => {
  const inventory = await takeInventory(session, { occurrence: await occurrenceOf(request) });
  return answer(withDrift(listReport(inventory, inventory.hooks), inventory));
};
