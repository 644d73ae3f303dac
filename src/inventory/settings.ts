import { once } from "../host/cached.ts";
import { UsageError } from "../host/errors.ts";
import { isSameFile } from "../host/files.ts";
import { listFolder } from "../host/folders.ts";
import type { Host } from "../host/host.ts";
import { child } from "../host/paths.ts";
import { asObject } from "../text/json.ts";
import { parseJson } from "../text/json_text.ts";
import { type JsonFile, readJsonFile, valueOf } from "../client/json_file.ts";
import { readTrust, type Trust } from "../client/projects.ts";
import { findRepository, readsRootLocalFile, type Repository } from "../client/repository.ts";
import {
  omission,
  restrictionsInForce,
  type SettingsScope,
  settingsVariable,
} from "../client/restrictions.ts";
import {
  fromCwd,
  localFile,
  projectFile,
  type Session,
  type SettingSource,
  userFile,
} from "../client/session.ts";
import { validateSettings } from "../client/validation.ts";
import type { Reading, Reason, Settings, SettingsFile } from "./model.ts";
import { dropTogether, jsonContents, placeOf } from "./sets.ts";

/** Stands in for the file name of JSON given on the command line. */
const INLINE_SETTINGS = "--settings";

/** Reads one settings file. An absent one gives nothing. */
export function settingsFile(
  scope: SettingsScope,
  path: string,
  file: JsonFile,
  off?: Reason,
): SettingsFile[] {
  if (file.state === "absent") return [];
  const isManaged = scope === "managed";
  const read: SettingsFile = {
    settings: {},
    ...jsonContents(path, file, (object) => validateSettings(object, isManaged)),
    declared: asObject(valueOf(file)),
    scope,
    standing: isManaged ? "managed" : "personal",
    isFromProject: scope === "project" || scope === "local",
    off,
  };
  dropTogether([read], "file");
  return [read];
}

export function readSettingsFile(host: Host, scope: SettingsScope, path: string, off?: Reason) {
  return once(
    host,
    `settings ${scope} ${off?.code} ${path}`,
    () => settingsFile(scope, path, readJsonFile(host, path), off),
  );
}

/** Why the client leaves out a source's settings, skills and agents, if it does. */
export function omitted(session: Session, source: SettingSource): Reason | undefined {
  const message = omission(session, source);
  return message === undefined ? undefined : { code: "source-omitted", message };
}

function readFlag(session: Session): SettingsFile[] {
  const given = session.flags.settings;
  if (given === undefined) return [];
  const isInline = given.trimStart().startsWith("{");
  const path = isInline ? INLINE_SETTINGS : fromCwd(session, given);
  const file = isInline ? parseJson(given) : readJsonFile(session.host, path);
  if (file.state === "absent") throw new UsageError(`Cannot read ${path}: it does not exist`);
  return settingsFile("flag", path, file);
}

function readManaged({ host, managedDir }: Session): SettingsFile[] {
  const folder = child(managedDir, "managed-settings.d");
  const listed = listFolder(host, folder);
  const dropIns = Array.isArray(listed)
    ? listed
      .filter(({ name, isFolder }) => !isFolder && name.endsWith(".json") && !name.startsWith("."))
      .flatMap(({ path }) => readSettingsFile(host, "managed", path))
    : settingsFile("managed", folder, listed);
  const main = readSettingsFile(host, "managed", child(managedDir, "managed-settings.json"));
  return [...main, ...dropIns];
}

/** The client will not start on a policy that it cannot parse, or of which nothing is left. */
function refusalOver(managed: readonly SettingsFile[]): Reason | undefined {
  const isEmptied = managed.every(({ settings }) => Object.keys(settings).length === 0);
  for (const file of managed) {
    const defect = file.defects.find(({ code, fatal }) =>
      code === "invalid-json" || (fatal && code === "malformed" && isEmptied)
    );
    if (!defect) continue;
    const message = `the client refuses to start on this managed file: ${defect.cause}`;
    return { code: "client-refuses-to-start", message, at: placeOf(file, defect) };
  }
  return undefined;
}

/** The project's files, and those higher up that people expect to load although they do not. */
function readProject(session: Session, repository: Repository | undefined): SettingsFile[] {
  const { host, cwd } = session;
  const read = (scope: SettingSource, path: string, off = omitted(session, scope)) =>
    readSettingsFile(host, scope, path, off);
  // One file that is both the user's and the project's runs once, so it is listed once.
  const isUserFile = (path: string) =>
    !omission(session, "user") && isSameFile(host, path, userFile(session));
  const files = [
    ...isUserFile(projectFile(cwd)) ? [] : read("project", projectFile(cwd)),
    ...read("local", localFile(cwd)),
  ];
  if (!repository) return files;
  const { top, main } = repository;
  const readsRootLocal = main !== cwd && readsRootLocalFile(session, main);
  if (readsRootLocal) files.push(...read("local", localFile(main)));
  if (top === cwd || isSameFile(host, top, session.home)) return files;
  const off: Reason = {
    code: "not-start-folder",
    message: "the client reads this file only when it starts in the git root, not in a subfolder",
  };
  files.push(...read("project", projectFile(top), off));
  if (top !== main || !readsRootLocal) files.push(...read("local", localFile(top), off));
  return files;
}

function readUser(session: Session): SettingsFile[] {
  return readSettingsFile(session.host, "user", userFile(session), omitted(session, "user"));
}

/** A managed file keeps its restrictions when it loses its hooks. */
function takesEffect(file: SettingsFile): boolean {
  return file.scope === "managed" || !file.off;
}

/** Reads the settings of a session. */
export function readSettings(session: Session): Settings {
  const repository = findRepository(session.host, session.cwd);
  const managed = readManaged(session);
  const files = [
    ...readUser(session),
    ...readProject(session, repository),
    ...readFlag(session),
    ...managed,
  ];
  const layers = files.filter(takesEffect);
  const restrictions = restrictionsInForce(session, layers);
  return { session, repository, files, layers, restrictions, refusal: refusalOver(managed) };
}

/** The settings of a session, ready for its plugins, skills and agents to be read. */
export function startReading(session: Session, trust: Trust = readTrust(session)): Reading {
  return { ...readSettings(session), trust, notes: [] };
}

/** Follows a `CLAUDE_CONFIG_DIR` that the user file itself sets. `.claude.json` stays behind. */
export function followRedirect(session: Session): Session {
  const moved = settingsVariable(readUser(session).filter(takesEffect), "CLAUDE_CONFIG_DIR")?.value;
  return moved ? { ...session, configDir: fromCwd(session, moved) } : session;
}
