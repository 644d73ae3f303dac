import { attempt, Failure } from "../../host/errors.ts";
import { type JsonFile, readJsonFile } from "../../client/json_file.ts";
import { type Session, userFile } from "../../client/session.ts";
import { followRedirect } from "../../inventory/settings.ts";
import { updateMemory } from "../../state/locked.ts";
import { type Edit, withEditor } from "../../change/editor.ts";
import { hookKey, removeHandlers } from "../../change/hook_edits.ts";
import { type CleanupPlan, planCleanup, type PlanOptions } from "./plan.ts";

export interface Cleanup extends CleanupPlan {
  /** Present when hooks were removed and a re-read confirmed it, or in a dry run would be. */
  edit?: Edit;
}

export interface CleanupOptions extends PlanOptions {
  dryRun?: boolean;
}

function removals({ verdicts }: CleanupPlan) {
  return verdicts.filter(({ action }) => action === "remove").map(({ hook }) => hook);
}

/** Plans the cleanup and carries it out. Throws when the global file could not be changed. */
export async function runCleanup(
  session: Session,
  options: CleanupOptions = {},
  global: JsonFile = readJsonFile(session.host, userFile(session)),
): Promise<Cleanup> {
  // Most runs remove nothing, and those take no lock and create no state.
  let plan = await planCleanup(session, options, global);
  if (removals(plan).length === 0) return plan;
  return await withEditor(session, "cleanup", options.dryRun ?? false, async (editor) => {
    let planned = "text" in global ? global.text : undefined;
    const edit = await editor.edit(plan.file, async (current) => {
      if (current.json.text !== planned) plan = await planCleanup(session, options, current.json);
      planned = current.json.text;
      return { operations: removeHandlers(current, removals(plan).map(({ entry }) => entry.path)) };
    });
    const { change } = editor;
    if (change) {
      const hooks = new Set(removals(plan).map(hookKey));
      const removal = { change, time: session.host.now(), folder: session.cwd, hooks: [...hooks] };
      // The removal is done and journalled. What is remembered here only serves later notices.
      attempt(() =>
        updateMemory(session, (memory) => ({
          removals: [...memory.removals, removal],
          restored: memory.restored.filter((key) => !hooks.has(key)),
        }))
      );
    }
    return { ...plan, edit };
  });
}

/** As {@linkcode runCleanup}, for a caller who asked for it and must hear of an unusable file. */
export async function runCleanupByHand(
  session: Session,
  options: CleanupOptions,
): Promise<Cleanup> {
  const cleanup = await runCleanup(followRedirect(session), options);
  if (cleanup.fault) throw new Failure(`Left ${cleanup.file} unchanged: ${cleanup.fault}`);
  return cleanup;
}
