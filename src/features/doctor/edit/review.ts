import { fileKey } from "../../../host/files.ts";
import type { Machine } from "../../../inventory/machine.ts";
import { isTurnedOn } from "../../../state/turned_on.ts";
import { answer, type Operation } from "../../../change/operation.ts";
import type { Check } from "../../check.ts";
import { examine, type Found, selectOrAll } from "../examine.ts";
import { type FindingReport, findingReports } from "../findings.ts";
import { type EditedFile, editedFile } from "./gate.ts";
import { hookFiles } from "./hook_files.ts";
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

async function findingsAbout(machine: Machine, edited: EditedFile, all: readonly Check[]) {
  const { session } = machine;
  const files = await hookFiles(session, edited.plugin, all);
  const file = files.find(({ key }) => key === edited.key);
  if (!file) return [];
  const selection = selectOrAll(session, all);
  const checks = selection.checks.filter(({ group }) => group !== "installation");
  const examined = await examine(machine, file.inventory, { ...selection, checks });
  const isAboutIt = ({ hook, at }: Found) =>
    (hook && file.hooks.has(hook)) || (at && fileKey(session.host, at.file) === edited.key);
  const reports = findingReports({ ...examined, findings: examined.findings.filter(isAboutIt) });
  return ["error", "warning"].flatMap((kind) =>
    reports.filter(({ severity }) => severity === kind)
  );
}

export function reviewEditWith(
  all: readonly Check[],
): Operation<AfterEditRequest, AfterEditReport> {
  return async (machine, request) => {
    const edited = editedFile(machine.session, request.file);
    const isOn = isTurnedOn(machine.session, "afterEdit");
    const findings = isOn ? await findingsAbout(machine, edited, all) : [];
    return answer({
      schema: 1,
      file: edited.path,
      findings,
      ...findings.length > 0 &&
        { toModel: toModel(findings), toUser: toUser(edited.path, findings) },
    });
  };
}
