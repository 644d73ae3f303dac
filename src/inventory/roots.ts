import { isFolder, realOrGiven } from "../host/files.ts";
import { ancestors, child } from "../host/paths.ts";
import { fromCwd } from "../client/session.ts";
import { pluginOnly } from "../client/restrictions.ts";
import type { Reason, Settings } from "./model.ts";
import { restrictionReason } from "./sets.ts";
import { omitted } from "./settings.ts";

export type Kind = "skills" | "commands" | "agents";

/** A folder of skills, commands or agents. */
export interface Root {
  source: "managed" | "user" | "project";
  folder: string;
  /** For a project's, the folder that holds its `.claude`. */
  owner?: string;
  off?: Reason;
}

/** The start folder and its parents, up to the git root and short of home. */
function projectFolders({ session, repository }: Settings, kind: Kind): string[] {
  const { host, cwd } = session;
  const home = realOrGiven(host, session.home);
  const folders: string[] = [];
  for (const folder of ancestors(cwd)) {
    if (folder === home) break;
    folders.push(folder);
    if (folder === repository?.top) break;
  }
  if (!repository || repository.main === repository.top) return folders;
  // A worktree that has none of its own borrows the main checkout's.
  const hasOwn = isFolder(host, child(repository.top, `.claude/${kind}`));
  return hasOwn ? folders : [...folders, repository.main];
}

function confinement({ layers }: Settings, kind: Kind): Reason | undefined {
  const confined = pluginOnly(layers, kind === "agents" ? "agents" : "skills");
  return confined && restrictionReason(confined);
}

function projectRoot(settings: Settings, kind: Kind, owner: string): Root {
  const off = omitted(settings.session, "project") ?? confinement(settings, kind);
  return { source: "project", folder: child(owner, `.claude/${kind}`), owner, off };
}

/** Where the client looks, in the order in which one name beats another. */
export function rootsOf(settings: Settings, kind: Kind): Root[] {
  const { session } = settings;
  const added = (session.flags.addDirs ?? []).map((given) => fromCwd(session, given));
  const confined = confinement(settings, kind);
  const managed: Root = {
    source: "managed",
    folder: child(session.managedDir, `.claude/${kind}`),
    off: kind === "commands" ? confined : undefined,
  };
  const user: Root = {
    source: "user",
    folder: child(session.configDir, kind),
    off: omitted(session, "user") ?? confined,
  };
  const project = [...new Set([...projectFolders(settings, kind), ...added])]
    .map((owner) => projectRoot(settings, kind, owner));
  return kind === "agents" ? [managed, ...project, user] : [managed, user, ...project];
}
