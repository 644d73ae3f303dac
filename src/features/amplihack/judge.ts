import { isMissing, isSameFile, realOrGiven } from "../../host/files.ts";
import { isAbsolute } from "../../host/paths.ts";
import { type Place, placeIn } from "../../text/document.ts";
import { settingsVariable } from "../../client/restrictions.ts";
import { projectFile, type Session, userFile } from "../../client/session.ts";
import type { Machine } from "../../inventory/machine.ts";
import type { Hook, Settings } from "../../inventory/model.ts";
import { resolveHooks } from "../../inventory/resolve.ts";
import { restrictionReason } from "../../inventory/sets.ts";
import { readSettings } from "../../inventory/settings.ts";
import type { OpenedFolder } from "../../state/cleanups.ts";
import { actionDigest } from "../../change/entries.ts";
import { amplihackFiles, isAmplihackHook } from "./amplihack.ts";
import { CopyFinder } from "./copies.ts";
import { openedFolders } from "./opened_folders.ts";

/** Why a global amplihack hook stays. */
export type KeepReason =
  | "same-file"
  | "project-has-none"
  | "project-not-loaded"
  | "no-copy"
  | "restored"
  | "other-folder"
  | "folders-unknown";

export interface Keep {
  action: "keep";
  reason: KeepReason;
  /** In our own words, with nothing quoted from a settings file. */
  message: string;
  at?: Place;
}

export type Decision = (Keep | { action: "remove"; copy: Hook }) & { runsTwice?: boolean };

export type Verdict = Decision & { hook: Hook };

/** Another folder that has no copy of some global hooks. */
export interface Dependant {
  opened: OpenedFolder;
  hooks: Hook[];
  hasOwnHooks: boolean;
}

export interface Judgement {
  /** The global file. */
  file: string;
  /** One for each amplihack hook in it. */
  verdicts: Verdict[];
  dependants: Dependant[];
  /** The other folders that have copies of their own. */
  covered: string[];
  unreadRecords: string[];
}

export interface JudgeOptions {
  ignoreOtherFolders?: boolean;
  /** The hooks that `undo` brought back, which stay. */
  restored?: ReadonlyMap<string, true>;
  /** Looks at no more folders once every hook is known to stay. */
  stopsEarly?: boolean;
}

function keep(reason: KeepReason, message: string, at?: Place): Keep {
  return { action: "keep", reason, message, at };
}

/** Returns a function that decides about a global hook as far as one folder is concerned. */
function judgeFor(settings: Settings): (global: Hook) => Decision | Promise<Decision> {
  const { session, files, restrictions, refusal } = settings;
  const path = projectFile(session.cwd);
  if (isSameFile(session.host, path, userFile(session))) {
    return () => keep("same-file", "the project's settings file is the global one");
  }
  const project = files.find(({ scope, document }) =>
    scope === "project" && document.file === path
  );
  const isUnread = project?.defects.some(({ code }) => code === "unreadable");
  if (!project || (!isUnread && !project.entries.some(isAmplihackHook))) {
    return () => keep("project-has-none", "the project has no amplihack hooks of its own");
  }
  const stopped = refusal ?? project.off ?? (restrictions[0] && restrictionReason(restrictions[0]));
  if (stopped) {
    const message = `the project's hooks would not run (${stopped.message})`;
    return () => keep("project-not-loaded", message, stopped.at);
  }
  if (project.unjudged) {
    const message = "the project's file holds a setting that hookwarden cannot validate, " +
      "so the client might drop it";
    const at = placeIn(project.document, project.unjudged);
    return () => keep("project-not-loaded", message, at);
  }
  const hooks = resolveHooks(settings, [project]).filter(isAmplihackHook);
  const finder = new CopyFinder(settings, hooks);
  return async (global) => {
    const search = await finder.find(global);
    return "copy" in search
      ? { action: "remove", ...search }
      : { ...keep("no-copy", search.lack), runsTwice: search.runsTwice };
  };
}

