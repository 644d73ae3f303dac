import { attempt, Failure } from "../../host/errors.ts";
import { isSameFile } from "../../host/files.ts";
import { actionText } from "../../client/handlers.ts";
import type { Entry } from "../../client/hook_map.ts";
import { asList, valueAt } from "../../text/json.ts";
import {
  fromCwd,
  localFile,
  projectFile,
  type Session,
  type SettingSource,
  userFile,
} from "../../client/session.ts";
import { analyse, obstacleTo } from "../../shell/analysis.ts";
import { mayBeOwnCommand, ownCommand, ownStart } from "../../shell/own_command.ts";
import { findOnPath, programFile } from "../../shell/programs.ts";
import type { Reason } from "../../inventory/model.ts";
import { resolveHooks } from "../../inventory/resolve.ts";
import { followRedirect, readSettings } from "../../inventory/settings.ts";
import { shellContextOf } from "../../inventory/shell_context.ts";
import { readBackup, readJournal } from "../../state/journal.ts";
import { type Current, currentOf, type Edit, type Plan, withEditor } from "../../change/editor.ts";
import { addGroups, groupedEntries, removeHandlers } from "../../change/hook_edits.ts";
import { wasAdded } from "../../change/reverse.ts";
import { MARKER } from "../amplihack/marker.ts";

const EVENT = "SessionStart";
const TIMEOUT_SECONDS = 10;

export interface InstallOptions {
  /** By default the user's file. */
  scope?: SettingSource;
  dryRun?: boolean;
  /** The binary to register, when it is not the running one. */
  binary?: string;
}

export interface Registration {
  file: string;
  /** Absent when the file was already as asked. */
  edit?: Edit;
  /** Why the registered hook will not run all the same. */
  obstacle?: Reason;
}

function fileOf(session: Session, scope: SettingSource = "user"): string {
  if (scope === "user") return userFile(session);
  return scope === "project" ? projectFile(session.cwd) : localFile(session.cwd);
}

/** A link on `PATH` outlives an upgrade, where the versioned file behind it may not. */
function lastingPath(session: Session, given: string | undefined): string {
  const { host } = session;
  const binary = given === undefined ? host.binary() : fromCwd(session, given);
  if (!binary) {
    throw new Failure(
      "Cannot register hookwarden while it runs from source: " +
        "run `deno task install`, or name a binary with --binary",
    );
  }
  if (!programFile(host, binary)) throw new Failure(`Cannot register ${binary}: it is not a file`);
  const linked = given === undefined && findOnPath(host, host.env("PATH") ?? "", "hookwarden");
  const path = linked && isSameFile(host, linked, binary) ? linked : binary;
  if (MARKER.test(path)) {
    throw new Failure(`Cannot register ${path}: amplihack would take that path for its own`);
  }
  return path;
}

/** Our own handlers in a file, each with whether it starts `binary` as it stands. */
function ownEntries(session: Session, { json }: Current, binary: string | undefined) {
  const context = shellContextOf({ session, layers: [] });
  return groupedEntries(json.value).flatMap((entry): (Entry & { isCurrent: boolean })[] => {
    const isCandidate = entry.event === EVENT && mayBeOwnCommand(actionText(entry.handler));
    const analysis = isCandidate ? analyse(entry.handler, context) : undefined;
    // A command that does other things too is the user's own work.
    const [program] = analysis?.starts.length === 1 && ownStart(analysis, binary)?.targets || [];
    if (!program) return [];
    const path = program.isPath ? program.path : binary;
    const isCurrent = path === binary && (program.isPath || !obstacleTo(program, context));
    return [{ ...entry, isCurrent }];
  });
}

function planInstall(session: Session, current: Current, binary: string): Plan {
  const entries = ownEntries(session, current, binary);
  if (entries.some(({ isCurrent }) => isCurrent)) return { operations: [] };
  const [stale] = entries;
  if (stale) {
    const value = stale.handler.args ? binary : ownCommand(binary);
    return { operations: [{ op: "replace", path: [...stale.path, "command"], value }] };
  }
  const { value } = current.json;
  const handler = { type: "command", command: ownCommand(binary), timeout: TIMEOUT_SECONDS };
  const index = asList(valueAt(value, ["hooks", EVENT])).length;
  return { operations: addGroups(value, [{ event: EVENT, index, group: { hooks: [handler] } }]) };
}

/** Registers our session-start hook, or points an existing entry at the binary's new place. */
export async function install(given: Session, options: InstallOptions): Promise<Registration> {
  const session = followRedirect(given);
  const file = fileOf(session, options.scope);
  const binary = lastingPath(session, options.binary);
  const edit = await withEditor(
    session,
    "install",
    options.dryRun ?? false,
    (editor) => editor.edit(file, (current) => planInstall(session, current, binary)),
  );
  const settings = readSettings(session);
  const hooks = resolveHooks(settings, settings.files.filter((set) => set.document.file === file));
  const hook = hooks.find(({ handler }) => handler.command === ownCommand(binary));
  return { file, edit, obstacle: hook?.status === "off" ? hook.reason : undefined };
}

/** The write that added our hook to `file`, with the bytes from before it. */
function lastInstall(session: Session, file: string) {
  const record = [...readJournal(session)].find((found) =>
    found.command === "install" && found.file === file &&
    found.operations.every(({ path }) => path.at(-1) !== "command")
  );
  return record && { after: record.after, backup: readBackup(session, record) };
}

function planUninstall(session: Session, file: string, current: Current, binary?: string): Plan {
  const paths = ownEntries(session, current, binary).map(({ path }) => path);
  if (paths.length === 0) return { operations: [] };
  // The journal only tells which empty containers were there before, so it is not essential.
  const { after, backup = null } = attempt(() => lastInstall(session, file)) ?? {};
  const before = currentOf(file, backup).json.value;
  return {
    operations: removeHandlers(current, paths, (path) => wasAdded(before, path)),
    exact: after === current.fingerprint ? backup : undefined,
  };
}

/** Takes our hook out. A file that has not changed since `install` gets its earlier bytes back. */
export async function uninstall(given: Session, options: InstallOptions): Promise<Registration> {
  const session = followRedirect(given);
  const file = fileOf(session, options.scope);
  const binary = options.binary ? fromCwd(session, options.binary) : session.host.binary();
  const edit = await withEditor(
    session,
    "uninstall",
    options.dryRun ?? false,
    (editor) => editor.edit(file, (current) => planUninstall(session, file, current, binary)),
  );
  return { file, edit };
}
