import { whenLoaded } from "../../host/lazy.ts";
import { actionText } from "../../client/handlers.ts";
import { allFolders, Shared, withEqualSources } from "../../inventory/all_folders.ts";
import { conductOfHook } from "../../inventory/conducts.ts";
import { type Inventory, takeInventory } from "../../inventory/inventory.ts";
import { Machine } from "../../inventory/machine.ts";
import type { Plugin } from "../../inventory/plugins/plugin.ts";
import { readSettings } from "../../inventory/settings.ts";
import { passes } from "../../inventory/source_filter.ts";
import type { Check } from "../check.ts";
import type { DoctorReport } from "./diagnose.ts";
import {
  examine,
  type Examined,
  type Found,
  isExamined,
  isTurnedOff,
  type Selection,
} from "./examine.ts";
import { type FindingReport, mendableAmong } from "./findings.ts";
import type { GapReport } from "./unexamined.ts";

/** Whether the same hooks could start other files in another folder. */
function dependsOnFolder(inventory: Inventory, { filter }: Selection): boolean {
  return inventory.hooks.filter((hook) => isExamined(hook) && passes(filter, hook.set)).some((
    hook,
  ) =>
    /CLAUDE_PROJECT_DIR|PWD/.test(actionText(hook.handler)) ||
    conductOfHook(inventory, hook)?.usesFolder
  );
}

/** A plugin may be installed for one project alone. */
export async function pluginsAnywhere(machine: Machine): Promise<Plugin[]> {
  const plugins: Plugin[] = [];
  for (const [folder] of withEqualSources(machine, allFolders(machine).folders)) {
    plugins.push(...(await takeInventory(machine.sessionIn(folder))).plugins);
  }
  return plugins;
}

/** Examines each folder, and gives what several have in common once. */
export async function diagnoseAllFolders(
  machine: Machine,
  selection: Selection,
  reportOf: (examined: Examined) => DoctorReport,
): Promise<DoctorReport> {
  const { folders, unreadRecords } = allFolders(machine);
  const findings = new Shared<FindingReport>();
  const [hooks, checked, silenced] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const gaps = new Map<string, GapReport>();
  let passed = true;

  const examineWith = (checks: readonly Check[], inventory: Inventory, known?: readonly Found[]) =>
    examine(new Machine(inventory.session), inventory, { ...selection, checks }, undefined, known);
  const record = (examined: Examined, holders: readonly string[]) => {
    const report = reportOf(examined);
    passed &&= report.passed;
    findings.add(holders, report.findings, (finding) => finding);
    for (const gap of report.gaps) gaps.set(gap.hook, gap);
    for (
      const hook of examined.inventory.hooks.filter(({ set }) => passes(selection.filter, set))
    ) {
      const key = `${hook.id} ${hook.place.file}:${hook.place.line}`;
      hooks.add(key);
      if (!isTurnedOff(hook)) checked.add(key);
    }
    for (const { check, hook, at } of examined.silenced) {
      silenced.add(`${check} ${hook?.id} ${at?.file}`);
    }
    return report;
  };

  // The installation is checked once, since one of its checks asks every other folder itself.
  const { installation = [], others = [] } = Object.groupBy(
    selection.checks,
    ({ group }) => group === "installation" ? group : "others",
  );
  const here = record(
    await examineWith(installation, await takeInventory(machine.session)),
    folders,
  );
  for (const group of withEqualSources(machine, folders)) {
    const inventory = await takeInventory(machine.sessionIn(group[0]));
    const isAlike = group.length > 1 &&
      !await whenLoaded(() => dependsOnFolder(inventory, selection));
    const { shared = [], own = [] } = Object.groupBy(
      others,
      ({ readsFolder }) => isAlike && !readsFolder ? "shared" : "own",
    );
    const common = isAlike ? await examineWith(shared, inventory) : undefined;
    if (common) record(common, group);
    for (const folder of group) {
      const there = { ...inventory, ...readSettings(machine.sessionIn(folder)) };
      record(await examineWith(own, there, common?.findings), [folder]);
    }
  }
  const reports = Array.from(
    findings.items(folders.length),
    ([one, folders]) => ({ ...one, folders }),
  )
    .sort((a, b) => here.checks.indexOf(a.check) - here.checks.indexOf(b.check));
  return {
    ...here,
    passed,
    hooks: hooks.size,
    unchecked: hooks.size - checked.size,
    unexamined: [...gaps.keys()],
    gaps: [...gaps.values()],
    silenced: silenced.size,
    findings: reports,
    mendable: mendableAmong(reports),
    folders,
    unreadRecords,
  };
}