/** A hook inherits the `PATH` that this project sets, which says nothing about another folder. */
function sessionIn(machine: Machine, { layers }: Settings, folder: string): Session {
  const { host } = machine.session;
  const ownsPath = settingsVariable(layers, "PATH")?.layer.isFromProject;
  const env = (name: string) => ownsPath && name === "PATH" ? undefined : host.env(name);
  return { ...machine.sessionIn(folder), host: { ...host, env } };
}

/** Fills in how the other folders stand to the hooks that this one makes `redundant`. */
async function askOtherFolders(
  machine: Machine,
  here: Settings,
  judgement: Judgement,
  redundant: readonly Hook[],
  stopsEarly = false,
) {
  const { host, cwd } = here.session;
  const seen = new Set([cwd]);
  const needed = new Set<Hook>();
  for (const opened of openedFolders(here.session)) {
    if ("unread" in opened) {
      judgement.unreadRecords.push(opened.unread);
      continue;
    }
    if (!isAbsolute(host.platform, opened.folder) || isMissing(host, `${opened.folder}/.`)) {
      continue;
    }
    const folder = realOrGiven(host, opened.folder);
    if (seen.has(folder)) continue;
    seen.add(folder);
    const settings = readSettings(sessionIn(machine, here, folder));
    const judge = judgeFor(settings);
    const hooks: Hook[] = [];
    for (const hook of redundant) if ((await judge(hook)).action === "keep") hooks.push(hook);
    if (hooks.length === 0) {
      judgement.covered.push(folder);
      continue;
    }
    const hasOwnHooks = settings.layers.some(({ isFromProject, entries }) =>
      isFromProject && entries.some(isAmplihackHook)
    );
    judgement.dependants.push({ opened, hooks, hasOwnHooks });
    for (const hook of hooks) needed.add(hook);
    if (stopsEarly && needed.size === redundant.length) return;
  }
}

/** Turns to "keep" each removal that would, or might, leave another folder without that hook. */
function spareOtherFolders(
  { verdicts, dependants, unreadRecords: [unread] }: Judgement,
): Verdict[] {
  const firstInNeed = new Map<Hook, string>();
  for (const { opened, hooks } of dependants.toReversed()) {
    for (const hook of hooks) firstInNeed.set(hook, opened.folder);
  }
  return verdicts.map((verdict) => {
    const { action, hook, runsTwice } = verdict;
    const folder = firstInNeed.get(hook);
    if (action === "keep" || !(folder ?? unread)) return verdict;
    const kept = folder
      ? keep("other-folder", `sessions in ${folder} have no copy of their own`)
      : keep("folders-unknown", `other folders may need them, and ${unread}`);
    return { ...kept, hook, runsTwice };
  });
}

/** Decides, for each amplihack hook in the global file, whether it can go. Nothing is written. */
export async function judgeGlobalHooks(
  machine: Machine,
  settings: Settings,
  { ignoreOtherFolders, restored, stopsEarly }: JudgeOptions,
): Promise<Judgement> {
  const file = userFile(settings.session);
  const judgement: Judgement = {
    file,
    verdicts: [],
    dependants: [],
    covered: [],
    unreadRecords: [],
  };
  const hooks = resolveHooks(settings, amplihackFiles(settings, "user"));
  if (hooks.length === 0) return judgement;
  const judge = judgeFor(settings);
  for (const hook of hooks) {
    const decision = await judge(hook);
    const isRestored = restored?.size && restored.has(actionDigest(hook));
    const kept = isRestored && keep("restored", "you brought it back with undo");
    judgement.verdicts.push({ ...kept || decision, hook, runsTwice: decision.runsTwice });
  }
  const redundant = judgement.verdicts.filter(({ action }) => action === "remove");
  if (redundant.length === 0) return judgement;
  await askOtherFolders(
    machine,
    settings,
    judgement,
    redundant.map(({ hook }) => hook),
    stopsEarly,
  );
  return ignoreOtherFolders ? judgement : { ...judgement, verdicts: spareOtherFolders(judgement) };
}
