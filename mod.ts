/**
 * hookwarden as a library: the same inventory, cleanup and checks that the binary uses.
 *
 * Each function answers for a session that would start in `options.folder`, and returns the report
 * that the matching command prints with `--json`. Only {@linkcode applyCleanup} and
 * {@linkcode undo} write.
 *
 * @example Clean up a sample home, and take it back
 * ```ts
 * import assert from "node:assert/strict";
 * import { applyCleanup, detect, planCleanup, undo } from "@hookwarden/hookwarden";
 *
 * const root = Deno.makeTempDirSync();
 * const hooks = { Stop: [{ hooks: [{ type: "command", command: "amplihack-hooks stop" }] }] };
 * for (const folder of ["home", "project"]) {
 *   Deno.mkdirSync(`${root}/${folder}/.claude`, { recursive: true });
 *   Deno.writeTextFileSync(`${root}/${folder}/.claude/settings.json`, JSON.stringify({ hooks }));
 * }
 * const home = `${root}/home`;
 * const env = { HOME: home, USERPROFILE: home, HOOKWARDEN_MANAGED_DIR: `${root}/managed` };
 * const options = { folder: `${root}/project`, env };
 *
 * assert.equal((await planCleanup(options)).verdicts[0]?.action, "remove");
 * assert.equal((await applyCleanup(options)).removed, 1);
 * assert.equal(detect(options).global.length, 0);
 * await undo(options);
 * assert.equal(detect(options).global.length, 1);
 * Deno.removeSync(root, { recursive: true });
 * ```
 *
 * @module
 */

import { denoHost } from "./src/host/deno_host.ts";
import { type ClientFlags, openSession, type Session } from "./src/client/session.ts";
import { takeInventory } from "./src/inventory/inventory.ts";
import { occurrenceOf } from "./src/inventory/model.ts";
import {
  type HookReport,
  hookReport,
  type ListReport,
  listReport,
} from "./src/inventory/report.ts";
import { resolveHooks } from "./src/inventory/resolve.ts";
import { followRedirect, readSettings } from "./src/inventory/settings.ts";
import { undoLatest } from "./src/change/undo.ts";
import { amplihackFiles } from "./src/features/amplihack/amplihack.ts";
import { runCleanupByHand } from "./src/features/amplihack/apply.ts";
import { type CleanupReport, cleanupReport } from "./src/features/amplihack/report.ts";
import { auditFolder } from "./src/features/audit/audit.ts";
import { type AuditReport, auditReport } from "./src/features/audit/report.ts";
import { chooseChecks, type DoctorReport, doctorReport } from "./src/features/doctor/diagnose.ts";

export { Failure } from "./src/host/errors.ts";
export type { ClientFlags } from "./src/client/session.ts";
export type { HookReport, ListReport } from "./src/inventory/report.ts";
export type { CleanupReport, VerdictReport } from "./src/features/amplihack/report.ts";
export type { DoctorReport, Finding } from "./src/features/doctor/diagnose.ts";
export type { AuditReport, ItemReport } from "./src/features/audit/report.ts";

/** Which session to answer for. */
export interface Options {
  /** The folder that the session starts in. Defaults to the working folder. */
  folder?: string;
  /** Replaces the whole environment: `HOME`, `PATH`, `CLAUDE_CONFIG_DIR` and so on. */
  env?: Readonly<Record<string, string | undefined>>;
}

/** Options of {@linkcode inventory}. */
export interface InventoryOptions extends Options {
  /** The flags that `claude` would be started with. */
  flags?: ClientFlags;
  /** Only this event. */
  event?: string;
  /** Only what fires for this tool name or start source. */
  match?: string;
}

/** Options of {@linkcode planCleanup} and {@linkcode applyCleanup}. */
export interface CleanupOptions extends Options {
  /** Removes a hook even if another folder relies on it. */
  ignoreOtherFolders?: boolean;
}

/** Options of {@linkcode diagnose}. */
export interface DiagnoseOptions extends Options {
  /** The ids of checks to leave out. */
  skip?: readonly string[];
}

