import { isSameFile, realOrGiven } from "../../../host/files.ts";
import { samePath } from "../../../host/paths.ts";
import { fromCwd, type Session } from "../../../client/session.ts";
import { type Inventory, takeInventory } from "../../../inventory/inventory.ts";
import type { Machine } from "../../../inventory/machine.ts";
import { isTurnedOn } from "../../../state/turned_on.ts";
import { answer, type Operation } from "../../../change/operation.ts";
import type { Check } from "../../check.ts";
import { examine, type Found, selectOrAll } from "../examine.ts";
import { type FindingReport, findingReports } from "../findings.ts";
import { hookFiles } from "./hook_files.ts";
import { pluginAround } from "./plugin_around.ts";
import { toModel, toUser } from "./wording.ts";

/** Options of the `after-edit` hook. */
export interface AfterEditRequest {
  /** The file that was edited. */
  file: string;
}

/** What the `after-edit` hook found and said. It holds no value from a settings file. */
export interface AfterEditReport {
  /** The version of this shape. */
  schema: 1;
  /** The file that was edited. */
  file: string;
  /** Doctor's errors, then its warnings, about that file and its hooks. */
  findings: FindingReport[];
  /** The text for the model, if there are findings. */
  toModel?: string;
  /** The line for the user, if there are findings. */
  toUser?: string;
}

/** A hook is not told of `--plugin-dir`, and a plugin that is being written is seldom installed. */
async function inventoryWith(session: Session, plugin: string | undefined): Promise<Inventory> {
  const inventory = await takeInventory(session);
  if (!plugin || inventory.plugins.some(({ root }) => isSameFile(session.host, root, plugin))) {
    return inventory;
  }
  return takeInventory({ ...session, flags: { ...session.flags, pluginDirs: [plugin] } });
}

async function findingsAbout(machine: Machine, file: string, all: readonly Check[]) {
  const { session, session: { host } } = machine;
  const real = realOrGiven(host, file);
  const isEdited = (path: string) => samePath(host.platform, path, real);
  const selection = selectOrAll(session, all);
  const checks = selection.checks.filter(({ group }) => group !== "installation");
  const inventory = await inventoryWith(session, pluginAround(host, file));
  const [, hooks] = [...await hookFiles(inventory, checks)].find(([path]) => isEdited(path)) ?? [];
  if (!hooks) return [];
  const isAboutIt = ({ hook, at }: Found) =>
    (hook && hooks.has(hook)) || (at && isEdited(realOrGiven(host, at.file)));
  const examined = await examine(machine, inventory, { ...selection, checks });
  const reports = findingReports({ ...examined, findings: examined.findings.filter(isAboutIt) });
  return ["error", "warning"].flatMap((kind) =>
    reports.filter(({ severity }) => severity === kind)
  );
}

export function reviewEditWith(
  all: readonly Check[],
): Operation<AfterEditRequest, AfterEditReport> {
  return async (machine, request) => {
    const file = fromCwd(machine.session, request.file);
    const isOn = isTurnedOn(machine.session, "afterEdit");
    const findings = isOn ? await findingsAbout(machine, file, all) : [];
    return answer({
      schema: 1,
      file,
      findings,
      ...findings.length > 0 && { toModel: toModel(findings), toUser: toUser(file, findings) },
    });
  };
}
