import type { NamedEvent } from "../../client/events.ts";
import type { Effect } from "../../client/protocol/effect.ts";
import { isStopEvent, resultRule } from "../../client/protocol/event_rules.ts";
import type { Decision } from "../../client/protocol/result.ts";

const CAUSES: Readonly<Record<NonNullable<Effect["blockedBy"]>, string>> = {
  "invalid-input": "the rewritten input lacks a required field, or has a wrong one",
  "deny-rule": "a deny rule in the settings fits it",
  "ask-rule": "an ask rule in the settings fits it, and a headless session has nobody to ask",
  "no-answer": "no hook answers, and a headless session has nobody to ask",
};

const DECISIONS: Partial<Record<Decision, string>> = {
  ask: "a hook asks the user, and a headless session has nobody to ask",
  defer: "a hook defers it",
};

/** An effect in one sentence, such as "The Bash call goes ahead." */
export function verdictOn(event: NamedEvent, match: string | undefined, effect: Effect): string {
  const { blocked, blockedBy, decision, updatedInput, endsTurn, toModel, toUser } = effect;
  const { action } = resultRule(event);
  if (isStopEvent(event)) {
    return blocked ? "The stop is refused, and the turn goes on." : "The turn ends.";
  }
  const ending = endsTurn && !resultRule(event).blockEndsTurn ? " The turn then ends." : "";
  if (!action && blockedBy) {
    return `The ${match} call never gets as far as ${event}: ${CAUSES[blockedBy]}.`;
  }
  if (!action) {
    const heard = toModel.length > 0
      ? "The model is told something"
      : toUser.length > 0
      ? "Only the user is told something"
      : "Nobody is told anything";
    return endsTurn ? "The turn ends." : `${heard} on ${event}.`;
  }
  const subject = action === "The call" ? `The ${match} call` : action;
  if (!blocked) {
    return `${subject} goes ahead${updatedInput ? ", with another input" : ""}.${ending}`;
  }
  const cause = blockedBy ? CAUSES[blockedBy] : decision && DECISIONS[decision];
  return `${subject} is blocked${cause ? `: ${cause}` : ""}.${ending}`;
}
