import { Failure } from "../../host/errors.ts";
import { isMissing, isSameFile, realOrGiven } from "../../host/files.ts";
import { isAbsolute } from "../../host/paths.ts";
import { type Place, placeIn } from "../../text/document.ts";
import { isObject } from "../../text/json.ts";
import type { JsonFile } from "../../client/json_file.ts";
import { settingsVariable } from "../../client/restrictions.ts";
import { projectFile, type Session, userFile } from "../../client/session.ts";
import type { Hook, Settings } from "../../inventory/model.ts";
import { resolveHooks } from "../../inventory/resolve.ts";
import { placeOf, restrictionReason } from "../../inventory/sets.ts";
import { readSettings, settingsFile } from "../../inventory/settings.ts";
import type { OpenedFolder } from "../../state/memory.ts";
import { hookKey } from "../../change/hook_edits.ts";
import { amplihackFiles, isAmplihackHook } from "./amplihack.ts";
import { copyFinder } from "./copies.ts";
import { openedFolders } from "./opened_folders.ts";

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

export type Decision = Keep | { action: "remove"; copy: Hook };

export type Verdict = Decision & { hook: Hook };

export interface CleanupPlan {
  /** The global file. */
  file: string;
  /** Why the global file could not be judged, if so. */
  fault?: string;
  /** One for each amplihack hook in the global file. */
  verdicts: Verdict[];
  /** The first other folder that was found to rely on a global hook. */
  dependant?: OpenedFolder;
}

export interface PlanOptions {
  ignoreOtherFolders?: boolean;
  /** The hooks that `undo` brought back, which stay. */
  restored?: readonly string[];
  /** Is asked first, which can save reading the client's list of folders. */
  likelyDependant?: OpenedFolder;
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
  const findCopy = copyFinder(settings, hooks);
  return async (global) => {
    const search = await findCopy(global);
    return "copy" in search ? { action: "remove", ...search } : keep("no-copy", search.lack);
  };
}

/** A hook inherits the `PATH` that this project sets, which says nothing about another folder. */
function sessionIn({ session, layers }: Settings, folder: string): Session {
  const { host } = session;
  const ownsPath = settingsVariable(layers, "PATH")?.layer.isFromProject;
  const env = (name: string) => ownsPath && name === "PATH" ? undefined : host.env(name);
  return { ...session, cwd: realOrGiven(host, folder), host: { ...host, env } };
}

/** Turns to "keep" each removal that would leave another folder without that hook. */
async function spareOtherFolders(
  plan: CleanupPlan,
  here: Settings,
  first: OpenedFolder | undefined,
) {
  const { host, cwd } = here.session;
  const removals = () =>
    [...plan.verdicts.entries()].filter(([, { action }]) => action === "remove");
  const seen = new Set([cwd]);
  try {
    for (const opened of openedFolders(here.session, first)) {
      const { folder } = opened;
      if (!isAbsolute(host.platform, folder) || isMissing(host, `${folder}/.`)) continue;
      const session = sessionIn(here, folder);
      if (seen.has(session.cwd)) continue;
      seen.add(session.cwd);
      const judge = judgeFor(readSettings(session));
      const kept = keep("other-folder", `sessions in ${folder} have no copy of their own`);
      for (const [index, { hook }] of removals()) {
        if ((await judge(hook)).action === "remove") continue;
        plan.verdicts[index] = { ...kept, hook };
        plan.dependant ??= opened;
      }
      if (removals().length === 0) return;
    }
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const kept = keep("folders-unknown", `other folders may need them, and ${error.message}`);
    for (const [index, { hook }] of removals()) plan.verdicts[index] = { ...kept, hook };
  }
}

/** Decides, for each amplihack hook in the global file, whether it can go. Nothing is written. */
export async function judgeGlobalHooks(
  settings: Settings,
  { ignoreOtherFolders, restored = [], likelyDependant }: PlanOptions,
): Promise<CleanupPlan> {
  const plan: CleanupPlan = { file: userFile(settings.session), verdicts: [] };
  const hooks = resolveHooks(settings, amplihackFiles(settings, "user"));
  if (hooks.length === 0) return plan;
  const judge = judgeFor(settings);
  const pinned = new Set(restored);
  for (const hook of hooks) {
    const isPinned = pinned.size > 0 && pinned.has(hookKey(hook));
    const decision = isPinned
      ? keep("restored", "you brought it back with undo")
      : await judge(hook);
    plan.verdicts.push({ ...decision, hook });
  }
  if (!ignoreOtherFolders && plan.verdicts.some(({ action }) => action === "remove")) {
    await spareOtherFolders(plan, settings, likelyDependant);
  }
  return plan;
}

/** Reads the settings files, and no other source, to judge the given state of the global one. */
export async function planCleanup(
  session: Session,
  options: PlanOptions,
  global: JsonFile,
): Promise<CleanupPlan> {
  const file = userFile(session);
  const user = settingsFile("user", file, global);
  if (global.state === "absent" || global.state === "empty") return { file, verdicts: [] };
  if (global.state !== "parsed" || !isObject(global.value)) {
    const [fault] = user.flatMap((set) =>
      set.defects.map((defect) => `${defect.cause} (line ${placeOf(set, defect).line})`)
    );
    return { file, verdicts: [], fault };
  }
  return await judgeGlobalHooks(
    readSettings(session),
    options,
  );
}
