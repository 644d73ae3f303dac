import type { Outcome } from "../../client/protocol/result.ts";
import type { RanHook } from "./ran_hooks.ts";
import { detached, type Run } from "./run.ts";
import { type Upshot, upshotOf, worseOf } from "./upshot.ts";

/** A run as one record shows it, or both. */
export interface Sighting {
  time: number;
  hook: RanHook;
  subject?: string;
  exitCode?: number;
  durationMs?: number;
  upshot: Upshot;
  /** The record itself says which hook it was. */
  isNamed: boolean;
  processId?: string;
  /** The debug log may have an earlier line about the same run. */
  isSequel: boolean;
  /** The transcript that holds it, if one does. */
  transcript?: string;
}

/** A cut of a line that is shorter than this is a copy already. */
const SHORT_CHARS = 13;

export function sightingOf(
  run: Run,
  hook: RanHook,
  keepsStderr: boolean,
  transcript?: string,
): Sighting {
  const { time, subject, exitCode, durationMs, processId } = run;
  return {
    time,
    hook,
    subject: subject && subject.length >= SHORT_CHARS ? detached(subject) : subject,
    exitCode,
    durationMs,
    upshot: upshotOf(run, keepsStderr),
    isNamed: run.command !== undefined,
    processId: processId && detached(processId),
    isSequel: !!transcript || !!run.isSequel || (!!processId && run.stated !== "background"),
    transcript,
  };
}

/** How many runs may end between a run's line in the debug log and its line in a transcript. */
const WINDOW = 250;

/** Runs of one hook that end this close together may be in either order in the two records. */
const OVERLAP_MS = 2000;
const MAX_RIVALS = 16;

/** After a tool, a transcript does not tell a timeout from any other cancellation. */
function endsAlike({ upshot: logged }: Sighting, { upshot: { outcome } }: Sighting): boolean {
  return logged.outcome === outcome || (logged.outcome === "timeout" && outcome === "cancelled");
}

function couldBe(logged: Sighting, run: Sighting): boolean {
  const [one, other] = [logged.hook, run.hook];
  if (logged.transcript || one.event !== other.event) return false;
  if (run.subject !== undefined && run.subject !== logged.subject) return false;
  if (one.command === other.command) return true;
  // A hook that is gone from the inventory may go by its status message in a transcript.
  const isRenamed = !one.id && !other.id && run.durationMs !== undefined &&
    run.durationMs === logged.durationMs;
  return isRenamed || (endsAlike(logged, run) &&
    (!logged.isNamed || !run.isNamed || (!one.id && !other.id && run.durationMs === undefined)));
}

function likeness(logged: Sighting, run: Sighting): number {
  return (endsAlike(logged, run) ? 4 : 0) +
    (logged.durationMs === run.durationMs ? 2 : 0) + (logged.hook === run.hook ? 1 : 0);
}

/** Holds the latest runs of a session back, so that a later line about one can be joined to it. */
export class RecentRuns {
  readonly #runs: Sighting[] = [];
  /** How many of the debug log's runs left unjoined, by hook and outcome. */
  readonly #gone = new Map<RanHook, Partial<Record<Outcome, number>>>();

  get isFull(): boolean {
    return this.#runs.length >= 2 * WINDOW;
  }

  /** `isNew` says that the debug log cannot hold this run. */
  add(run: Sighting, isNew: boolean): void {
    const { isSequel } = run;
    const earlier = isSequel && !isNew ? this.#find(run) : undefined;
    if (earlier) {
      earlier.upshot = worseOf(earlier.upshot, run.upshot);
      earlier.transcript = run.transcript;
      earlier.durationMs ??= run.durationMs;
      if (run.processId) earlier.exitCode ??= run.exitCode;
      if (!earlier.isNamed && run.isNamed) earlier.hook = run.hook;
    } else if (!isSequel || isNew || !this.#hasGone(run)) this.#runs.push(run);
  }

  takeOlder(): Sighting[] {
    const older = this.#runs.splice(0, WINDOW);
    for (const { hook, transcript, upshot: { outcome } } of older) {
      if (transcript) continue;
      const counts = this.#gone.get(hook) ?? {};
      counts[outcome] = (counts[outcome] ?? 0) + 1;
      this.#gone.set(hook, counts);
    }
    return older;
  }

  takeAll(): Sighting[] {
    return this.#runs.splice(0);
  }

  #hasGone({ hook, upshot: { outcome } }: Sighting): boolean {
    const counts = this.#gone.get(hook);
    if (!counts?.[outcome]) return false;
    counts[outcome]--;
    return true;
  }

  #find(run: Sighting): Sighting | undefined {
    const runs = this.#runs;
    if (run.processId) return runs.findLast(({ processId }) => processId === run.processId);
    let [best, rivals]: [Sighting | undefined, number] = [undefined, 0];
    for (let index = runs.length - 1; index >= 0 && rivals < MAX_RIVALS; index--) {
      const logged = runs[index] as Sighting;
      if (best && (rivals++, logged.time < best.time - OVERLAP_MS)) break;
      if (!couldBe(logged, run)) continue;
      if (!best || likeness(logged, run) > likeness(best, run)) best = logged;
    }
    return best;
  }
}
