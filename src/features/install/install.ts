import { attempt, Failure } from "../../host/errors.ts";
import { isSameFile } from "../../host/files.ts";
import { samePath } from "../../host/paths.ts";
import { asList, type JsonObject, valueAt } from "../../text/json.ts";
import { parseJson } from "../../text/json_text.ts";
import { actionText, argsOf } from "../../client/handlers.ts";
import type { Entry } from "../../client/hook_map.ts";
import { decode, valueOf } from "../../client/json_file.ts";
import {
  fromCwd,
  localFile,
  projectFile,
  type Session,
  type SettingSource,
  userFile,
} from "../../client/session.ts";
import { obstacleTo } from "../../shell/analysis.ts";
import { mayBeOwnCommand, OWN_HOOKS, ownCommand, ownStart } from "../../shell/own_command.ts";
import { findOnPath, programFile } from "../../shell/programs.ts";
import type { Machine } from "../../inventory/machine.ts";
import { readOwnCommand } from "../../inventory/own_hook.ts";
import { resolveHooks } from "../../inventory/resolve.ts";
import { readSettings } from "../../inventory/settings.ts";
import { type Change, removeHandlers, setFields } from "../../change/change.ts";
import { groupedEntries } from "../../change/entries.ts";
import {
  fingerprintOf,
  isReadable,
  readBackup,
  readJournal,
  type Rewrite,
} from "../../change/journal.ts";
import {
  type EditReport,
  editReport,
  type Operation,
  type Plan,
  type Receipt,
} from "../../change/operation.ts";
import { bytesOf, settingsToChange } from "../../change/stage.ts";

/** It also lifts the 1.5 seconds that the client gives a `SessionEnd` hook by default. */
const TIMEOUT_SECONDS = 10;

/** Options of `install` and `uninstall`. */
export interface InstallRequest {
  /** By default the user's file. */
  scope?: SettingSource;
  /** The binary to register, when it is not the running one. */
  binary?: string;
  /** Decides and reports as usual, and writes nothing. */
  dryRun?: boolean;
}

/** What `install` or `uninstall` did. It has a `diff` unless the file was already as asked. */
export interface InstallReport extends Partial<EditReport> {
  /** The version of this shape. */
  schema: 1;
  /** Nothing was written. */
  dryRun: boolean;
  /** The settings file. */
  file: string;
  /** The file was written. */
  changed: boolean;
  /** The number that `undo` takes. */
  change?: number;
  /** Why a registered hook will not run all the same. */
  obstacle?: string;
}

function reportOn(file: string, { dryRun, change, edits: [edit] }: Receipt): InstallReport {
  return {
    schema: 1,
    dryRun,
    file,
    changed: !!edit && !dryRun,
    change,
    ...edit && editReport(edit),
  };
}

function fileOf(session: Session, scope: SettingSource = "user"): string {
  if (scope === "user") return userFile(session);
  return scope === "project" ? projectFile(session.cwd) : localFile(session.cwd);
}

/** On Windows the shell may be Git Bash or PowerShell, and no quoting serves both. */
function startingFields(
  { host }: Session,
  binary: string,
  subcommand: string,
  stale?: JsonObject,
): JsonObject {
  const args = stale && argsOf(stale);
  return args || host.platform === "windows"
    ? { command: binary, args: args ?? [subcommand] }
    : { command: ownCommand(binary, subcommand) };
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
  const file = programFile(host, binary);
  if (!file) throw new Failure(`Cannot register ${binary}: it is not a file`);
  const linked = given === undefined && findOnPath(host, host.env("PATH") ?? "", "hookwarden");
  return linked && isSameFile(host, linked, file) ? linked : file;
}

/** Our own handlers in a file, each with whether it starts `binary` as it stands. */
function ownEntries(session: Session, value: unknown, binary: string | undefined) {
  const { platform } = session.host;
  return groupedEntries(value).flatMap((entry): (Entry & { isCurrent: boolean })[] => {
    const isCandidate = mayBeOwnCommand(entry.event, actionText(entry.handler));
    const analysis = isCandidate ? readOwnCommand(entry.handler, session) : undefined;
    // A command that does other things too is the user's own work.
    const [program] =
      analysis?.starts.length === 1 && ownStart(entry.event, analysis, binary)?.targets || [];
    if (!analysis || !program) return [];
    const path = program.isPath ? program.path : binary;
    const isCurrent = !!path && !!binary && samePath(platform, path, binary) &&
      (program.isPath || !obstacleTo(program, analysis.context)) &&
      (platform !== "windows" || !analysis.usesShell);
    return [{ ...entry, isCurrent }];
  });
}

