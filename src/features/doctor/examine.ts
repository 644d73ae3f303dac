import { Failure, UsageError } from "../../host/errors.ts";
import { whenLoaded } from "../../host/lazy.ts";
import { didYouMean } from "../../text/suggest.ts";
import type { Session } from "../../client/session.ts";
import { conductOfHook } from "../../inventory/conducts.ts";
import { defectsIn } from "../../inventory/defects.ts";
import type { Inventory } from "../../inventory/inventory.ts";
import type { Machine } from "../../inventory/machine.ts";
import { type Hook, isDormant, type ReasonCode } from "../../inventory/model.ts";
import { nameOf } from "../../inventory/names.ts";
import { type Ignored, readConfig } from "../../state/config.ts";
import { configFile } from "../../state/places.ts";
import type { Check, Examination, Finding, Safety } from "../check.ts";
import { rateFixes } from "./fixable.ts";

/** What doctor looks for. */
export interface Selection {
  checks: readonly Check[];
  ignore: readonly Ignored[];
}

/** A finding, with the id of its check. */
export interface Found extends Finding {
  check: string;
  /** Which flag applies its fix. Undefined where hookwarden may not. */
  fixable?: Safety;
}

export interface Examined extends Examination {
  findings: Found[];
  /** The findings that the configuration silences. */
  silenced: Found[];
}

/** Hooks that are off on purpose, or where what they would do is beside the point. */
const NOT_EXAMINED: readonly (ReasonCode | undefined)[] = [
  "switched-off",
  "shadowed",
  "ignored-frontmatter",
];

export function isExamined({ set, reason, entry }: Hook): boolean {
  const isStowed = entry.defect?.code === "parked" || entry.defect?.code === "repeated-key";
  return !isDormant(set) && !NOT_EXAMINED.includes(reason?.code) && !isStowed;
}

/** What remains after `skip` and the configuration file. */
export function select(
  session: Session,
  checks: readonly Check[],
  skip: readonly string[] = [],
): Selection {
  const ids = checks.map(({ id }) => id);
  const complaint = (id: string) => `There is no check named "${id}".${didYouMean(id, ids)}`;
  const misspelt = skip.find((id) => !ids.includes(id));
  if (misspelt !== undefined) throw new UsageError(complaint(misspelt));
  const { skip: configured, ignore } = readConfig(session);
  const unknown = [...configured, ...ignore.map(({ check }) => check)]
    .find((id) => !ids.includes(id));
  if (unknown !== undefined) throw new Failure(`${configFile(session)}: ${complaint(unknown)}`);
  return {
    checks: checks.filter(({ id }) => !skip.includes(id) && !configured.includes(id)),
    ignore,
  };
}

export function ignoredKey({ check, hook }: Ignored): string {
  return `${check} ${hook}`;
}

function silencer(ignore: readonly Ignored[]): (found: Found) => boolean {
  const keys = new Set(ignore.map(ignoredKey));
  return ({ check, hook }) =>
    keys.size > 0 && !!hook &&
    [hook.id, nameOf(hook.entry)].some((word) => keys.has(ignoredKey({ check, hook: word })));
}

/** `barred` has the real paths of files that are known to take no fix. */
export async function examine(
  machine: Machine,
  inventory: Inventory,
  { checks, ignore }: Selection,
  barred: ReadonlySet<string> = new Set(),
): Promise<Examined> {
  const examination = {
    machine,
    inventory,
    hooks: inventory.hooks.filter(isExamined),
    defects: defectsIn(inventory),
  };
  // The checks cannot wait for a parser to load, so each hook's code is followed ahead of them.
  await whenLoaded(() => examination.hooks.forEach((hook) => conductOfHook(inventory, hook)));
  const all: Found[] = [];
  for (const { id, run } of checks) {
    for (const finding of await run(examination, all)) all.push({ ...finding, check: id });
  }
  const isSilenced = silencer(ignore);
  const { kept = [], silenced = [] } = Object.groupBy(
    all,
    (found) => isSilenced(found) ? "silenced" : "kept",
  );
  return {
    ...examination,
    findings: rateFixes(inventory, kept, silenced, barred),
    silenced,
  };
}
