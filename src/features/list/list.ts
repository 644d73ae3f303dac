import { causeOf } from "../../host/errors.ts";
import { type Inventory, takeInventory } from "../../inventory/inventory.ts";
import { type ListRequest, occurrenceOf } from "../../inventory/occurrence.ts";
import { type ListReport, listReport } from "../../inventory/report.ts";
import { driftedIn, followAll } from "../../state/following.ts";
import { answer, type Operation } from "../../change/operation.ts";
import type { Hook } from "../../inventory/model.ts";
import { inView, type ListView } from "./view.ts";

const DRIFT = "you disabled it, and a new version of its plugin has brought it back";

function withDrift(report: ListReport, inventory: Inventory): ListReport {
  try {
    const drifted = new Set(followAll(inventory).flatMap(driftedIn).map(({ id }) => id));
    for (const hook of report.hooks) {
      if (hook.status !== "off" && drifted.has(hook.id)) hook.drift = DRIFT;
    }
  } catch (error) {
    report.notes.push({ code: "damaged-state", message: `${causeOf(error)}.` });
  }
  return report;
}

/** Every hook from every source, with whether it runs and why. */
export const list: Operation<ListRequest & ListView, ListReport> = async (machine, request) => {
  const occurrence = await occurrenceOf(request);
  const reportOn = (inventory: Inventory, hooks: Hook[]) =>
    withDrift(listReport(inventory, hooks), inventory);
  if (request.allFolders) {
    const { listAllFolders } = await import("./all_folders.ts");
    return answer(await listAllFolders(machine, occurrence, request, reportOn));
  }
  const inventory = await takeInventory(machine.session, { occurrence });
  return answer(reportOn(inventory, await inView(inventory, request)));
};