function registration(session: Session, file: string, binary: string): Change[] {
  const value = settingsToChange(session.host, file);
  const byEvent = Map.groupBy(ownEntries(session, value, binary), ({ event }) => event);
  return [...OWN_HOOKS].flatMap(([event, subcommand]): Change[] => {
    const entries = byEvent.get(event) ?? [];
    if (entries.some(({ isCurrent }) => isCurrent)) return [];
    const [stale] = entries;
    const fields = startingFields(session, binary, subcommand, stale?.handler);
    if (stale) return [setFields(file, stale, fields)];
    const handler = { type: "command", ...fields, timeout: TIMEOUT_SECONDS };
    const index = [asList(valueAt(value, ["hooks", event])).length, 0] as const;
    return [{
      kind: "add",
      file,
      at: { map: ["hooks"], event, group: { hooks: [] }, handler, index },
    }];
  });
}

/**
 * Registers each of our session hooks that is missing, and points the others at the binary's new
 * place. `objection` says why a path must not be registered, if so.
 */
export function planInstall(
  { session }: Machine,
  request: InstallRequest,
  objection: (path: string) => string | undefined,
): Plan<InstallReport> {
  const file = fileOf(session, request.scope);
  const binary = lastingPath(session, request.binary);
  const refusal = objection(binary);
  if (refusal) throw new Failure(`Cannot register ${binary}: ${refusal}`);
  return {
    changes: registration(session, file, binary),
    journal: { command: "install" },
    report(receipt) {
      const settings = readSettings(receipt.after.session);
      const sets = settings.files.filter((set) => set.document.file === file);
      const obstacle = resolveHooks(settings, sets).find(({ event, handler, status }) => {
        const subcommand = OWN_HOOKS.get(event);
        return subcommand && status === "off" &&
          handler.command === startingFields(session, binary, subcommand, handler).command;
      })?.reason?.message;
      return { ...reportOn(file, receipt), obstacle };
    },
  };
}

/** A removal may take the handler's group, its event and the `hooks` object with it. */
const ALL_CONTAINERS = 3;

/** The changes in which `install` added hooks to `file`, the latest first. */
async function installsInto(session: Session, file: string) {
  return (await readJournal(session)).filter(isReadable)
    .filter(({ command }) => command === "install")
    .flatMap(({ changes, rewrites: [rewrite] }) => {
      const added = changes.flatMap((one) => one.kind === "add" && one.file === file ? one : []);
      return rewrite && added.length > 0 ? { added, rewrite } : [];
    });
}

/** The file's bytes before any hook of ours came, if only `install` has changed it since. */
function earlierBytes(
  session: Session,
  file: string,
  rewrites: readonly Rewrite[],
  binary?: string,
) {
  let state = fingerprintOf(bytesOf(session.host, file));
  for (const rewrite of rewrites) {
    if (rewrite.after !== state) break;
    const bytes = readBackup(session, rewrite);
    const value = bytes && valueOf(parseJson(decode(bytes)));
    if (ownEntries(session, value, binary).length === 0) return new Map([[file, bytes]]);
    state = rewrite.before;
  }
  return undefined;
}

/** Takes our hooks out. A file that has not changed since `install` gets its earlier bytes back. */
export const uninstall: Operation<InstallRequest, InstallReport> = async ({ session }, request) => {
  const file = fileOf(session, request.scope);
  const binary = request.binary ? fromCwd(session, request.binary) : session.host.binary();
  const entries = ownEntries(session, settingsToChange(session.host, file), binary);
  // The journal only makes the result neater, so a damaged one is no obstacle.
  const installs = await installsInto(session, file).catch(() => []);
  const additions = installs.flatMap(({ added }) => added);
  const rewrites = installs.map(({ rewrite }) => rewrite);
  return {
    changes: [...OWN_HOOKS.keys()].reverse().flatMap((event) => {
      const { containers = ALL_CONTAINERS } = additions.find(({ at }) => at.event === event) ?? {};
      return removeHandlers(file, entries.filter((entry) => entry.event === event), containers);
    }),
    exact: attempt(() => earlierBytes(session, file, rewrites, binary)),
    journal: { command: "uninstall" },
    report: (receipt) => reportOn(file, receipt),
  };
};
