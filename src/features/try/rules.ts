import { asList, asText, type JsonObject, valueAt } from "../../text/json.ts";
import { parseCondition } from "../../client/conditions.ts";
import { type EventName, isAmong } from "../../client/events.ts";
import type { CallJudge } from "../../client/protocol/effect.ts";
import { acceptedInput } from "../../client/protocol/tool_calls.ts";
import { managedSetting } from "../../client/restrictions.ts";
import type { RuleList } from "../../shell/permission_rules.ts";
import type { Inventory } from "../../inventory/inventory.ts";
import type { Trial } from "./occurrence.ts";

/** What the tool, and the settings' deny and ask rules, make of a call. */
export interface Ruling extends CallJudge {
  /** A deny rule refuses the call before the event's hooks would start. */
  skipsHooks: boolean;
  /** Whether a rule cannot be decided for an input. */
  isInDoubt(input: JsonObject): boolean;
}

/** The events that only a call which no deny rule refuses can bring about. */
const PAST_THE_RULES: readonly EventName[] = [
  "PermissionRequest",
  "PostToolUse",
  "PostToolUseFailure",
];

function rulesIn({ layers, session }: Inventory, name: RuleList["name"]) {
  const isManagedOnly = managedSetting(layers, "allowManagedPermissionRulesOnly") === true;
  const scopes = isManagedOnly ? ["managed"] : [...new Set(layers.map(({ scope }) => scope))];
  return scopes.flatMap((scope) => {
    const root = scope === "user" ? session.configDir : session.cwd;
    const rules = layers.filter((layer) => layer.scope === scope)
      .flatMap(({ settings }) => asList(valueAt(settings, ["permissions", name])))
      .map((rule) => asText(rule) ?? "");
    return rules.map((rule, at) => ({ rule, list: { name, root, later: rules.slice(at + 1) } }));
  });
}

export async function rulingOn(inventory: Inventory, trial: Trial): Promise<Ruling> {
  const { event, value = "", call, scene } = trial;
  const accepted = (rewritten: JsonObject) => acceptedInput(value, rewritten, scene);
  const [deny, ask] = [rulesIn(inventory, "deny"), rulesIn(inventory, "ask")];
  const isPast = isAmong(PAST_THE_RULES, event);
  if (!call || deny.length + ask.length === 0 || !(isPast || event === "PreToolUse")) {
    return { accepted, skipsHooks: false, ruleFor: () => undefined, isInDoubt: () => false };
  }
  const { precedesHooks, ruleHolds } = await import("../../shell/permission_rules.ts");
  const answers = (rules: typeof deny, input: JsonObject) =>
    rules.map(({ rule, list }) => ruleHolds(rule, { ...call, input }, list));
  const early = deny.filter(({ rule }) => isPast || precedesHooks(rule, call.tool));
  const isOnFile = ({ rule }: typeof deny[number]) =>
    !isPast && parseCondition(rule)?.input !== undefined;
  return {
    accepted,
    skipsHooks: answers(early.filter((one) => !isOnFile(one)), call.input).includes(true),
    isFileDenied: (input) => answers(early.filter(isOnFile), input).includes(true),
    ruleFor(input) {
      if (answers(deny, input).includes(true)) return "deny";
      return answers(ask, input).includes(true) ? "ask" : undefined;
    },
    isInDoubt: (input) => answers(isPast ? deny : [...deny, ...ask], input).includes(undefined),
  };
}
