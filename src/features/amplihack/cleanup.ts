import { Failure } from "../../host/errors.ts";
import type { Machine } from "../../inventory/machine.ts";
import { type HookReport, hookReport } from "../../inventory/report.ts";
import { resolveHooks } from "../../inventory/resolve.ts";
import { placeOf } from "../../inventory/sets.ts";
import { readSettings } from "../../inventory/settings.ts";
import type { Operation } from "../../change/operation.ts";
import { amplihackFiles } from "./amplihack.ts";
import { judgeGlobalHooks } from "./judge.ts";
import { removalOf } from "./removal.ts";
import { type CleanupReport, cleanupReport } from "./report.ts";

/** Options of the cleanup. */
export interface CleanupRequest {
  /** Removes a hook even if another folder relies on it. */
  ignoreOtherFolders?: boolean;
  /** Decides and reports as usual, and writes nothing. */
  dryRun?: boolean;
}

/** The cleanup by hand. Unlike the session hook's, it also removes what `undo` brought back. */
export const cleanUp: Operation<CleanupRequest, CleanupReport> = async (machine, request) => {
  const { session } = machine;
  const settings = readSettings(session);
  const user = settings.files.find(({ scope }) => scope === "user");
  const fault = user?.defects.find(({ code }) => code === "unreadable" || code === "invalid-json");
  if (user && fault) {
    const { file, line } = placeOf(user, fault);
    throw new Failure(`Left ${file} unchanged: ${fault.cause} (line ${line})`);
  }
  const { ignoreOtherFolders } = request;
  const judgement = await judgeGlobalHooks(machine, settings, { ignoreOtherFolders });
  return {
    changes: removalOf(session, judgement),
    journal: { command: "cleanup" },
    report: (receipt) => cleanupReport(judgement, receipt),
  };
};

/** amplihack's hooks in the global and the project settings file. */
export function detectHooks({ session }: Machine): Record<"global" | "project", HookReport[]> {
  const settings = readSettings(session);
  const hooksIn = (scope: "user" | "project") =>
    resolveHooks(settings, amplihackFiles(settings, scope)).map(hookReport);
  return { global: hooksIn("user"), project: hooksIn("project") };
}
