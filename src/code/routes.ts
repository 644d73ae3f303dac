import { LIMITS } from "../host/limits.ts";
import type { Facts, Guarded, Print, Route } from "./facts.ts";

function isRepeat(a: Route, b: Route): boolean {
  return a.prints === b.prints && a.status === b.status && a.exit === b.exit &&
    a.isOpaque === b.isOpaque;
}

/**
 * Drops repeats. Every test can double the routes, so past the limit only those are kept that are
 * the shortest to have some print or exit.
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
  const seen = new Set<Guarded | undefined>();
  return unique.filter(({ prints, exit }) => {
    const { size } = seen;
    for (const spot of [exit, ...prints]) seen.add(spot);
    return seen.size > size;
  }).slice(0, LIMITS.scriptRoutes);
}

export function withPrint(routes: readonly Route[], print: Print): Route[] {
  return routes.map((route) =>
    route.prints.length < LIMITS.routePrints
      ? { ...route, prints: [...route.prints, print] }
      : { ...route, isOpaque: true }
  );
}

export function asOpaque(routes: readonly Route[]): Route[] {
  return routes.map((route) => route.isOpaque ? route : { ...route, isOpaque: true });
}
