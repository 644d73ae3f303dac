import { type HookReport, hookReport, located } from "../../inventory/report.ts";
import { previewOf } from "../../change/preview.ts";
import type { Cleanup } from "./apply.ts";
import type { KeepReason } from "./plan.ts";

/** The decision about one global amplihack hook. */
export interface VerdictReport {
  hook: HookReport;
  action: "remove" | "keep";
  /** Why it is kept. */
  reason?: { code: KeepReason; message: string; file?: string; line?: number };
  /** The project's handler that makes it redundant. */
  copy?: HookReport;
}

export interface CleanupReport {
  schema: 1;
  /** The global settings file. */
  file: string;
  dryRun: boolean;
  /** How many hooks a re-read has confirmed to be gone. Always 0 in a dry run. */
  removed: number;
  verdicts: VerdictReport[];
  diff: string[];
  backup?: string;
}

export function cleanupReport({ file, verdicts, edit }: Cleanup, dryRun: boolean): CleanupReport {
  return {
    schema: 1,
    file,
    dryRun,
    removed: edit && !dryRun ? verdicts.filter(({ action }) => action === "remove").length : 0,
    verdicts: verdicts.map((verdict) => ({
      hook: hookReport(verdict.hook),
      action: verdict.action,
      ...verdict.action === "remove"
        ? { copy: hookReport(verdict.copy) }
        : { reason: { code: verdict.reason, message: verdict.message, ...located(verdict.at) } },
    })),
    diff: edit ? previewOf(edit) : [],
    backup: edit?.backup,
  };
}
