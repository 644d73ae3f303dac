import { type Place, placeIn } from "../text/document.ts";
import type { JsonPath } from "../text/json.ts";
import type { Analysis } from "../shell/analysis.ts";
import type { Analyser } from "../inventory/analyses.ts";
import type { PlacedDefect } from "../inventory/defects.ts";
import type { Inventory } from "../inventory/inventory.ts";
import type { Machine } from "../inventory/machine.ts";
import type { Hook } from "../inventory/model.ts";

/** An error fails `doctor`, a warning does with `--strict`, and a note never does. */
export type Severity = "error" | "warning" | "note";

/** What a check has found. Only `fix` may hold anything from a settings file. */
export interface Finding {
  severity: Severity;
  /** What is wrong, and its effect. */
  message: string;
  remedy: string;
  at?: Place;
  hook?: Hook;
  /** The corrected text, which `list ID` shows and `doctor` never does. */
  fix?: string;
}

/** What every check is given. */
export interface Examination {
  machine: Machine;
  inventory: Inventory;
  /** The hooks that are meant to run here, including those that a defect has cost. */
  hooks: readonly Hook[];
  defects: readonly PlacedDefect[];
  analyse: Analyser;
}

/** What a feature contributes to `doctor`. */
export interface Check<Result = Finding[] | Promise<Finding[]>> {
  id: string;
  run(examination: Examination): Result;
}

/** The line of one of a handler's fields, or with `inGroup`, of one of its group's. */
export function fieldPlace({ set, entry }: Hook, field: string, inGroup = false): Place {
  const owner: JsonPath = inGroup && entry.group ? entry.path.slice(0, -2) : entry.path;
  return placeIn(set.document, [...owner, field]);
}

type Judge<T extends unknown[]> = (...given: T) => Finding | false | undefined;

/** A check that looks at each hook on its own. */
export function hookCheck(id: string, judge: Judge<[Hook, Examination]>): Check {
  return {
    id,
    run: (examination) =>
      examination.hooks.flatMap((hook) => {
        const finding = judge(hook, examination);
        return finding ? { at: hook.place, hook, ...finding } : [];
      }),
  };
}

/** A check of each command that can be parsed. It stays quiet about the others. */
export function commandCheck(id: string, judge: Judge<[Analysis, Hook, Examination]>): Check {
  return hookCheck(id, (hook, examination) => {
    const analysis = examination.analyse(hook);
    const finding = analysis && judge(analysis, hook, examination);
    return finding && { at: fieldPlace(hook, "command"), ...finding };
  });
}

/** A check that reports the inventory's defects of some kinds. */
export function defectCheck(
  id: string,
  isMine: (placed: PlacedDefect) => boolean,
  advise: (placed: PlacedDefect) => Pick<Finding, "remedy" | "fix">,
): Check {
  return {
    id,
    run: ({ defects }) =>
      defects.filter(isMine).map((placed) => ({
        severity: placed.defect.fatal ? "error" : "warning",
        message: placed.message,
        at: placed.at,
        hook: placed.hooks[0],
        ...advise(placed),
      })),
  };
}

/** A check that reports once for each distinct reason among the hooks that it selects. */
export function reasonCheck(
  id: string,
  select: (hook: Hook) => boolean,
  describe: (first: Hook, count: number) => Omit<Finding, "hook">,
): Check<Finding[]> {
  return {
    id,
    run(examination) {
      const hooks = examination.inventory.hooks.filter(select);
      const groups = Map.groupBy(
        hooks,
        ({ reason, place }) => `${reason?.message} ${(reason?.at ?? place).file}`,
      );
      return [...groups.values()].flatMap(([first, ...rest]) =>
        first
          ? {
            at: first.reason?.at ?? first.place,
            hook: rest.length === 0 ? first : undefined,
            ...describe(first, rest.length + 1),
          }
          : []
      );
    },
  };
}
