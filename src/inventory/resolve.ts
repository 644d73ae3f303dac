import {
  appliesTo,
  deadCondition,
  earlierRule,
  isSwitchedOff,
  parseCondition,
} from "../client/conditions.ts";
import {
  isAmong,
  isToolEvent,
  type NamedEvent,
  namedEvent,
  NOT_IN_SKILL,
  NOT_IN_SUBAGENT,
} from "../client/events.ts";
import { doubtfulType, refusedType } from "../client/handler_support.ts";
import { ruleOf, type ShellName } from "../client/handlers.ts";
import { defaultShell, shellsOf } from "../client/hook_shell.ts";
import type { Entry } from "../client/hook_map.ts";
import { canonical } from "../text/json.ts";
import { deadMatcher, type Matcher, matches, parseMatcher } from "../client/matchers.ts";
import { skipsSessionStart, urlVeto } from "../client/restrictions.ts";
import { unfilledPlaceholder } from "../client/variables.ts";
import { placeIn } from "../text/document.ts";
import { shortHash } from "../text/hash.ts";
import { mergeCopies } from "./merge.ts";
import type { Hook, HookSet, Occurrence, Reason, Settings } from "./model.ts";
import { placeOf, restrictionReason } from "./sets.ts";

/** One entry, with what every rule below needs to know about it. */
interface Candidate {
  set: HookSet;
  entry: Entry;
  event: NamedEvent;
  matcher: Matcher;
  /** The value that the matcher is tested against, when one occurrence is asked about. */
  value?: string;
}

/** What makes a hook itself. Its position, spelling and off switch are no part of that. */
export function identityOf({ scope, name }: HookSet, { event, matcher, handler }: Entry): string {
  return canonical([scope, name, event, matcher, { ...handler, if: earlierRule(handler.if) }]);
}

/** Why a skill's or subagent's hook on this event never fires. */
function outsideLifetime({ set, event, matcher, value }: Candidate): string | undefined {
  if (set.invokedAs === "agent") {
    if (isAmong(NOT_IN_SUBAGENT, event)) return `${event} never reaches a subagent's hooks`;
    return event === "SubagentStop" && matches(event, matcher, set.name ?? "") === false
      ? "the matcher does not match the name of its own agent"
      : undefined;
  }
  if (set.invokedAs !== "skill") return undefined;
  if (isAmong(NOT_IN_SKILL, event)) return `${event} never reaches a skill's hooks`;
  // Only a compaction can start a session again after the skill was invoked.
  const missesCompaction = (value ?? "compact") !== "compact" || matcher.kind === "all" ||
    !matches(event, matcher, "compact");
  return event === "SessionStart" && missesCompaction
    ? "the session starts before any skill is invoked"
    : undefined;
}

/** What in the settings stops this hook. */
function stoppedBySettings(settings: Settings, { set, entry, event }: Candidate) {
  const { restrictions, layers } = settings;
  const stopping = restrictions.find(({ code, spares }) =>
    !spares.includes(set.standing) ||
    (code === "bare" && event === "SessionStart" && skipsSessionStart(restrictions, layers))
  );
  if (stopping) return restrictionReason(stopping);
  const veto = entry.handler.type === "http" &&
    urlVeto(layers, String(entry.handler.url), set.scope === "managed");
  if (!veto) return undefined;
  const at = placeIn(veto.document, ["allowedHttpHookUrls"]);
  const message = '"allowedHttpHookUrls" does not allow its URL';
  return { code: "url-not-allowed", message, at } satisfies Reason;
}

