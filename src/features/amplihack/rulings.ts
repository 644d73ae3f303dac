import { isSameFile } from "../../host/files.ts";
import { type Place, placeIn } from "../../text/document.ts";
import { projectFile, userFile } from "../../client/session.ts";
import type { Hook, Settings, SettingsFile } from "../../inventory/model.ts";
import { resolveHooks } from "../../inventory/resolve.ts";
import { restrictionReason } from "../../inventory/sets.ts";
import { isAmplihackHook } from "./amplihack.ts";
import { CopyFinder } from "./copies.ts";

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

export type Ruling = (Keep | { action: "remove"; copy: Hook }) & { runsTwice?: boolean };

export type HookRuling = Ruling & { hook: Hook };

/** Another folder that has no copy of some global hooks. */
export interface Dependant {
  folder: string;
  hooks: Hook[];
  hasOwnHooks: boolean;
}

export interface Judgement {
  /** The global file. */
  file: string;
  /** One for each amplihack hook in it. */
  rulings: HookRuling[];
  dependants: Dependant[];
  /** The other folders that have copies of their own. */
  covered: string[];
  unreadRecords: string[];
}

export function keep(reason: KeepReason, message: string, at?: Place): Keep {
  return { action: "keep", reason, message, at };
}

/** The project's file, if the client is sure to load amplihack hooks from it, or else why not. */
export function projectWithHooks(settings: Settings): SettingsFile | Keep {
  const { session, files, restrictions, refusal } = settings;
  const path = projectFile(session.cwd);
  if (isSameFile(session.host, path, userFile(session))) {
    return keep("same-file", "the project's settings file is the global one");
  }
  const project = files.find(({ scope, document }) =>
    scope === "project" && document.file === path
  );
  const isUnread = project?.defects.some(({ code }) => code === "unreadable");
  if (!project || (!isUnread && !project.entries.some(isAmplihackHook))) {
    return keep("project-has-none", "the project has no amplihack hooks of its own");
  }
  const stopped = refusal ?? project.off ?? (restrictions[0] && restrictionReason(restrictions[0]));
  if (stopped) {
    const message = `the project's hooks would not run (${stopped.message})`;
    return keep("project-not-loaded", message, stopped.at);
  }
  if (!project.unjudged) return project;
  const message = "the project's file holds a setting that hookwarden cannot validate, " +
    "so the client might drop it";
  return keep("project-not-loaded", message, placeIn(project.document, project.unjudged));
}

/** Returns a function that decides about a global hook as far as one folder is concerned. */
export function judgeFor(
  settings: Settings,
  project = projectWithHooks(settings),
): (global: Hook) => Ruling | Promise<Ruling> {
  if ("action" in project) return () => project;
  const hooks = resolveHooks(settings, [project]).filter(isAmplihackHook);
  const finder = new CopyFinder(settings, hooks);
  return async (global) => {
    const search = await finder.find(global);
    return "copy" in search
      ? { action: "remove", ...search }
      : { ...keep("no-copy", search.lack), runsTwice: search.runsTwice };
  };
}
