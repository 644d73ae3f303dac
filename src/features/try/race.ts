import { canonical } from "../../text/json.ts";
import type { Effect } from "../../client/protocol/effect.ts";
import type { Result } from "../../client/protocol/result.ts";
import { verdictOf } from "./verdict.ts";

/** Which of several reasons for a block is given matters little, and is left out. */
function substanceOf(effect: Effect): string {
  const { blocked, updatedInput = {}, toModel } = effect;
  return canonical([verdictOf(effect), updatedInput, blocked ? [] : toModel.toSorted()]);
}

/**
 * Whether the effect depends on the order in which hooks finish. The client heeds the first or the
 * last, so each hook that says anything gets a turn at both.
 */
export function isRace(
  results: readonly Result[],
  effectOf: (results: readonly Result[]) => Effect,
): boolean {
  const rivals = results.filter(({ decision, specific }) =>
    decision || Object.keys(specific).length > 0
  );
  if (rivals.length < 2) return false;
  const orders = rivals.map((_, turn) => [...rivals.slice(turn), ...rivals.slice(0, turn)]);
  return new Set(orders.map((order) => substanceOf(effectOf(order)))).size > 1;
}
