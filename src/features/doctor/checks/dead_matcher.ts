import { EVENTS, isToolEvent } from "../../../client/events.ts";
import { deadMatcher, deadName, parseMatcher } from "../../../client/matchers.ts";
import { KNOWN_TOOLS } from "../../../client/tools.ts";
import { isSlipFor } from "../../../text/suggest.ts";
import { fieldPlace, hookCheck } from "../../check.ts";
import { fieldText } from "../corrections.ts";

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

function corrected(event: string, text: string, names: readonly string[] | undefined) {
  const tool = /^(\w+)\(.*\)$/s.exec(text)?.[1];
  if (tool && KNOWN_TOOLS.includes(tool)) {
    return `${fieldText("matcher", tool)}, and on the handler ${fieldText("if", text)}`;
  }
  const matcher = names
    ? names.flatMap((name) => name.split(/ +/)).map((name) => meantName(event, name)).join("|")
    : text.replace(/(^|\|)\*/g, "$1.*");
  const isMended = matcher !== text && !deadMatcher(event, parseMatcher(event, matcher));
  return isMended ? fieldText("matcher", matcher) : undefined;
}

export const deadMatcherCheck = hookCheck("dead-matcher", (hook) => {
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
    fix: corrected(event, text, names),
  };
});