/** What in the hook itself keeps it from ever running. */
function ownFault(candidate: Candidate): Reason | undefined {
  const { set, entry: { handler }, event, matcher, value } = candidate;
  const lifetime = outsideLifetime(candidate);
  if (lifetime) return { code: "ignored-frontmatter", message: lifetime };
  const unmatched = value === undefined && deadMatcher(event, matcher);
  if (unmatched) {
    return { code: "dead-matcher", message: `the matcher never matches: ${unmatched}` };
  }
  const refused = refusedType(event, handler.type, matcher, value);
  if (refused) return { code: "unsupported-type", message: refused };
  const unmet = ruleOf(handler) && deadCondition(event, matcher, ruleOf(handler));
  if (unmet) return { code: "dead-if", message: unmet };
  const unfilled = unfilledPlaceholder(
    handler,
    set.scope === "plugin" ? "plugin" : set.root ? "skill" : "other",
  );
  return unfilled ? { code: "placeholder", message: unfilled } : undefined;
}

function whyOff(settings: Settings, candidate: Candidate): Reason | undefined {
  const { set, entry: { defect, handler } } = candidate;
  if (settings.refusal || set.off) return settings.refusal ?? set.off;
  if (defect) return { code: defect.code, message: defect.cause, at: placeOf(set, defect) };
  if (set.replaced?.isReplaced(candidate.event)) {
    const message = "the hooks in the plugin's marketplace entry replace it";
    return { code: "shadowed", message, at: set.replaced.at };
  }
  if (isSwitchedOff(handler.if)) {
    return { code: "switched-off", message: "switched off by hookwarden" };
  }
  return stoppedBySettings(settings, candidate) ?? ownFault(candidate);
}

function canTrigger({ set, entry, event, matcher }: Candidate, value: string): boolean {
  if (matches(event, matcher, value) === false) return false;
  if (set.invokedAs === "agent" && event === "SubagentStop") return set.name === value;
  const rule = earlierRule(ruleOf(entry.handler));
  const condition = typeof rule === "string" && isToolEvent(event) && parseCondition(rule);
  return !condition || appliesTo(condition, value);
}

/** What must still hold for a hook that is not off. */
function conditionsOf({ set, entry, value }: Candidate): Hook["when"] {
  const rule = ruleOf(entry.handler);
  const isOpen = rule !== "" && (value === undefined || parseCondition(rule)?.input !== undefined);
  if (!isOpen && !set.invokedAs) return undefined;
  return { ...isOpen && { if: rule }, ...set.invokedAs && { [set.invokedAs]: set.name } };
}

function toHook(settings: Settings, candidate: Candidate, shell: ShellName): Hook {
  const { set, entry, event, matcher } = candidate;
  const reason = whyOff(settings, candidate);
  const when = reason ? undefined : conditionsOf(candidate);
  const doubt = matcher.kind === "costly"
    ? "the matcher might never finish, so it was not evaluated"
    : doubtfulType(event, entry.handler.type);
  return {
    id: shortHash(identityOf(set, entry)),
    event,
    matcher: entry.matcher,
    handler: entry.handler,
    defaultShell: shell,
    place: placeOf(set, entry),
    status: reason ? "off" : when ? "conditional" : "runs",
    when,
    reason,
    uncertain: set.uncertain ?? (reason ? undefined : doubt),
    set,
    entry,
  };
}

/** Decides the status of every hook in `sets`: in general, or for one occurrence. */
export function resolveHooks(
  settings: Settings,
  sets: readonly HookSet[],
  occurrence?: Occurrence,
): Hook[] {
  const hooks: Hook[] = [];
  const value = occurrence?.value;
  const shell = defaultShell(shellsOf(settings));
  for (const set of sets) {
    for (const entry of set.entries) {
      const declared = namedEvent(entry.event);
      const event = set.invokedAs === "agent" && declared === "Stop" ? "SubagentStop" : declared;
      if (occurrence && !(occurrence.event ? occurrence.event === event : isToolEvent(event))) {
        continue;
      }
      const candidate = { set, entry, event, matcher: parseMatcher(event, entry.matcher), value };
      if (value === undefined || canTrigger(candidate, value)) {
        hooks.push(toHook(settings, candidate, shell));
      }
    }
  }
  mergeCopies(hooks, value !== undefined);
  return hooks;
}
