import { LIMITS } from "../host/limits.ts";
import type { Facts, Print, Route, Spot } from "./facts.ts";

function isRepeat(a: Route, b: Route): boolean {
  return a.prints === b.prints && a.status === b.status && a.exit === b.exit &&
    a.isOpaque === b.isOpaque && !a.statusGap === !b.statusGap;
}

/** Picks the shortest routes that between them have every place that `spotsOf` gives. */
function covering(routes: readonly Route[], spotsOf: (route: Route) => readonly Spot[]): Route[] {
  const seen = new Set<string>();
  return routes.filter((route) => {
    const { size } = seen;
    for (const { code, offset } of spotsOf(route)) {
      seen.add(`${code.file} ${offset} ${route.status}`);
    }
    return seen.size > size;
  });
}

function decisionsOf({ exit, prints }: Route): Spot[] {
  return [...exit ? [exit] : [], ...prints.filter(({ stream }) => stream === "stdout")];
}

/**
 * Drops repeats. Every test can double the routes, so past the limit those go first that only put
 * together what others have. If a decision is lost all the same, that is a gap.
 */
export function distinct(facts: Facts, routes: readonly Route[]): readonly Route[] {
  if (routes.length < 2) return routes;
  const unique: Route[] = [];
  for (const route of routes) {
    if (!unique.some((other) => isRepeat(route, other))) unique.push(route);
  }
  unique.sort((a, b) => a.prints.length - b.prints.length);
  if (unique.length <= LIMITS.scriptRoutes) return unique;
  facts.hasOtherRoutes = true;
  const deciding = covering(unique, decisionsOf);
  const [lost] = deciding.slice(LIMITS.scriptRoutes - 1).flatMap(decisionsOf);
  if (lost) facts.gaps.push({ code: lost.code, offset: lost.offset, cause: "too-long" });
  const telling = covering(unique, ({ prints }) => prints);
  return [...new Set([...unique.slice(0, 1), ...deciding, ...telling])].slice(
    0,
    LIMITS.scriptRoutes,
  );
}

export function withPrints(route: Route, prints: readonly Print[]): Route {
  if (prints.length === 0) return route;
  return route.prints.length < LIMITS.routePrints
    ? { ...route, prints: [...route.prints, ...prints] }
    : { ...route, isOpaque: true };
}

export function asOpaque(routes: readonly Route[]): Route[] {
  return routes.map((route) => route.isOpaque ? route : { ...route, isOpaque: true });
}
