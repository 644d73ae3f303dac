import { attempt, Failure, UsageError } from "../../host/errors.ts";
import type { Session } from "../../client/session.ts";
import { didYouMean } from "../../text/suggest.ts";
import { analyserFor } from "../../inventory/analyses.ts";
import type { Inventory } from "../../inventory/inventory.ts";
import { type Hook, isDormant, type ReasonCode } from "../../inventory/model.ts";
import { defectsIn } from "../../inventory/defects.ts";
import { located } from "../../inventory/report.ts";
import { readConfig } from "../../state/config.ts";
import { EMPTY_MEMORY, readMemory } from "../../state/memory.ts";
import { configFile } from "../../state/places.ts";
import { judgeGlobalHooks } from "../amplihack/plan.ts";
import type { Observation, Severity } from "./check.ts";
import { CHECKS } from "./checks.ts";

/** One finding of `doctor`. It holds no value from a settings file. */
export interface Finding {
  check: string;
  severity: Severity;
  message: string;
  remedy: string;
  file?: string;
  line?: number;
  /** The hook's id. */
  hook?: string;
}

export interface DoctorReport {
  schema: 1;
  folder: string;
  /** The ids of the checks that ran. */
  checks: string[];
  /** How many hooks were found, running or not. */
  hooks: number;
  findings: Finding[];
}

export type Observed = Observation & { check: string };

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

/** The ids of the checks that remain after `skip` and the configuration file. */
export function chooseChecks(session: Session, skip: readonly string[]): string[] {
  const ids = CHECKS.map(({ id }) => id);
  const complaint = (id: string) => `There is no check named "${id}".${didYouMean(id, ids)}`;
  const misspelt = skip.find((id) => !ids.includes(id));
  if (misspelt !== undefined) throw new UsageError(complaint(misspelt));
  const configured = readConfig(session).skip;
  const unknown = configured.find((id) => !ids.includes(id));
  if (unknown !== undefined) throw new Failure(`${configFile(session)}: ${complaint(unknown)}`);
  return ids.filter((id) => !skip.includes(id) && !configured.includes(id));
}

/** Runs checks on an inventory. It reads the disk and writes nothing. */
export async function observe(
  inventory: Inventory,
  checks: readonly string[],
): Promise<Observed[]> {
  const memory = attempt(() => readMemory(inventory.session)) ?? EMPTY_MEMORY;
  const examination = {
    inventory,
    hooks: inventory.hooks.filter(isExamined),
    defects: defectsIn(inventory),
    analyse: analyserFor(inventory),
    memory,
    verdicts: (await judgeGlobalHooks(inventory, { restored: memory.restored })).verdicts,
  };
  return CHECKS.filter(({ id }) => checks.includes(id))
    .flatMap(({ id, run }) => run(examination).map((found) => ({ ...found, check: id })));
}

export function findingOf({ check, severity, message, remedy, at, hook }: Observed): Finding {
  return { check, severity, message, remedy, ...located(at), hook: hook?.id };
}

export async function doctorReport(inventory: Inventory, checks: string[]): Promise<DoctorReport> {
  const findings = (await observe(inventory, checks)).map(findingOf);
  return {
    schema: 1,
    folder: inventory.session.cwd,
    checks,
    hooks: inventory.hooks.length,
    findings,
  };
}
