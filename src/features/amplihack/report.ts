import { type HookReport, hookReport, located, type NoteReport } from "../../inventory/report.ts";
import type { Receipt } from "../../change/operation.ts";
import type { HookRuling, Judgement, KeepReason } from "./rulings.ts";

/** The decision about one global amplihack hook. */
export interface VerdictReport {
  /** The global hook. */
  hook: HookReport;
  /** What becomes of it. */
  action: "remove" | "keep";
  /** Why it is kept. */
  reason?: NoteReport & { code: KeepReason };
  /** For a kept hook, whether the project's version runs beside it. */
  runsTwice?: boolean;
  /** The project's handler that makes it redundant. */
  copy?: HookReport;
}

/** Another folder that relies on global hooks which this project makes redundant. */
export interface DependantReport {
  /** Where the client has been started. */
  folder: string;
  /** The ids of the global hooks of which it has no copy. */
  hooks: string[];
  /** No amplihack hook will run there after this cleanup. */
  leftWithNone: boolean;
}

/** What the cleanup decided and did. */
export interface CleanupReport {
  /** The version of this shape. */
  schema: 1;
  /** The global settings file. */
  file: string;
  /** Nothing was written. */
  dryRun: boolean;
  /** How many hooks a re-read has confirmed to be gone. Always 0 in a dry run. */
  removed: number;
  /** The number that `undo` takes. */
  change?: number;
  /** One for each amplihack hook in the global file. */
  verdicts: VerdictReport[];
  /** Every other folder that relies on them. */
  otherFolders: DependantReport[];
  /** Why there may be more such folders: each record of them that cannot be read. */
  unreadRecords: string[];
  /** The removed values, masked, as the lines of a diff. */
  diff: string[];
  /** The copy of the file's earlier bytes. */
  backup?: string;
}

function verdictReport(ruling: HookRuling): VerdictReport {
  const { action } = ruling;
  const hook = hookReport(ruling.hook);
  if (action === "remove") return { hook, action, copy: hookReport(ruling.copy) };
  const { reason: code, message, at, runsTwice = false } = ruling;
  return { hook, action, reason: { code, message, ...located(at) }, runsTwice };
}

export function cleanupReport(judgement: Judgement, receipt: Receipt): CleanupReport {
  const { file, rulings, dependants, unreadRecords } = judgement;
  const { dryRun, change, edits: [edit] } = receipt;
  const going = rulings.filter(({ action }) => action === "remove").length;
  return {
    schema: 1,
    file,
    dryRun,
    removed: edit && !dryRun ? going : 0,
    change,
    verdicts: rulings.map(verdictReport),
    otherFolders: dependants.map(({ folder, hooks, hasOwnHooks }) => ({
      folder,
      hooks: hooks.map(({ id }) => id),
      leftWithNone: going === rulings.length && !hasOwnHooks,
    })),
    unreadRecords,
    diff: edit?.diff() ?? [],
    backup: edit?.backup,
  };
}
