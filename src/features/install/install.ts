import { Failure } from "../../host/errors.ts";
import { isSameFile } from "../../host/files.ts";
import { asList, type JsonObject, valueAt } from "../../text/json.ts";
import { argsOf } from "../../client/handlers.ts";
import { fromCwd, type Session } from "../../client/session.ts";
import { OWN_HOOKS, ownCommand } from "../../shell/own_command.ts";
import { findOnPath, programFile } from "../../shell/programs.ts";
import type { Machine } from "../../inventory/machine.ts";
import { resolveHooks } from "../../inventory/resolve.ts";
import { readSettings } from "../../inventory/settings.ts";
import { type Change, setFields } from "../../change/change.ts";
import type { Plan } from "../../change/operation.ts";
import { settingsToChange } from "../../change/stage.ts";
import { ownEntries } from "./own_entries.ts";
import { type InstallReport, type InstallRequest, reportOn, settingsFileOf } from "./report.ts";

/** It also lifts the 1.5 seconds that the client gives a `SessionEnd` hook by default. */
const TIMEOUT_SECONDS = 10;

const EDITING_TOOLS = "Edit|Write";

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

async function registration(session: Session, file: string, binary: string): Promise<Change[]> {
  const value = settingsToChange(session.host, file);
  const byEvent = Map.groupBy(await ownEntries(session, value, binary), ({ event }) => event);
  return [...OWN_HOOKS].flatMap(([event, subcommand]): Change[] => {
    const entries = byEvent.get(event) ?? [];
    if (entries.some(({ isCurrent }) => isCurrent)) return [];
    const [stale] = entries;
    const fields = startingFields(session, binary, subcommand, stale?.handler);
    if (stale) return [setFields(file, stale, fields)];
    const handler = { type: "command", ...fields, timeout: TIMEOUT_SECONDS };
    const index = [asList(valueAt(value, ["hooks", event])).length, 0] as const;
    const group = { ...event === "PostToolUse" && { matcher: EDITING_TOOLS }, hooks: [] };
    return [{ kind: "add", file, at: { map: ["hooks"], event, group, handler, index } }];
  });
}

/**
 * Registers each of our hooks that is missing, and points the others at the binary's new
 * place. `objection` says why a path must not be registered, if so.
 */
export async function planInstall(
  { session }: Machine,
  request: InstallRequest,
  objection: (path: string) => string | undefined,
): Promise<Plan<InstallReport>> {
  const file = settingsFileOf(session, request.scope);
  const binary = lastingPath(session, request.binary);
  const refusal = objection(binary);
  if (refusal) throw new Failure(`Cannot register ${binary}: ${refusal}`);
  return {
    changes: await registration(session, file, binary),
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
