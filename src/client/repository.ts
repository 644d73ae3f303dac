import { isSameFile, readFile, realOrGiven, statOf } from "../host/files.ts";
import type { Host } from "../host/host.ts";
import { absolute, ancestors, baseName, child, parent } from "../host/paths.ts";
import { decode } from "./json_file.ts";
import type { Session } from "./session.ts";

export interface Repository {
  /** The nearest folder that holds `.git`. */
  top: string;
  /** The main checkout, which differs from `top` in a linked worktree. */
  main: string;
}

function readPointer(host: Host, file: string, prefix: string): string | undefined {
  const content = readFile(host, file);
  const text = content.state === "read" ? decode(content.bytes).trim() : "";
  return text !== "" && text.startsWith(prefix)
    ? absolute(host.platform, parent(file), text.slice(prefix.length).trim())
    : undefined;
}

/** A worktree's `.git` file names a folder whose `commondir` leads to the main `.git`. */
function mainCheckout(host: Host, top: string): string {
  const gitDir = readPointer(host, child(top, ".git"), "gitdir:");
  const common = gitDir && readPointer(host, child(gitDir, "commondir"), "");
  return common && baseName(common) === ".git" ? realOrGiven(host, parent(common)) : top;
}

export function findRepository(host: Host, folder: string): Repository | undefined {
  for (const top of ancestors(folder)) {
    const git = statOf(host, child(top, ".git"));
    if (git) return { top, main: git.isFile ? mainCheckout(host, top) : top };
  }
  return undefined;
}

/** Whether the client reads the local settings file at this git root from elsewhere. */
export function readsRootLocalFile({ host, home }: Session, root: string): boolean {
  if (host.platform === "windows" || isSameFile(host, root, home)) return false;
  const me = host.uid();
  return [root, child(root, ".git"), child(root, ".claude")]
    .every((path) => (statOf(host, path)?.uid ?? me) === me);
}
