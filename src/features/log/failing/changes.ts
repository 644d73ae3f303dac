/** Whether what a transcript says of a hook is still true of it. */

import { parent } from "../../../host/paths.ts";
import { variableForHooks } from "../../../client/hook_shell.ts";
import { timeoutOf } from "../../../client/protocol/start.ts";
import { RUNTIME_VARIABLES } from "../../../client/variables.ts";
import { obstacleTo } from "../../../shell/targets.ts";
import { conductOfHook, filesRunBy } from "../../../inventory/conducts.ts";
import type { Inventory } from "../../../inventory/inventory.ts";
import type { Hook } from "../../../inventory/model.ts";
import { shellContextOf } from "../../../inventory/shell_context.ts";
import { programHere } from "../path_gap.ts";
import { modifiedOf } from "../record_files.ts";
import type { Failure } from "./attempts.ts";

/** When this version of its plugin was installed, or 0 for a hook that is in no installed plugin. */
export function installedAt({ session }: Inventory, { set }: Hook): number {
  return set.plugin?.isCached ? modifiedOf(session.host, set.document.file) : 0;
}

/** When its scripts or programs last changed. Nothing earlier is about the hook as it is. */
export function codeChangedAt(inventory: Inventory, hook: Hook): number {
  return modifiedOf(inventory.session.host, ...filesRunBy(inventory, hook));
}

/**
 * When the hook may have been added, edited or turned on. Its files are written for many other
 * reasons, such as each new permission, so these times excuse an earlier success but no failure.
 */
export function editTimes({ session, layers }: Inventory, { set }: Hook): number[] {
  return [set, ...set.plugin ? layers : []]
    .map(({ document }) => modifiedOf(session.host, document.file));
}

/** When something last changed that may have cured this failure, outside the hook's code. */
function surroundingsChangedAt(
  inventory: Inventory,
  hook: Hook,
  { run, problem }: Failure,
): number {
  const { session: { host }, layers } = inventory;
  const setters = ["PATH", ...RUNTIME_VARIABLES]
    .map((name) => variableForHooks(host, layers, name)?.layer.document.file);
  // An installer keeps a program's own date, but not that of its folder.
  const program = programHere(shellContextOf(inventory), problem);
  // Unless the record names a command, it may be of the hook that this one replaced.
  const declaration = run.command && !hook.handler.shell ? undefined : hook.set.document.file;
  return modifiedOf(host, ...setters, program && parent(program), declaration);
}

/** Whether its cause is gone. Neither `chmod` nor putting a file back changes that file's date. */
export function isCured(inventory: Inventory, hook: Hook, failure: Failure): boolean {
  const { run, problem: { code, lacking } } = failure;
  if (run.time < surroundingsChangedAt(inventory, hook, failure)) return true;
  if (code === "timeout") return timeoutOf(hook) * 1000 > (run.timeoutMs ?? Infinity);
  const conduct = conductOfHook(inventory, hook);
  const isAboutFile = code === "missing-file" || code === "not-executable";
  return isAboutFile && !!lacking &&
    !!conduct?.invocations.some(({ targets }) =>
      targets.some((one) => [one.path, one.word.value].includes(lacking) && !obstacleTo(one))
    );
}
