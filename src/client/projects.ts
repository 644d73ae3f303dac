import { readFile, realOrGiven, type Unreadable, unreadable } from "../host/files.ts";
import { LIMITS } from "../host/limits.ts";
import { ancestors, withSlashes } from "../host/paths.ts";
import { asObject } from "./json.ts";
import { decode, parseUnbounded } from "./json_file.ts";
import { findRepository } from "./repository.ts";
import type { Session } from "./session.ts";

/** The folders that interactive sessions have opened, each with whether it is trusted. */
export function openedProjects({ host, projectsFile }: Session): Map<string, boolean> | Unreadable {
  const content = readFile(host, projectsFile, LIMITS.largeFileBytes);
  if (content.state !== "read") return content.state === "absent" ? new Map() : content;
  // Only its top levels are looked at, and measuring its depth would double the time to read it.
  const file = parseUnbounded(decode(content.bytes));
  if (file.state === "invalid") return unreadable("it is not valid JSON");
  const projects = Object.entries(asObject(asObject(file.value).projects));
  return new Map(projects.map(([folder, project]) => [
    withSlashes(host.platform, folder),
    asObject(project).hasTrustDialogAccepted === true,
  ]));
}

export interface Trust {
  /** Whether the agents and plugins in this folder's `.claude` may bring hooks. */
  covers(folder: string): boolean;
  /** Whether an interactive session here starts without the trust dialog. */
  skipsDialog(): boolean;
}

/** The file can be megabytes long, so it is read only when a question is asked. */
export function readTrust(session: Session): Trust {
  let projects: ReturnType<typeof openedProjects> | undefined;
  const isTrusted = (key: string) => {
    projects ??= openedProjects(session);
    return projects instanceof Map && projects.get(key) === true;
  };
  const rootOf = (folder: string) => findRepository(session.host, folder)?.main;
  return {
    covers: (folder) => isTrusted(rootOf(folder) ?? realOrGiven(session.host, folder)),
    skipsDialog() {
      const root = rootOf(session.cwd);
      return (root ? [root] : ancestors(session.cwd)).some(isTrusted);
    },
  };
}
