import { Failure } from "../../host/errors.ts";
import { withScratchFolder } from "../../host/processes.ts";
import type { JsonObject } from "../../text/json.ts";
import { counted } from "../../text/words.ts";
import { combine, type Effect, refusedEarly } from "../../client/protocol/effect.ts";
import type { Result } from "../../client/protocol/result.ts";
import { type Inventory, takeInventory } from "../../inventory/inventory.ts";
import { hooksNamed } from "../../inventory/lookup.ts";
import { type Hook, isLive } from "../../inventory/model.ts";
import { occurrenceOf } from "../../inventory/occurrence.ts";
import { resolveHooks } from "../../inventory/resolve.ts";
import { answer, type Operation } from "../../change/operation.ts";
import { choose, type Circumstances } from "./choose.ts";
import { withFlaws } from "./flaws.ts";
import { notesOn } from "./notes.ts";
import { trialOf } from "./occurrence.ts";
import { isRace } from "./race.ts";
import { mayReply, questionAfter, withoutAskRules, withoutAsks, withReply } from "./reply.ts";
import type { TryReport, TryRequest } from "./report.ts";
import { rulingOn } from "./rules.ts";
import { prepare, type Prepared, runAll } from "./run.ts";
import { concealerFor, maskedEffect, maskedPayload, plannedRun, runReport } from "./shown.ts";
import { type Plan, resultsOf, runInStages } from "./stages.ts";
import { type Permit, permitFor } from "./trust.ts";
import { unknownIn } from "./unknown.ts";
import { breaksIn, sentenceOn, shortfallsOf, verdictOf } from "./verdict.ts";

/** Stands for the temporary folder in a dry run, which makes none. */
const NO_SCRATCH = "/TEMPORARY";

type Found = Pick<
  TryReport,
  "verdict" | "answer" | "unknown" | "effect" | "runs" | "planned" | "notTried"
>;

function isPassed(found: Found, { expect }: TryRequest): boolean {
  if (expect) return shortfallsOf(found, expect).length === 0;
  return breaksIn(found).length === 0 && found.unknown.every(({ code }) => code !== "refused");
}

async function hooksAskedFor(
  { hooks }: Inventory,
  { ids = [], event }: TryRequest,
): Promise<Hook[]> {
  const named = new Set<Hook>();
  for (const id of ids) {
    const twins = await hooksNamed(hooks, id, event);
    named.add(twins.find(isLive) ?? twins[0]);
  }
  return [...named];
}

export interface Tried {
  report: TryReport;
  /** Unmasked, to be compared and never shown. A dry run has none. */
  effect?: Effect;
}

/** One occurrence. The inventory and the permit are given, since many can share them. */
export async function tryOnce(
  inventory: Inventory,
  permit: Permit,
  request: TryRequest,
  scratch: string,
): Promise<Tried> {
  const { dryRun = false, signal } = request;
  const { session } = inventory;
  const named = await hooksAskedFor(inventory, request);
  const trial = trialOf(inventory, named, request, scratch);
  const { event, value, payload, call } = trial;
  const ruling = await rulingOn(inventory, trial);
  const matching = resolveHooks(inventory, inventory.sets, { event, value });
  async function planFor(changes: Partial<Circumstances>): Promise<Plan> {
    const circumstances = { matching, named, call, ruling, permit, ...changes };
    const { chosen, notTried } = await choose(circumstances);
    return { hooks: chosen.map((one) => prepare(inventory, permit, one, scratch)), notTried };
  }
  const plan = await planFor({});
  const candidates = named.length > 0 ? named : matching;
  const grounds = { ...trial, inventory, permit, ruling, candidates };
  const isEmpty = plan.hooks.length + plan.notTried.length === 0;
  const report = (found: Found, effect?: Effect): TryReport => ({
    schema: 1,
    dryRun,
    event,
    match: value,
    ...found,
    // Masking it costs as much as judging the hook, and most callers never look.
    get payload() {
      return maskedPayload(payload);
    },
    notes: notesOn({ ...trial, inventory, request, isEmpty }, effect),
    passed: isPassed(found, request),
  });
  if (dryRun) {
    const { hooks, notTried } = plan;
    const conceal = concealerFor(hooks);
    const planned = hooks.map((hook) => plannedRun(session.cwd, hook, conceal));
    const count = planned.filter(({ refusal }) => !refusal).length;
    const verdict = `${counted(count, "hook")} would run.`;
    const unknown = unknownIn({ ...grounds, ...plan });
    return { report: report({ verdict, unknown, runs: [], planned, notTried }) };
  }

  const run = async (hooks: Prepared[], input: JsonObject) => {
    const finished = await runAll(session, hooks, input, scratch, signal);
    if (signal?.aborted) throw new Failure("Interrupted. The hooks were ended");
    return finished;
  };
  const isOpen = mayReply(inventory, trial, request);
  const judge = isOpen ? withoutAskRules(ruling) : ruling;
  const effectOf = (order: readonly Result[]) => combine(event, payload, order, judge);
  const { finished, notTried } = await runInStages(trial, plan, { planFor, run, effectOf });
  const ran = await withFlaws(inventory, finished);
  const conceal = concealerFor([...plan.hooks, ...ran]);
  const results = resultsOf(ran);
  const effectFrom = (some: Result[]) => ruling.skipsHooks ? refusedEarly(event) : effectOf(some);
  const question = isOpen &&
    questionAfter(effectFrom(withoutAsks(results)), trial, ruling, request);
  const own = effectFrom(question ? withoutAsks(results) : results);
  const reply = question ? await tryOnce(inventory, permit, question, scratch) : undefined;
  const effect = withReply(own, reply?.effect);
  const causes = unknownIn({
    ...grounds,
    hooks: ran,
    notTried,
    effect,
    isRace: isRace(results, effectOf),
  });
  const unknown = [
    ...new Map([...causes, ...reply?.report.unknown ?? []].map((one) => [one.message, one]))
      .values(),
  ];
  const sentence = sentenceOn(event, value, effect);
  const isKnown = unknown.length === 0;
  const found: Found = {
    verdict: isKnown
      ? sentence
      : ran.length > 0
      ? `Not known. Going by this run: ${sentence}`
      : "No hook was run, so what the client would do is not known.",
    answer: isKnown ? verdictOf(effect) : "unknown",
    unknown,
    effect: maskedEffect(withReply(own, reply?.report.effect), conceal),
    runs: [...ran.map((one) => runReport(one, conceal)), ...reply?.report.runs ?? []],
    notTried: [...notTried, ...reply?.report.notTried ?? []],
  };
  return { report: report(found, effect), effect };
}

/** Runs hooks on a sample occurrence, and says what the client would do. The hooks really run. */
export const tryHooks: Operation<TryRequest, TryReport> = async ({ session }, request) => {
  await occurrenceOf(request);
  const inventory = await takeInventory(session);
  const permit = await permitFor(inventory, request.trust);
  const tryIn = (scratch: string) => tryOnce(inventory, permit, request, scratch);
  const { report } = await (request.dryRun ? tryIn(NO_SCRATCH) : withScratchFolder(tryIn));
  return answer(report);
};
