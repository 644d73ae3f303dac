import { once, uncached } from "../host/cached.ts";
import { readFile, realOrGiven, statOf, type Unreadable, unreadable } from "../host/files.ts";
import { LIMITS } from "../host/limits.ts";
import { ancestors, withSlashes } from "../host/paths.ts";
import { asObject, isObject, type JsonObject } from "../text/json.ts";
import { type JsonText, parseUnbounded } from "../text/json_text.ts";
import { decode, valueOf } from "./json_file.ts";
import { findRepository } from "./repository.ts";
import { asTyped, type Session } from "./session.ts";

/** The file in which the client records opened projects and their trust. */
export function projectsFileOf({ host, projectsFile, olderProjectsFile }: Session): string {
  return statOf(host, olderProjectsFile) ? olderProjectsFile : projectsFile;
}

/** That file can be megabytes long, so it is read once, and parsed only when `json` is called. */
export function readProjectsFile(
  session: Session,
): { state: "absent" } | Unreadable | { state: "read"; text: string; json(): JsonText } {
  const { host, projectsFile } = session;
  return once(host, `projects text ${projectsFile}`, () => {
    const content = readFile(uncached(host), projectsFileOf(session), LIMITS.largeFileBytes);
    if (content.state !== "read") return content;
    return lazilyParsed(decode(content.bytes));
  });
}

/** What that file holds, or nothing when it cannot be read. */
export function projectsFileValue(session: Session): JsonObject {
  const record = readProjectsFile(session);
  return asObject(record.state === "read" && valueOf(record.json()));
}

function lazilyParsed(text: string) {
  let parsed: JsonText | undefined;
  // Only its top levels are looked at, and measuring its depth would double the time to read it.
  return { state: "read", text, json: () => parsed ??= parseUnbounded(text) } as const;
}

/** The folders that interactive sessions have opened, each with whether it is trusted, and the `file` that says so. */
export function openedProjects(
  session: Session,
): (Map<string, boolean> | Unreadable) & { file: string } {
  const { host, projectsFile } = session;
  return once(host, `projects ${projectsFile}`, () => {
    const file = projectsFileOf(session);
    return Object.assign(readProjects(session), { file });
  });
}

function readProjects(session: Session): Map<string, boolean> | Unreadable {
  const content = readProjectsFile(session);
  if (content.state !== "read") return content.state === "absent" ? new Map() : content;
  const file = content.json();
  if (file.state === "empty") return unreadable("it is empty");
  if (file.state === "invalid") return unreadable("it is not valid JSON");
  const { projects = {} } = asObject(file.value);
  if (!isObject(file.value) || !isObject(projects)) return unreadable("it is damaged");
  const trust = new Map<string, boolean>();
  for (const [key, project] of Object.entries(projects)) {
    // The client ignores a key with backslashes, which still shows that the folder was opened.
    const folder = withSlashes(session.host.platform, key);
    const isTrusted = folder === key && asObject(project).hasTrustDialogAccepted === true;
    trust.set(folder, isTrusted || trust.get(folder) === true);
  }
  return trust;
}

export interface Trust {
  /** Whether the agents and plugins in this folder's `.claude` may bring hooks. */
  covers(folder: string): boolean;
  /** Whether an interactive session here starts without the trust dialog. */
  skipsDialog(): boolean;
}

export const ALL_TRUSTED: Trust = { covers: () => true, skipsDialog: () => true };

/** The file can be megabytes long, so it is read only when a question is asked. */
export function readTrust(session: Session): Trust {
  const isTrusted = (key: string) => {
    const projects = openedProjects(session);
    return projects instanceof Map && projects.get(asTyped(session, key)) === true;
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
