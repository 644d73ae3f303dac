import { deadCondition } from "../../../client/conditions.ts";
import type { Hook } from "../../../inventory/model.ts";
import { EVENTS, isToolEvent } from "../../../client/events.ts";
import { deadMatcher, deadName, parseMatcher } from "../../../client/matchers.ts";
import { KNOWN_TOOLS } from "../../../client/tools.ts";
import { isSlipFor } from "../../../text/suggest.ts";
import { type About, fieldPlace, type Fix, hookCheck } from "../../check.ts";
import { groupOf, onGroup, onHandler, unsafe } from "../fixes.ts";

const ABOUT: About = {
  id: "dead-matcher",
  group: "never-fires",
  severities: ["warning"],
  finds: "A matcher, or a name in one, that cannot match: `bash`, `Bash(git *)`, `*Edit`",
  spares: "a missing, empty or `*` matcher, a comma list, `MultiEdit`, or a tool that " +
    "hookwarden does not know",
  mends: "unsafe. It corrects the name, or moves a rule to `if`",
};

function meantName(event: string, name: string): string {
  if (name.startsWith("mcp__")) return deadName(event, name) ? `${name}__.*` : name;
  const known = isToolEvent(event) ? KNOWN_TOOLS : EVENTS.get(event)?.values ?? [];
  return known.includes(name) ? name : known.find((value) => isSlipFor(name, value)) ?? name;
}

/** A name in a list of tools that can never match, while the list lacks the one that was meant. */
function strayName(event: string, names: readonly string[]): string | undefined {
  if (!isToolEvent(event)) return undefined;
  for (const name of names) {
    const meant = meantName(event, name);
    if (meant !== name && names.includes(meant)) continue;
    const cause = deadName(event, name) ?? (meant === name ? undefined : `it misspells ${meant}`);
    if (cause) return cause;
  }
  return undefined;
}

/** The rule becomes each handler's `if`, which only the events of a tool call can judge. */
function ruleMoved(hook: Hook, tool: string, rule: string): Fix | undefined {
  const handlers = groupOf(hook);
  if (!isToolEvent(hook.event) || handlers.some(({ entry }) => "if" in entry.handler)) {
    return undefined;
  }
  if (deadCondition(hook.event, parseMatcher(hook.event, tool), rule)) return undefined;
  const moved = handlers.map(({ set, entry }) =>
    onHandler({ set, entry: { ...entry, group: { ...entry.group, matcher: tool } } }, { if: rule })
  );
  return unsafe(onGroup(hook, { matcher: tool }), ...moved);
}

function corrected(hook: Hook, names: readonly string[] | undefined): Fix | undefined {
  const { event, matcher: text = "" } = hook;
  if (!hook.entry.group) return undefined;
  // Several rules joined by | would need a handler each.
  const tool = /^(\w+)\((?!.*\)\s*[|,]).*\)$/s.exec(text)?.[1];
  if (tool && KNOWN_TOOLS.includes(tool)) return ruleMoved(hook, tool, text);
  const matcher = names
    ? names.flatMap((name) => name.split(/ +/)).map((name) => meantName(event, name)).join("|")
    : text.replace(/(^|\|)\*/g, "$1.*");
  const isMended = matcher !== text && !deadMatcher(event, parseMatcher(event, matcher));
  return isMended ? unsafe(onGroup(hook, { matcher })) : undefined;
}

export const deadMatcherCheck = hookCheck(ABOUT, (hook) => {
  const { event, matcher: text = "" } = hook;
  const matcher = parseMatcher(event, text);
  const names = matcher.kind === "names" ? [...matcher.names] : undefined;
  const whole = deadMatcher(event, matcher);
  const part = !whole && names && strayName(event, names);
  if (!whole && !part) return undefined;
  return {
    severity: "warning",
    message: whole
      ? `The matcher never matches, so the hook never fires: ${whole}.`
      : `A name in the matcher never matches, so the hook misses that tool: ${part}.`,
    remedy: 'Use exact names joined by |, or a regular expression. Put a rule about input in "if".',
    at: fieldPlace(hook, "matcher", true),
    fix: corrected(hook, names),
  };
});
