import { actionText } from "../../client/handlers.ts";
import { allFolders, Shared, withEqualSources } from "../../inventory/all_folders.ts";
import { takeInventory } from "../../inventory/inventory.ts";
import { Machine } from "../../inventory/machine.ts";
import type { DoctorReport } from "./diagnose.ts";
import { examine, type Examined, type Selection } from "./examine.ts";
import { type FindingReport, mendableAmong } from "./findings.ts";

/** Whether the same hooks could start other files in another folder. */
function dependsOnFolder({ hooks, analyse }: Examined): boolean {
  return hooks.some((hook) =>
    /CLAUDE_PROJECT_DIR|PWD/.test(actionText(hook.handler)) ||
    analyse(hook)?.starts.some(({ targets }) => targets.some(({ isRelative }) => isRelative))
  );
}

/** Examines each folder, and gives what several have in common once. */
export async function diagnoseAllFolders(
  machine: Machine,
  selection: Selection,
  reportOf: (examined: Examined) => DoctorReport,
): Promise<DoctorReport> {
  const { folders, unreadRecords } = allFolders(machine);
  const findings = new Shared<FindingReport>();
  const [hooks, unexamined, silenced] = [new Set<string>(), new Set<string>(), new Set<string>()];
  let passed = true;

  const examineIn = async (folder: string, isOfInstallation: boolean) => {
    const session = machine.sessionIn(folder);
    const checks = selection.checks
      .filter(({ group }) => (group === "installation") === isOfInstallation);
    return examine(new Machine(session), await takeInventory(session), { ...selection, checks });
  };
  const record = (examined: Examined, holders: readonly string[]) => {
    const report = reportOf(examined);
    passed &&= report.passed;
    findings.add(holders, report.findings, (finding) => finding);
    for (const id of report.unexamined) unexamined.add(id);
    for (const { id, place } of examined.inventory.hooks) {
      hooks.add(`${id} ${place.file}:${place.line}`);
    }
    for (const { check, hook, at } of examined.silenced) {
      silenced.add(`${check} ${hook?.id} ${at?.file}`);
    }
    return report;
  };

  // The installation is checked once, since one of its checks asks every other folder itself.
  const here = record(await examineIn(machine.session.cwd, true), folders);
  for (const group of withEqualSources(machine, folders)) {
    const [first, ...rest] = group;
    const examined = await examineIn(first, false);
    if (rest.length > 0 && dependsOnFolder(examined)) {
      record(examined, [first]);
      for (const folder of rest) record(await examineIn(folder, false), [folder]);
    } else record(examined, group);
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
    unexamined: [...unexamined],
    silenced: silenced.size,
    findings: reports,
    mendable: mendableAmong(reports),
    folders,
    unreadRecords,
  };
}
