import { Failure, UsageError } from "../../host/errors.ts";
import { baseName } from "../../host/paths.ts";
import { asText } from "../../text/json.ts";
import { maskText } from "../../text/mask.ts";
import { earlierRule, parseCondition } from "../../client/conditions.ts";
import { EVENTS, isToolEvent } from "../../client/events.ts";
import { matches, parseMatcher } from "../../client/matchers.ts";
import { subjectOf } from "../../client/protocol/payloads.ts";
import type { FullProblem } from "../../client/protocol/problems.ts";
import { KNOWN_TOOLS, miscasedTool } from "../../client/tools.ts";
import type { ToolUse } from "../../shell/permission_rules.ts";
import { type Hook, isLive } from "../../inventory/model.ts";
import { triedHook, type TryRequest, type UntriedHook } from "./report.ts";
import type { Permit } from "./trust.ts";

/** A hook that is to run. */
export interface Chosen {
  hook: Hook;
  /** A session would run it too. One that is named by its id runs here even when it is off. */
  counts: boolean;
  /** What is known against it before it runs. */
  problems: FullProblem[];
}

/** The values that a hook's matcher and `if` might both let through, the likeliest first. */
function likelyValues({ event, matcher: text, handler, set }: Hook, usual: string): string[] {
  const matcher = parseMatcher(event, text);
  const rule = isToolEvent(event)
    ? parseCondition(String(earlierRule(handler.if) ?? ""))
    : undefined;
  const agent = set.invokedAs === "agent" && event === "SubagentStop" ? set.name : undefined;
  const named = rule?.tool ?? agent;
  const others = isToolEvent(event)
    ? ["Edit", "Write", "Read", ...KNOWN_TOOLS]
    : EVENTS.get(event)?.values ?? [];
  const values = named
    ? [named]
    : matcher.kind === "names"
    ? [...matcher.names]
    : [usual, ...others];
  // A name such as `bash` is never the value, so trying it would hide that the matcher is dead.
  return values.map((value) => isToolEvent(event) && miscasedTool(value) || value);
}

/** The event, and the value for matchers, that a request comes to. */
export function occurrenceFor(
  named: readonly Hook[],
  request: TryRequest,
): { event: string; value?: string } {
  const events = new Set([
    ...request.event ? [request.event] : [],
    ...named.map(({ event }) => event),
  ]);
  const [event, another] = events;
  if (event === undefined) {
    throw new UsageError("try runs hooks, so it needs a hook's id or --event");
  }
  if (!EVENTS.has(event)) {
    throw new Failure(
      "Cannot try it: the client knows no event of that name. See: hookwarden doctor",
    );
  }
  if (another) {
    throw new UsageError(`try takes one event at a time, not ${event} and ${maskText(another)}`);
  }
  const [field, usual] = subjectOf(event) ?? [];
  if (!field || !usual) return { event };
  const given = request.match ?? asText(request.input?.[field]);
  if (given !== undefined) {
    return { event, value: event === "FileChanged" ? baseName(given) : given };
  }
  const values = named.flatMap((hook) => likelyValues(hook, usual));
  const fits = (value: string) =>
    named.every((hook) => matches(event, parseMatcher(event, hook.matcher), value));
  const value = values.find(fits) ??
    (named.some(isLive) && named.length === 1 ? undefined : values[0] ?? usual);
  if (value === undefined) {
    throw new UsageError(`Say with --match what ${named[0]?.id} is to be tried on`);
  }
  return { event, value };
}

/** Whether a hook's `if` holds for the call. The shell parser loads only for a rule with a pattern. */
async function conditionHolds(
  { handler }: Hook,
  call: ToolUse | undefined,
): Promise<boolean | undefined> {
  const rule = String(earlierRule(handler.if) ?? "");
  if (!call || parseCondition(rule)?.input === undefined) return true;
  return (await import("../../shell/permission_rules.ts")).ruleHolds(rule, call);
}

const UNDECIDED: FullProblem = {
  code: "if-undecided",
  message: 'Whether its "if" holds for this input cannot be told, so it was run',
  remedy: "Try a simpler input, or start a session to be sure.",
  isMinor: true,
};

/** Of copies that the client merges, one runs. One whose `if` fails hides no other, as copies share it. */
function wouldFire(hook: Hook): boolean {
  return isLive(hook) || hook.reason?.code === "placeholder";
}

/**
 * Sorts hooks into those to run and those left out. `matching` are the hooks that the occurrence can
 * trigger, and `named` those that were asked for by id, if any.
 */
export async function choose(
  matching: readonly Hook[],
  named: readonly Hook[],
  call: ToolUse | undefined,
  permit: Permit,
) {
  const chosen: Chosen[] = [];
  const notTried: UntriedHook[] = [];
  const byEntry = new Map(matching.map((hook) => [hook.entry, hook]));
  for (const given of named.length > 0 ? named : matching.filter(wouldFire)) {
    const hook = byEntry.get(given.entry) ?? given;
    const leave = (code: UntriedHook["code"], message: string) =>
      notTried.push({ ...triedHook(hook), code, message });
    const isOff = hook.status === "off" && !wouldFire(hook);
    const holds = byEntry.has(given.entry) || isOff ? await conditionHolds(hook, call) : false;
    if (holds === false) {
      leave(
        "not-triggered",
        `Its ${
          byEntry.has(given.entry)
            ? '"if" does not hold for this input'
            : 'matcher or "if" does not fit this call'
        }.`,
      );
    } else if (hook.handler.type !== "command") {
      leave("not-a-command", "Only a handler of type command can be tried.");
    } else if (hook.set.invokedAs && named.length === 0 && hook.event !== "SubagentStop") {
      leave(
        "not-invoked",
        `It fires once its ${hook.set.invokedAs} is invoked. Name its id to try it.`,
      );
    } else {
      const refusal = permit.refusalOf(hook);
      const problems: FullProblem[] = holds ? [] : [UNDECIDED];
      if (isOff) {
        const message = `No session runs it, so it has no effect: ${hook.reason?.message}`;
        problems.push({
          code: "never-runs",
          message,
          remedy: `See \`hookwarden list ${hook.id}\`.`,
        });
      }
      if (refusal) {
        leave("refused", `${refusal}. Review it with \`hookwarden audit\`, then add --trust.`);
      } else chosen.push({ hook, counts: !isOff, problems });
    }
  }
  return { chosen, notTried };
}
