import { conditionCovers } from "../client/conditions.ts";
import { ruleOf } from "../client/handlers.ts";
import { overlap, parseMatcher } from "../client/matchers.ts";
import { mergeKeyOf } from "./merge.ts";
import type { Hook } from "./model.ts";

/** Whether one occurrence could run both hooks, without the client merging them. */
export function fireTogether(a: Hook, b: Hook): boolean {
  const areMerged = mergeKeyOf(a) === mergeKeyOf(b);
  const needDifferentOwners = a.set.invokedAs && b.set.invokedAs && a.set !== b.set;
  const [first, second] = [ruleOf(a.handler), ruleOf(b.handler)];
  return !areMerged && !needDifferentOwners &&
    (conditionCovers(first, second) || conditionCovers(second, first)) &&
    overlap(a.event, parseMatcher(a.event, a.matcher), parseMatcher(b.event, b.matcher));
}
