/** Runs the managed hooks and the others one after the other, as the client does. */

import { asObject, type JsonObject } from "../../text/json.ts";
import type { Effect } from "../../client/protocol/effect.ts";
import type { Result } from "../../client/protocol/result.ts";
import { isSecondStage, secondPayload } from "../../client/protocol/stages.ts";
import type { Scope } from "../../inventory/model.ts";
import type { Circumstances } from "./choose.ts";
import type { Trial } from "./occurrence.ts";
import type { UntriedHook } from "./report.ts";
import type { Prepared, Ran } from "./run.ts";

export interface Plan {
  hooks: Prepared[];
  notTried: UntriedHook[];
}

type Finisher = Ran & { finish: number };

interface Steps {
  planFor(changes: Partial<Circumstances>): Promise<Plan>;
  run(hooks: Prepared[], payload: JsonObject): Promise<Finisher[]>;
  effectOf(results: readonly Result[]): Effect;
}

/** The results that a session would have, in the order of finishing. */
export function resultsOf(ran: readonly Finisher[]): Result[] {
  return ran.filter(({ counts }) => counts).toSorted((a, b) => a.finish - b.finish)
    .map(({ result }) => result);
}

export async function runInStages(
  { event, payload, call }: Trial,
  plan: Plan,
  { planFor, run, effectOf }: Steps,
): Promise<{ finished: Finisher[]; notTried: UntriedHook[] }> {
  const partOf = ({ hooks, notTried }: Plan, isSecond: boolean): Plan => {
    const belongs = (scope: Scope) => isSecondStage(event, scope === "managed") === isSecond;
    return {
      hooks: hooks.filter(({ hook }) => belongs(hook.set.scope)),
      notTried: notTried.filter(({ source }) => belongs(source.scope)),
    };
  };
  const first = partOf(plan, false);
  if (first.hooks.length === 0 || first.hooks.length === plan.hooks.length + plan.notTried.length) {
    return { finished: await run(plan.hooks, payload), notTried: plan.notTried };
  }
  const early = await run(first.hooks, payload);
  const results = resultsOf(early);
  const isRejected = effectOf(results).blockedBy === "invalid-input";
  const next = secondPayload(event, payload, results, isRejected);
  // An `if` is put to the rewritten input, so the hooks are chosen again.
  const changes = { call: call && { ...call, input: asObject(next?.tool_input) }, isHalted: !next };
  const second = partOf(await planFor(changes), true);
  const late = next ? await run(second.hooks, next) : [];
  return {
    // Managed hooks are declared first.
    finished: isSecondStage(event, true) ? [...late, ...early] : [...early, ...late],
    notTried: [...first.notTried, ...second.notTried],
  };
}
