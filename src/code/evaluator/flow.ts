/**
 * The state of one run through the code. There is only ever one: a branch is followed from a mark,
 * its end is noted, and its changes are taken back for the next branch. Then the ends are joined.
 */

import type { Facts, Guard, Print, Route, Topic } from "../facts.ts";
import { distinct, withPrints } from "../routes.ts";
import type { Jump } from "../syntax/tree.ts";
import { choiceOf, newWay } from "./choices.ts";
import { type Cell, NOTHING, UNKNOWN, type Value, type Way } from "./values.ts";

export interface Mark {
  changeCount: number;
  guards: readonly Guard[];
  jumpCount: number;
}

/** The state at the end of one branch, as far as it differs from that at a mark. */
export interface End {
  changes: ReadonlyMap<Cell<unknown>, unknown>;
  routes: readonly Route[];
  guards: readonly Guard[];
  value: Value;
}

/** Python's `exit` is an exception, which `finally` and a bare `except` see on its way out. */
export type Departure = Jump | "exit";

/** How far a way is followed through later ones. Stopping early only keeps a route too many. */
const MAX_DETOURS = 2;

interface Landing {
  mark: Mark;
  ends: End[];
}

export function topicsOf(guards: readonly Guard[]): Topic[] {
  return [...new Set(guards.flatMap(({ topics }) => topics))];
}

export class Flow {
  /** Empty when nothing reaches this point. */
  routes: readonly Route[] = [{ prints: [], isOpaque: false, status: 0 }];
  guards: readonly Guard[] = [];
  readonly #changes: { cell: Cell<unknown>; before: unknown }[] = [];
  readonly #landings: Partial<Record<Departure, Landing>> = {};
  readonly #printOrder = new Map<Print, number>();
  /** How many branches have jumped away and not landed yet. */
  #jumpCount = 0;

  /** `spend` is told of work whose amount depends on the code. */
  constructor(readonly facts: Facts, readonly spend: (steps: number) => void) {}

  set<T>(cell: Cell<T>, value: T | undefined): void {
    this.#changes.push({ cell, before: cell.value });
    cell.value = value;
  }

