import { attempt, causeOf, Failure, isRefused, UsageError } from "../host/errors.ts";
import type { Host, Platform } from "../host/host.ts";
import { absolute, child, driveOf, isAbsolute } from "../host/paths.ts";

/** A name that `--setting-sources` takes. */
export type SettingSource = "user" | "project" | "local";

export const SETTING_SOURCES: readonly SettingSource[] = ["user", "project", "local"];

/** The options of `claude` that change which hooks run. */
export interface ClientFlags {
  /** JSON text or a file. */
  settings?: string;
  /** The settings files to load. By default all. */
  settingSources?: readonly SettingSource[];
  /** Each `--plugin-dir`. */
  pluginDirs?: readonly string[];
  /** Each `--add-dir`. */
  addDirs?: readonly string[];
  /** The agent that the session runs as. */
  agent?: string;
  /** JSON text. */
  agents?: string;
  /** As `--bare`. */
  bare?: boolean;
  /** As `--safe-mode`. */
  safeMode?: boolean;
  /** As `--restricted`. */
  restricted?: boolean;
}

/** A session of the client that would start in `cwd`, and where it finds the user's files. */
export interface Session {
  host: Host;
  flags: ClientFlags;
  cwd: string;
  /** On Windows, the start folder's drive as it was typed. `cwd` has it in upper case. */
  typedDrive?: string;
  home: string;
  /** `~/.claude`, or `CLAUDE_CONFIG_DIR`. */
  configDir: string;
  /** The client's `.claude.json`, which records opened projects and their trust. */
  projectsFile: string;
  /** An older name for it, which the client prefers if it exists. `openedProjects` chooses. */
  olderProjectsFile: string;
  managedDir: string;
}

const MANAGED_DIRS: Readonly<Record<Platform, string>> = {
  linux: "/etc/claude-code",
  darwin: "/Library/Application Support/ClaudeCode",
  windows: "C:/Program Files/ClaudeCode",
};

/** The client knows its start folder by its real path. */
function startFolder(host: Host, folder: string | undefined): string {
  const { platform, files } = host;
  const base = folder && isAbsolute(platform, folder) ? "/" : attempt(() => host.cwd());
  if (base === undefined) throw new Failure("The working folder no longer exists");
  const path = folder ? absolute(platform, base, folder) : base;
  try {
    if (!files.stat(path).isDirectory) throw new Failure("it is not a folder");
    return files.realPath(path);
  } catch (error) {
    throw new UsageError(`Cannot work in ${path}: ${causeOf(error)}`);
  }
}

/** Much that is looked for in these folders is optional, so a refusal would pass for absence. */
function assertNotRefused(host: Host, folder: string): void {
  try {
    host.files.stat(folder);
  } catch (error) {
    if (isRefused(error)) throw new Failure(`Cannot read ${folder}: ${causeOf(error)}`);
  }
}

type Places = Pick<Session, "configDir" | "projectsFile" | "olderProjectsFile">;

function places(configDir: string, projectsDir: string): Places {
  return {
    configDir,
    projectsFile: child(projectsDir, ".claude.json"),
    olderProjectsFile: child(configDir, ".config.json"),
  };
}

/** Where the user's files are without `CLAUDE_CONFIG_DIR`. */
export function placesIn(home: string): Places {
  return places(child(home, ".claude"), home);
}

export function openSession(host: Host, folder?: string, flags: ClientFlags = {}): Session {
  const cwd = startFolder(host, folder);
  const homeVariable = host.platform === "windows" ? "USERPROFILE" : "HOME";
  const given = host.env(homeVariable);
  if (!given) throw new Failure(`Cannot find the home folder: ${homeVariable} is not set`);
  const home = absolute(host.platform, cwd, given);
  const managed = host.env("HOOKWARDEN_MANAGED_DIR");
  // Empty is unset, and `~` is not expanded.
  const variable = host.env("CLAUDE_CONFIG_DIR");
  const configDir = variable && absolute(host.platform, cwd, variable);
  const pluginDirs = (flags.pluginDirs ?? []).map((one) => absolute(host.platform, cwd, one));
  for (const one of [configDir || home, ...pluginDirs]) assertNotRefused(host, one);
  return {
    host,
    flags,
    cwd,
    typedDrive: host.platform === "windows"
      ? driveOf(folder ?? "") ?? driveOf(host.cwd())
      : undefined,
    home,
    ...configDir ? places(configDir, configDir) : placesIn(home),
    managedDir: managed ? absolute(host.platform, cwd, managed) : MANAGED_DIRS[host.platform],
  };
}

/** A real path as the client spells it, which is with `c:` if an editor started it so. */
export function asTyped({ typedDrive }: Session, path: string): string {
  return typedDrive && path.startsWith(typedDrive.toUpperCase())
    ? typedDrive + path.slice(2)
    : path;
}

export function fromCwd(session: Session, path: string): string {
  return absolute(session.host.platform, session.cwd, path);
}

export function userFile(session: Session): string {
  return child(session.configDir, "settings.json");
}

export function projectFile(folder: string): string {
  return child(folder, ".claude/settings.json");
}

export function localFile(folder: string): string {
  return child(folder, ".claude/settings.local.json");
}
