import { asList, asText, type JsonObject, valueAt } from "../../text/json.ts";
import { type EventName, isAmong, type NamedEvent } from "../../client/events.ts";
import type { RuleFinder } from "../../client/protocol/effect.ts";
import type { RuleList, ToolUse } from "../../shell/permission_rules.ts";
import type { Inventory } from "../../inventory/inventory.ts";
import { isLive } from "../../inventory/model.ts";
import { resolveHooks } from "../../inventory/resolve.ts";

/** What the settings' deny and ask rules make of a call. */
export interface Ruling {
  /** A deny rule refuses the call before the event's hooks would start. */
  skipsHooks: boolean;
  ruleFor: RuleFinder;
  /** Whether a deny rule cannot be decided for an input. */
  isInDoubt(input: JsonObject): boolean;
}

const NO_RULES: Ruling = { skipsHooks: false, ruleFor: () => undefined, isInDoubt: () => false };

/** The events that only a call which no deny rule refuses can bring about. */
const PAST_THE_RULES: readonly EventName[] = [
  "PermissionRequest",
  "PostToolUse",
  "PostToolUseFailure",
];

function rulesIn({ layers, session }: Inventory, name: RuleList["name"]) {
  return layers.flatMap(({ scope, settings }) => {
    const list = { name, root: scope === "user" ? session.configDir : session.cwd };
    return asList(valueAt(settings, ["permissions", name]))
      .map((rule) => ({ rule: asText(rule) ?? "", list }));
  });
}

export async function rulingOn(
  inventory: Inventory,
  event: NamedEvent,
  call: ToolUse | undefined,
): Promise<Ruling> {
  const [deny, ask] = [rulesIn(inventory, "deny"), rulesIn(inventory, "ask")];
  const isPast = isAmong(PAST_THE_RULES, event);
  if (!call || deny.length + ask.length === 0 || !(isPast || event === "PreToolUse")) {
    return NO_RULES;
  }
  const { precedesHooks, ruleHolds } = await import("../../shell/permission_rules.ts");
  const answers = (rules: typeof deny, input: JsonObject) =>
    rules.map(({ rule, list }) => ruleHolds(rule, { ...call, input }, list));
  // A later hook may yet answer the question that an ask rule raises.
  const isAnswerable = () =>
    event === "PreToolUse" &&
    resolveHooks(inventory, inventory.sets, { event: "PermissionRequest", value: call.tool })
      .some(isLive);
  const early = deny.filter(({ rule }) => isPast || precedesHooks(rule, call.tool));
  return {
    skipsHooks: answers(early, call.input).includes(true),
    ruleFor(input) {
      if (answers(deny, input).includes(true)) return "deny";
      return answers(ask, input).includes(true) && !isAnswerable() ? "ask" : undefined;
    },
    isInDoubt: (input) => answers(deny, input).includes(undefined),
  };
}