  print(print: Print): void {
    if (!this.#printOrder.has(print)) this.#printOrder.set(print, this.#printOrder.size);
    this.spend(this.routes.length);
    this.routes = this.routes.map((route) => withPrints(route, [print]));
  }

  mark(): Mark {
    return { changeCount: this.#changes.length, guards: this.guards, jumpCount: this.#jumpCount };
  }

  /** The end of the current branch, unless nothing reaches it. */
  end({ changeCount }: Mark, value: Value = NOTHING): End[] {
    const { routes, guards } = this;
    if (routes.length === 0) return [];
    const changes = new Map<Cell<unknown>, unknown>();
    for (const { cell } of this.#changes.slice(changeCount)) {
      if (!cell.frame?.isOver) changes.set(cell, cell.value);
    }
    this.spend(changes.size >> 3);
    return [{ changes, routes, guards, value }];
  }

  /** Whether the code since `mark` has left everything that was there before it as it was. */
  hasOnlyAddedSince({ changeCount, jumpCount }: Mark): boolean {
    const added = new Set<Cell<unknown>>();
    return jumpCount === this.#jumpCount &&
      this.#changes.slice(changeCount).every(({ cell, before }) =>
        before === undefined ? added.add(cell) : added.has(cell) || "meeting" in cell
      );
  }

  /** Those of the current routes that can have taken all of these ways, going by what they printed. */
  routesThrough(ways: readonly Way[]): readonly Route[] {
    const mayHaveTaken = (route: Route, way: Way, depth: number): boolean => {
      const { lastPrints, printCount, value: through } = way;
      const isEarlier = (print: Print) => (this.#printOrder.get(print) ?? 0) < printCount;
      if (lastPrints && !lastPrints.has(route.prints.findLast(isEarlier))) return false;
      return typeof through !== "object" || depth === MAX_DETOURS ||
        through.some((later) => mayHaveTaken(route, later, depth + 1));
    };
    return this.routes.filter((route) => ways.every((way) => mayHaveTaken(route, way, 0)));
  }

  /** Goes on from any of these ends, still under the tests that led to them. */
  resume(mark: Mark, ends: readonly End[]): Value {
    for (const { cell, before } of this.#changes.splice(mark.changeCount).reverse()) {
      cell.value = before;
    }
    const [first] = ends;
    if (!first || ends.length === 1) {
      first?.changes.forEach((value, cell) => this.set(cell, value));
      this.routes = first?.routes ?? [];
      this.guards = first?.guards ?? mark.guards;
      return first?.value ?? UNKNOWN;
    }
    const isAlike = ends.every(({ routes }) => routes === first.routes);
    const meeting = {};
    const taken = ends.map((end) => {
      const way = newWay(meeting, end.guards.filter((guard) => !mark.guards.includes(guard)));
      if (!isAlike) way.lastPrints = new Set(end.routes.map(({ prints }) => prints.at(-1)));
      way.printCount = this.#printOrder.size;
      return { ...end, ways: [way] };
    });
    const cells = new Set(ends.flatMap(({ changes }) => [...changes.keys()]));
    this.spend(cells.size * ends.length >> 2);
    for (const cell of cells) {
      const value = cell.join(taken.map(({ changes, ways }) => (
        { value: changes.has(cell) ? changes.get(cell) : cell.value, ways }
      )));
      if (value !== cell.value) this.set(cell, value);
    }
    this.routes = isAlike
      ? first.routes
      : distinct(this.facts, ends.flatMap(({ routes }) => routes));
    if (!isAlike) this.spend(this.routes.length);
    const passed = taken.flatMap(({ ways }) => ways.flatMap(({ guards }) => guards));
    const isEnclosing = passed.some(({ isEnclosing }) => isEnclosing);
    const isMatch = passed.some(({ isMatch }) => isMatch);
    const hasFailed = ends.every(({ guards }) => topicsOf(guards).includes("failure"));
    const topics = topicsOf(passed).filter((topic) => topic !== "failure" || hasFailed);
    this.guards = [...mark.guards, { topics, isEnclosing, isMatch }];
    return ends.every(({ value }) => value === first.value) ? first.value : choiceOf(taken);
  }

  /** Goes on after the construct that began at `mark`. Its tests matter only if a branch has left. */
  join(mark: Mark, ends: readonly End[]): Value {
    const value = this.resume(mark, ends);
    this.#leaveTests(mark);
    return value;
  }

  #leaveTests({ guards, jumpCount }: Mark): void {
    const passed = this.#jumpCount > jumpCount
      ? this.guards.filter((one) => !guards.includes(one))
      : [];
    const last = guards.at(-1);
    // Tests that were passed one after another make one guard, so that the list stays short.
    const earlier = last && !last.isEnclosing ? [last] : [];
    const topics = topicsOf([...earlier, ...passed]).filter((topic) => topic !== "failure");
    this.guards = passed.length === 0 ? guards : [
      ...guards.slice(0, guards.length - earlier.length),
      { topics, isEnclosing: false, isMatch: false },
    ];
  }

  /** Follows each of several branches from here, and goes on from where they end. */
  fork(branches: readonly (() => Value | void)[]): Value {
    const mark = this.mark();
    const start = this.end(mark);
    return this.join(
      mark,
      branches.flatMap((follow) => {
        this.resume(mark, start);
        return this.end(mark, follow() ?? NOTHING);
      }),
    );
  }

  /** Adds a test that holds from here to the end of the branch. */
  guard(topics: readonly Topic[], isMatch = false): void {
    this.guards = [...this.guards, { topics, isEnclosing: true, isMatch }];
  }

  /** Ends the current routes here. */
  stop(): void {
    if (this.routes.length > 0) this.#jumpCount++;
    this.routes = [];
  }

  /** Leaves for the nearest construct that takes this departure. Says whether there is one. */
  jump(departure: Departure, value?: Value): boolean {
    const landing = this.#landings[departure];
    if (!landing) return false;
    landing.ends.push(...this.end(landing.mark, value));
    this.stop();
    return true;
  }

  /** Runs `body`, and gives the ends of the branches that jump out of it in each of these ways. */
  collect(mark: Mark, departures: readonly Departure[], body: () => void): End[][] {
    const outer = departures.map((departure) => this.#landings[departure]);
    const landings = departures.map((departure): Landing =>
      this.#landings[departure] = { mark, ends: [] }
    );
    body();
    departures.forEach((departure, index) => this.#landings[departure] = outer[index]);
    for (const { ends } of landings) this.#jumpCount -= ends.length;
    return landings.map(({ ends }) => ends);
  }

  /** Runs a function's or a loop's body, and goes on from its end and from each jump out of it. */
  within(departures: readonly Departure[], body: () => void, lastValue?: Value): Value {
    const mark = this.mark();
    const landed = this.collect(mark, departures, body).flat();
    if (landed.length > 0) return this.join(mark, [...landed, ...this.end(mark, lastValue)]);
    return lastValue ?? NOTHING;
  }
}
