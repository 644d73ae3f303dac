import { UsageError } from "../../host/errors.ts";
import { type Inventory, takeInventory } from "../../inventory/inventory.ts";
import { passes, resolveFilter, type SourceFilter } from "../../inventory/source_filter.ts";
import { answer, type EditReport, editReport, type Operation } from "../../change/operation.ts";
import type { Check } from "../check.ts";
import { examine, type Examined, isTurnedOff, select, type Selection } from "./examine.ts";
import { type FindingReport, findingReport, findingReports, mendableAmong } from "./findings.ts";
import { type GapReport, gapReports } from "./unexamined.ts";

/** Options of `doctor`. With `source` or `plugin`, the checks of the machine are left out. */
export interface DiagnoseRequest extends SourceFilter {
  /** The ids of checks to leave out. */
  skip?: readonly string[];
  /** Warnings fail too. */
  strict?: boolean;
  /** Each finding also shows its hook and its fix, masked, and no note is left out. */
  verbose?: boolean;
  /** Applies the safe fixes, as one change that can be undone. */
  fix?: boolean;
  /** With `fix`, also those that change what runs. */
  unsafe?: boolean;
  /** With `fix`, writes nothing. */
  dryRun?: boolean;
  /** Every folder that the client has been started in. What they share is given once. */
  allFolders?: boolean;
}

/** What `doctor` found. With `fix`, it describes the machine with the fixes made. */
export interface DoctorReport {
  /** The version of this shape. */
  schema: 1;
  /** Where the session would start. */
  folder: string;
  /** The scope that the run was narrowed to. */
  source?: string;
  /** The id of the plugin that the run was narrowed to. */
  plugin?: string;
  /** There is no error, and with `strict` no warning. */
  passed: boolean;
  /** The ids of the checks that ran. */
  checks: string[];
  /** How many hooks were found, running or not. */
  hooks: number;
  /** How many of them are turned off, or in a source that is not read here, and so not checked. */
  unchecked: number;
  /** The ids of the running hooks of which doctor cannot tell what they print and how they exit. */
  unexamined: string[];
  /** The cause, for each of those hooks. */
  gaps: GapReport[];
  /** How many findings the configuration silences. */
  silenced: number;
  /** In the order of the checks. */
  findings: FindingReport[];
  /** How many of them `fix` would mend, alone and with `unsafe`. */
  mendable: { safe: number; unsafe: number };
  /** With `fix`: the findings that it mends. */
  fixed?: FindingReport[];
  /** With `fix`: why a file could not take its fixes, for each that could not. */
  refusals?: string[];
  /** With `fix`: the changed files. Each has its `diff` only in a dry run or with `verbose`. */
  edits?: EditReport[];
  /** With `fix`: nothing was written. */
  dryRun?: boolean;
  /** The number that `undo` takes. */
  change?: number;
  /** With `allFolders`: the folders that were examined. */
  folders?: string[];
  /** With `allFolders`: the client's records that could not be read, and may name more folders. */
  unreadRecords?: string[];
}

function reportOf(
  examined: Examined,
  { checks }: Selection,
  request: DiagnoseRequest,
): DoctorReport {
  const { inventory, filter, findings, silenced } = examined;
  const hooks = inventory.hooks.filter(({ set }) => passes(filter, set));
  const gaps = gapReports(examined, request.verbose);
  return {
    schema: 1,
    folder: inventory.session.cwd,
    ...filter,
    passed: findings.every(({ severity }) =>
      severity === "note" || (severity === "warning" && !request.strict)
    ),
    checks: checks.map(({ id }) => id),
    hooks: hooks.length,
    unchecked: hooks.filter(isTurnedOff).length,
    unexamined: gaps.map(({ hook }) => hook),
    gaps,
    silenced: silenced.length,
    mendable: mendableAmong(findings),
    findings: findingReports(examined, request.verbose),
  };
}

export function diagnoseWith(all: readonly Check[]): Operation<DiagnoseRequest, DoctorReport> {
  return async (machine, request) => {
    const { session } = machine;
    const { fix, unsafe = false, verbose } = request;
    if (!fix && (unsafe || request.dryRun)) {
      throw new UsageError(`${unsafe ? "--unsafe" : "--dry-run"} goes with --fix`);
    }
    if (fix && request.allFolders) {
      throw new UsageError("--fix works in one folder. Name it with -C, in place of --all-folders");
    }
    const selectIn = async (inventory: Pick<Inventory, "plugins">) =>
      select(session, all, request.skip, await resolveFilter(inventory, request));
    if (request.allFolders) {
      const { diagnoseAllFolders, pluginsAnywhere } = await import("./all_folders.ts");
      const plugins = request.plugin === undefined ? [] : await pluginsAnywhere(machine);
      const selection = await selectIn({ plugins });
      return answer(
        await diagnoseAllFolders(machine, selection, (one) => reportOf(one, selection, request)),
      );
    }
    const inventory = await takeInventory(session);
    const selection = await selectIn(inventory);
    const examined = await examine(machine, inventory, selection);
    if (!fix) return answer(reportOf(examined, selection, request));
    const { mend } = await import("./mend.ts");
    const { changes, fixed, after, refusals } = await mend(examined, selection, unsafe);
    return {
      changes,
      journal: { command: "doctor --fix" },
      report: ({ dryRun, change, edits }) => ({
        ...reportOf(after, selection, request),
        fixed: fixed.map((found) => findingReport(found, verbose)),
        refusals,
        edits: edits.map((edit) =>
          editReport(dryRun || verbose ? edit : { ...edit, diff: () => [] })
        ),
        dryRun,
        change,
      }),
    };
  };
}
