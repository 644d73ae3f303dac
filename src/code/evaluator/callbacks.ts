/** Code that runs later: listeners, timers and promises. An async function itself runs at once. */

import type { Topic } from "../facts.ts";
import { callValue } from "./calls.ts";
import { choiceOf, mapChoice, narrowed, valueCell } from "./choices.ts";
import { assume, perhaps } from "./conditions.ts";
import type { Run } from "./run.ts";
import { ABSENT, alternativesOf, NOTHING, UNKNOWN, type Value } from "./values.ts";

export function isCallable(value: Value | undefined): value is Value {
  return value?.kind === "function" || value?.kind === "native";
}

/** Puts off `body`. With `topics` it may never run, and they say what that depends on. */
export function later(
  run: Run,
  queue: keyof Run["pending"],
  body: () => void,
  topics?: Topic[],
): void {
  const { flow } = run;
  // The branches that never got here leave it unset.
  const isDue = valueCell();
  isDue.value = ABSENT;
  flow.set(isDue, NOTHING);
  run.pending[queue].push(() => {
    const all = alternativesOf(narrowed(isDue.value ?? ABSENT));
    const due = all.filter(({ value }) => value !== ABSENT);
    if (due.length === 0) return;
    const follow = () => topics ? perhaps(run, topics, body) : body();
    if (due.length === all.length) return void follow();
    const [taken, skipped] = [due, all.filter((one) => !due.includes(one))];
    flow.fork([() => (assume(run, all, taken), follow()), () => assume(run, all, skipped)]);
  });
}

/** Runs what has been put off, and what that puts off in turn, or only until `isDone`. */
export function runPending(run: Run, isDone = () => false): void {
  const { events, timers } = run.pending;
  for (let next; !isDone() && (next = events.shift() ?? timers.shift());) next();
}

export function newPromise(run: Run, executor: Value, at: number): Value {
  const result = valueCell();
  run.flow.set(result, ABSENT);
  const resolve: Value = {
    kind: "native",
    call([value = NOTHING]) {
      // Only the first call counts.
      run.flow.set(
        result,
        mapChoice(result.value ?? ABSENT, (old) => old === ABSENT ? value : old),
      );
      return NOTHING;
    },
  };
  callValue(run, executor, { args: [resolve, UNKNOWN], at });
  return { kind: "promise", result };
}

export function awaited(run: Run, value: Value): Value {
  return mapChoice(value, (one) => {
    if (one.kind !== "promise") return one;
    const all = () => alternativesOf(narrowed(one.result.value ?? ABSENT));
    runPending(run, () => all().every(({ value }) => value !== ABSENT));
    return awaited(run, choiceOf(all().filter(({ value }) => value !== ABSENT && value !== one)));
  });
}
