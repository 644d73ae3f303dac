/**
 * The state of one run through the code. There is only ever one: a branch is followed from a mark,
 * its end is noted, and its changes are taken back for the next branch. Then the ends are joined.
 */

import type { Facts, Guard, Print, Route, Topic } from "../facts.ts";
import { distinct, withPrints } from "../routes.ts";
import type { Jump } from "../syntax/tree.ts";
import { choiceOf, newMeeting, newWay } from "./choices.ts";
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
  const all: Topic[] = [];
  for (const { topics } of guards) for (const one of topics) if (!all.includes(one)) all.push(one);
  return all;
}

function guardsSince(mark: Mark, guards: readonly Guard[]): Guard[] {
  return guards.filter((guard) => !mark.guards.includes(guard));
}

/** Whether one of these ends is reached with no test that picks out some input. */
function hasWideEnd(mark: Mark, ends: readonly End[]): boolean {
  return ends.some(({ guards }) => guardsSince(mark, guards).every(({ isWide }) => isWide));
}

const NO_CHANGES: End["changes"] = new Map();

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
    if (this.#changes.length === changeCount) {
      return [{ changes: NO_CHANGES, routes, guards, value }];
    }
    const changes = new Map<Cell<unknown>, unknown>();
    this.#changes.slice(changeCount).forEach(({ cell }) => {
      if (!cell.frame?.isOver) changes.set(cell, cell.value);
    });
    this.spend(changes.size >> 3);
    return [{ changes, routes, guards, value }];
  }

  /** Whether the code since `mark` has left everything that was there before it as it was. */
  hasOnlyAddedSince({ changeCount, jumpCount }: Mark): boolean {
    const added = new Set<Cell<unknown>>();
    return jumpCount === this.#jumpCount &&
      this.#changes.slice(changeCount).every(({ cell, before }) =>
        before === undefined ? added.add(cell) : added.has(cell) || "ways" in cell
      );
  }

  /** Those of the current routes that can have taken all of these ways, going by what they printed. */
  routesThrough(ways: readonly Way[]): readonly Route[] {
    const mayHaveTaken = (route: Route, way: Way, depth: number): boolean => {
      const { lastPrints, printCount, meeting: { value: allowed } } = way;
      const through = typeof allowed === "object" ? allowed.get(way) : undefined;
      const isEarlier = (print: Print) => (this.#printOrder.get(print) ?? 0) < printCount;
      if (lastPrints && !lastPrints.has(route.prints.findLast(isEarlier))) return false;
      return !through || depth === MAX_DETOURS ||
        through.some((later) => mayHaveTaken(route, later, depth + 1));
    };
    return this.routes.filter((route) => ways.every((way) => mayHaveTaken(route, way, 0)));
  }

  /** Takes back all since `mark`, and goes on with what these ends have between them. */
  #merge(mark: Mark, ends: readonly End[]): Value {
    const changes = this.#changes;
    for (let last; changes.length > mark.changeCount && (last = changes.pop());) {
      last.cell.value = last.before;
    }
    const [first] = ends;
    this.routes = first?.routes ?? [];
    if (!first || ends.length === 1) {
      first?.changes.forEach((value, cell) => this.set(cell, value));
      return first?.value ?? UNKNOWN;
    }
    const isAlike = ends.every(({ routes }) => routes === first.routes);
    if (!isAlike) {
      this.routes = distinct(this.facts, ends.flatMap(({ routes }) => routes));
      this.spend(this.routes.length);
    }
    const hasOneValue = ends.every(({ value }) => value === first.value);
    if (hasOneValue && ends.every(({ changes }) => changes.size === 0)) return first.value;
    const meeting = newMeeting();
    const cells = new Set<Cell<unknown>>();
    const taken = ends.map(({ changes, routes, guards, value }) => {
      const way = newWay(meeting, guardsSince(mark, guards));
      if (!isAlike) way.lastPrints = new Set(routes.map(({ prints }) => prints.at(-1)));
      way.printCount = this.#printOrder.size;
      changes.forEach((_, cell) => cells.add(cell));
      return { changes, value, ways: [way] };
    });
    this.spend(cells.size * ends.length >> 2);
    cells.forEach((cell) => {
      const value = cell.join(taken.map(({ changes, ways }) => (
        { value: changes.has(cell) ? changes.get(cell) : cell.value, ways }
      )));
      if (value !== cell.value) this.set(cell, value);
    });
    return hasOneValue ? first.value : choiceOf(taken);
  }

  /** Goes on from any of these ends, still under the tests that led to them. */
  resume(mark: Mark, ends: readonly End[]): Value {
    this.guards = ends[0]?.guards ?? mark.guards;
    if (ends.length > 1) {
      const passed = ends.flatMap(({ guards }) => guardsSince(mark, guards));
      const hasFailed = ends.every(({ guards }) => topicsOf(guards).includes("failure"));
      this.guards = [...mark.guards, {
        topics: topicsOf(passed).filter((topic) => topic !== "failure" || hasFailed),
        isEnclosing: passed.some(({ isEnclosing }) => isEnclosing),
        isMatch: passed.some(({ isMatch }) => isMatch),
        isWide: hasWideEnd(mark, ends),
      }];
    }
    return this.#merge(mark, ends);
  }

  /** Goes on after the construct that began at `mark`. Its tests matter only if a branch has left. */
  join(mark: Mark, ends: readonly End[]): Value {
    const { guards, jumpCount } = mark;
    const passed = this.#jumpCount > jumpCount
      ? ends.flatMap((end) => guardsSince(mark, end.guards))
      : [];
    this.guards = guards;
    if (passed.length > 0) {
      // Tests that were passed one after another make one guard, so that the list stays short.
      const kept = guards.at(-1)?.isEnclosing === false ? guards.length - 1 : guards.length;
      const topics = topicsOf([...guards.slice(kept), ...passed]).filter((one) =>
        one !== "failure"
      );
      const isWide = hasWideEnd(mark, ends) && guards.slice(kept).every(({ isWide }) => isWide);
      this.guards = [...guards.slice(0, kept), {
        topics,
        isEnclosing: false,
        isMatch: false,
        isWide,
      }];
    }
    return this.#merge(mark, ends);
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
  guard(topics: readonly Topic[], isWide = false): void {
    this.guards = [...this.guards, { topics, isEnclosing: true, isMatch: false, isWide }];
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
  within(departure: Departure, body: () => void, lastValue?: Value): Value {
    const mark = this.mark();
    const [landed = []] = this.collect(mark, [departure], body);
    if (landed.length > 0) return this.join(mark, [...landed, ...this.end(mark, lastValue)]);
    return lastValue ?? NOTHING;
  }
}
