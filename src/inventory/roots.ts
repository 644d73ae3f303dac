import { isFolder, realOrGiven } from "../host/files.ts";
import { ancestors, child } from "../host/paths.ts";
import { fromCwd } from "../client/session.ts";
import { pluginOnly } from "../client/switches.ts";
import type { Reason, Settings } from "./model.ts";
import { switchReason } from "./sets.ts";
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

function rootBuilder({ session, layers }: Settings, kind: Kind) {
  const confined = pluginOnly(layers, kind === "agents" ? "agents" : "skills");
  return (source: "user" | "project", folder: string, owner?: string): Root => ({
    source,
    folder: child(folder, kind),
    owner,
    off: omitted(session, source) ?? (confined && switchReason(confined)),
  });
}

export function projectRoot(settings: Settings, kind: Kind, owner: string): Root {
  return rootBuilder(settings, kind)("project", child(owner, ".claude"), owner);
}

/** Where the client looks, in the order in which one name beats another. */
export function rootsOf(settings: Settings, kind: Kind): Root[] {
  const { session } = settings;
  const added = (session.flags.addDirs ?? []).map((given) => fromCwd(session, given));
  const managed: Root = { source: "managed", folder: child(session.managedDir, `.claude/${kind}`) };
  const user = rootBuilder(settings, kind)("user", session.configDir);
  const project = [...new Set([...projectFolders(settings, kind), ...added])]
    .map((owner) => projectRoot(settings, kind, owner));
  return kind === "agents" ? [managed, ...project, user] : [managed, user, ...project];
}