function sessionOf({ folder, env }: Options, flags?: ClientFlags): Session {
  return followRedirect(
    openSession(env ? { ...denoHost, env: (name) => env[name] } : denoHost, folder, flags),
  );
}

/**
 * Lists every hook from every source, with whether it runs and why.
 *
 * @example What fires when Bash is called?
 * ```ts
 * import assert from "node:assert/strict";
 * import { inventory } from "@hookwarden/hookwarden";
 *
 * const folder = Deno.makeTempDirSync();
 * const env = { HOME: folder, USERPROFILE: folder, HOOKWARDEN_MANAGED_DIR: folder };
 * const guard = { matcher: "Bash", hooks: [{ type: "command", command: "guard.sh" }] };
 * const flags = { settings: JSON.stringify({ hooks: { PreToolUse: [guard] } }) };
 *
 * const { hooks } = await inventory({ folder, env, flags, event: "PreToolUse", match: "Bash" });
 *
 * assert.deepEqual(hooks.map(({ command, status }) => [command, status]), [["guard.sh", "runs"]]);
 * Deno.removeSync(folder);
 * ```
 */
export async function inventory(options: InventoryOptions = {}): Promise<ListReport> {
  const { event, match, flags } = options;
  const occurrence = occurrenceOf(event, match);
  const taken = await takeInventory(sessionOf(options, flags), { occurrence });
  return listReport(taken, taken.hooks);
}

/** Finds amplihack's hooks in the global and the project settings file. */
export function detect(options: Options = {}): { global: HookReport[]; project: HookReport[] } {
  const settings = readSettings(sessionOf(options));
  const hooksIn = (scope: "user" | "project") =>
    resolveHooks(settings, amplihackFiles(settings, scope)).map(hookReport);
  return { global: hooksIn("user"), project: hooksIn("project") };
}

/**
 * Decides for each global amplihack hook whether it can go, and writes nothing.
 *
 * @throws {Failure} When the global file is not a JSON object, or could not be replaced.
 */
export async function planCleanup(options: CleanupOptions = {}): Promise<CleanupReport> {
  const { ignoreOtherFolders } = options;
  return cleanupReport(
    await runCleanupByHand(sessionOf(options), { ignoreOtherFolders, dryRun: true }),
    true,
  );
}

/**
 * Removes the redundant global hooks. It decides afresh, so a stale plan can never be applied.
 *
 * @throws {Failure} When the file was left as it was, or the change could not be confirmed.
 */
export async function applyCleanup(options: CleanupOptions = {}): Promise<CleanupReport> {
  const { ignoreOtherFolders } = options;
  return cleanupReport(await runCleanupByHand(sessionOf(options), { ignoreOtherFolders }), false);
}

/** Reverses hookwarden's latest change, and returns the files that this changed. */
export async function undo(options: Options = {}): Promise<string[]> {
  const undone = await undoLatest(sessionOf(options), false);
  return undone?.files.filter(({ edit }) => edit).map(({ file }) => file) ?? [];
}

/**
 * Runs doctor's checks. No finding holds a value from a settings file.
 *
 * @example A home with no hooks at all
 * ```ts
 * import assert from "node:assert/strict";
 * import { diagnose } from "@hookwarden/hookwarden";
 *
 * const folder = Deno.makeTempDirSync();
 * const env = { HOME: folder, USERPROFILE: folder, HOOKWARDEN_MANAGED_DIR: folder };
 *
 * const { findings } = await diagnose({ folder, env, skip: ["own-hook"] });
 *
 * assert.deepEqual(findings.map(({ check }) => check), ["hooks-installed"]);
 * Deno.removeSync(folder);
 * ```
 */
export async function diagnose(options: DiagnoseOptions = {}): Promise<DoctorReport> {
  const session = sessionOf(options);
  const checks = chooseChecks(session, options.skip ?? []);
  return doctorReport(await takeInventory(session), checks);
}

/** Finds what the repository in `options.folder` would run with no prompt. It runs nothing. */
export async function audit(options: Options = {}): Promise<AuditReport> {
  return auditReport(await auditFolder(sessionOf(options)));
}
