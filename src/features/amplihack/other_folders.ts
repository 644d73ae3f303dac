import { GIT_BASH_VARIABLE, variableForHooks } from "../../client/hook_shell.ts";
import type { Session } from "../../client/session.ts";
import type { Machine } from "../../inventory/machine.ts";
import type { Hook, Settings } from "../../inventory/model.ts";
import { otherFolders } from "../../inventory/opened_folders.ts";
import { readSettings } from "../../inventory/settings.ts";
import { shellContextOf } from "../../inventory/shell_context.ts";
import { isAmplihackHook } from "./amplihack.ts";
import { type HookRuling, judgeFor, type Judgement, keep, projectWithHooks } from "./rulings.ts";

/** A hook inherits the places that this project's `env` sets, which say nothing about another folder. */
function sessionIn(machine: Machine, { layers }: Settings, folder: string): Session {
  const { host } = machine.session;
  const owned = ["PATH", GIT_BASH_VARIABLE].filter((name) =>
    variableForHooks(host, layers, name)?.layer.isFromProject
  );
  const env = (name: string) => owned.includes(name) ? undefined : host.env(name);
  return { ...machine.sessionIn(folder), host: { ...host, env } };
}

/**
 * Returns a function that says which of `globals` a folder has no copy of. One installer wrote the
 * hooks of most folders, so the answer is worked out once for all that are bound to share it.
 */
function lackFinder(globals: readonly Hook[]): (settings: Settings) => Promise<Hook[]> {
  const answers = new Map<string, Hook[]>();
  const globalText = JSON.stringify(globals.map(({ handler }) => handler));
  return async (settings) => {
    const project = projectWithHooks(settings);
    if ("action" in project) return [...globals];
    const { variables, searchPath } = shellContextOf(settings);
    const text = JSON.stringify(project.declared.hooks);
    const dependsOnFolder = [text, globalText].some((one) => one.includes("CLAUDE_PROJECT_DIR"));
    const key = JSON.stringify([variables.get("HOME"), searchPath]) + text;
    let lacking = dependsOnFolder ? undefined : answers.get(key);
    if (!lacking) {
      const judge = judgeFor(settings, project);
      lacking = [];
      for (const hook of globals) if ((await judge(hook)).action === "keep") lacking.push(hook);
      if (!dependsOnFolder) answers.set(key, lacking);
    }
    return lacking;
  };
}

/** Fills in how the other folders stand to the hooks that this one makes `redundant`. */
export async function askOtherFolders(
  machine: Machine,
  here: Settings,
  judgement: Judgement,
  redundant: readonly Hook[],
  stopsEarly = false,
) {
  const needed = new Set<Hook>();
  const lackedBy = lackFinder(redundant);
  for (const other of otherFolders(here.session)) {
    if ("unread" in other) {
      judgement.unreadRecords.push(other.unread);
      continue;
    }
    const { folder } = other;
    const settings = readSettings(sessionIn(machine, here, folder));
    const hooks = await lackedBy(settings);
    if (hooks.length === 0) {
      judgement.covered.push(folder);
      continue;
    }
    const hasOwnHooks = settings.layers.some(({ isFromProject, entries }) =>
      isFromProject && entries.some(isAmplihackHook)
    );
    judgement.dependants.push({ folder, hooks, hasOwnHooks });
    for (const hook of hooks) needed.add(hook);
    if (stopsEarly && needed.size === redundant.length) return;
  }
}

/** Turns to "keep" each removal that would, or might, leave another folder without that hook. */
export function spareOtherFolders(
  { rulings, dependants, unreadRecords: [unread] }: Judgement,
): HookRuling[] {
  const firstInNeed = new Map<Hook, string>();
  for (const { folder, hooks } of dependants.toReversed()) {
    for (const hook of hooks) firstInNeed.set(hook, folder);
  }
  return rulings.map((ruling) => {
    const { action, hook, runsTwice } = ruling;
    const folder = firstInNeed.get(hook);
    if (action === "keep" || !(folder ?? unread)) return ruling;
    const kept = folder
      ? keep("other-folder", `sessions in ${folder} have no copy of their own`)
      : keep("folders-unknown", `other folders may need them, and ${unread}`);
    return { ...kept, hook, runsTwice };
  });
}
