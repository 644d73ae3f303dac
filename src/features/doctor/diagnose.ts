import { Failure, UsageError } from "../../host/errors.ts";
import { didYouMean } from "../../text/suggest.ts";
import type { Session } from "../../client/session.ts";
import { analyserFor } from "../../inventory/analyses.ts";
import { defectsIn } from "../../inventory/defects.ts";
import { type Inventory, takeInventory } from "../../inventory/inventory.ts";
import type { Machine } from "../../inventory/machine.ts";
import { type Hook, isDormant, type ReasonCode } from "../../inventory/model.ts";
import { located } from "../../inventory/report.ts";
import { readConfig } from "../../state/config.ts";
import { configFile } from "../../state/places.ts";
import { answer, type Operation } from "../../change/operation.ts";
import type { Check, Finding, Severity } from "../check.ts";

/** One finding of `doctor`. It holds no value from a settings file. */
export interface FindingReport {
  /** The id of the check that found it. */
  check: string;
  /** How much it matters. */
  severity: Severity;
  /** What is wrong, and its effect. */
  message: string;
  /** What to do about it. */
  remedy: string;
  /** The file that is responsible. */
  file?: string;
  /** The line in that file. */
  line?: number;
  /** The hook's id. */
  hook?: string;
}

/** Options of `doctor`. */
export interface DiagnoseRequest {
  /** The ids of checks to leave out. */
  skip?: readonly string[];
  /** Warnings fail too. */
  strict?: boolean;
}

/** What `doctor` found. */
export interface DoctorReport {
  /** The version of this shape. */
  schema: 1;
  /** Where the session would start. */
  folder: string;
  /** There is no error, and with `strict` no warning. */
  passed: boolean;
  /** The ids of the checks that ran. */
  checks: string[];
  /** How many hooks were found, running or not. */
  hooks: number;
  /** In the order of the checks. */
  findings: FindingReport[];
}

/** Hooks that are off on purpose, or where what they would do is beside the point. */
const NOT_EXAMINED: readonly (ReasonCode | undefined)[] = [
  "switched-off",
  "shadowed",
  "ignored-frontmatter",
];

function isExamined({ set, reason, entry }: Hook): boolean {
  const isStowed = entry.defect?.code === "parked" || entry.defect?.code === "repeated-key";
  return !isDormant(set) && !NOT_EXAMINED.includes(reason?.code) && !isStowed;
}

/** The checks that remain after `skip` and the configuration file. */
export function chooseChecks(
  session: Session,
  checks: readonly Check[],
  skip: readonly string[] = [],
) {
  const ids = checks.map(({ id }) => id);
  const complaint = (id: string) => `There is no check named "${id}".${didYouMean(id, ids)}`;
  const misspelt = skip.find((id) => !ids.includes(id));
  if (misspelt !== undefined) throw new UsageError(complaint(misspelt));
  const configured = readConfig(session).skip;
  const unknown = configured.find((id) => !ids.includes(id));
  if (unknown !== undefined) throw new Failure(`${configFile(session)}: ${complaint(unknown)}`);
  return checks.filter(({ id }) => !skip.includes(id) && !configured.includes(id));
}

/** Runs checks on an inventory. Each finding comes with the id of its check. */
export async function examine(machine: Machine, inventory: Inventory, checks: readonly Check[]) {
  const examination = {
    machine,
    inventory,
    hooks: inventory.hooks.filter(isExamined),
    defects: defectsIn(inventory),
    analyse: analyserFor(inventory),
  };
  const findings: (Finding & { check: string })[] = [];
  for (const { id, run } of checks) {
    for (const finding of await run(examination)) findings.push({ ...finding, check: id });
  }
  return findings;
}

export function findingReport(finding: Finding & { check: string }): FindingReport {
  const { check, severity, message, remedy, at, hook } = finding;
  return { check, severity, message, remedy, ...located(at), hook: hook?.id };
}

export function diagnoseWith(all: readonly Check[]): Operation<DiagnoseRequest, DoctorReport> {
  return async (machine, { skip, strict }) => {
    const { session } = machine;
    const checks = chooseChecks(session, all, skip);
    const inventory = await takeInventory(session);
    const findings = (await examine(machine, inventory, checks)).map(findingReport);
    return answer({
      schema: 1,
      folder: session.cwd,
      passed: findings.every(({ severity }) =>
        severity === "note" || (severity === "warning" && !strict)
      ),
      checks: checks.map(({ id }) => id),
      hooks: inventory.hooks.length,
      findings,
    });
  };
}
