import { attempt } from "../host/errors.ts";
import { EVENTS, isToolEvent, type NamedEvent } from "./events.ts";
import { isCheapPattern } from "./patterns.ts";
import { KNOWN_TOOLS, miscasedTool, namesOfTool } from "./tools.ts";

export type Matcher =
  | { kind: "all" }
  | { kind: "names"; names: ReadonlySet<string> }
  | { kind: "pattern"; pattern: RegExp }
  /** A valid expression that might never finish, so it is not evaluated. */
  | { kind: "costly"; text: string }
  | { kind: "invalid" };

/** Reads a group's matcher as the client does on this event. */
export function parseMatcher(event: NamedEvent, text: string | undefined): Matcher {
  const rule = EVENTS.get(event);
  if (!rule?.subject || !text || text === "*") return { kind: "all" };
  if ((rule.pipesOnly ? /^[\w|]+$/ : /^[\w ,|-]+$/).test(text)) {
    const names = text.split(/[|,]/).map((name) => name.trim()).filter(Boolean);
    return { kind: "names", names: new Set(names) };
  }
  const pattern = attempt(() => new RegExp(text));
  if (!pattern) return { kind: "invalid" };
  if (text === ".*") return { kind: "all" };
  return isCheapPattern(text) ? { kind: "pattern", pattern } : { kind: "costly", text };
}

/** Whether the matcher lets `value` through; undefined when that cannot be told. */
export function matches(event: NamedEvent, matcher: Matcher, value: string): boolean | undefined {
  const names = isToolEvent(event) ? namesOfTool(value) : [value];
  switch (matcher.kind) {
    case "all":
      return true;
    case "names":
      return names.some((name) => matcher.names.has(name));
    case "pattern":
      return names.some((name) => matcher.pattern.test(name));
    case "costly":
      return undefined;
    case "invalid":
      return false;
  }
}

/** Every value that the matcher could let through, where they can be counted. */
function candidates(event: NamedEvent, matcher: Matcher): readonly string[] | undefined {
  const values = matcher.kind === "names" ? [...matcher.names] : EVENTS.get(event)?.values;
  return values?.filter((value) => matches(event, matcher, value) !== false);
}

/** Whether `wide` is sure to match wherever `narrow` does. */
export function covers(event: NamedEvent, wide: Matcher, narrow: Matcher): boolean {
  if (wide.kind === "all" || narrow.kind === "invalid") return true;
  if (wide.kind === "costly" && narrow.kind === "costly") return wide.text === narrow.text;
  if (wide.kind === "pattern" && narrow.kind === "pattern") {
    if (wide.pattern.source === narrow.pattern.source) return true;
  }
  return candidates(event, narrow)?.every((value) => matches(event, wide, value)) ?? false;
}

/** Whether one occurrence could match both. */
export function overlap(event: NamedEvent, a: Matcher, b: Matcher): boolean {
  const values = candidates(event, a) ?? candidates(event, b);
  return values?.some((value) => [a, b].every((m) => matches(event, m, value) !== false)) ?? true;
}

export function isServerName(name: string): boolean {
  return name.startsWith("mcp__") && name.split("__").length < 3;
}

/** Why one name in a list can never match. The words quote nothing from the file. */
export function deadName(event: NamedEvent, name: string): string | undefined {
  const { subject, values } = EVENTS.get(event) ?? {};
  if (values && !values.includes(name)) {
    return `the ${subject} of ${event} is one of ${values.join(", ")}`;
  }
  if (!isToolEvent(event)) return undefined;
  if (miscasedTool(name)) return "tool names are case-sensitive";
  if (name.includes(" ")) return "a space does not separate names";
  if (isServerName(name)) {
    return "it names an MCP server, not one of its tools";
  }
  return undefined;
}

/** Why the matcher can never match, if so. The words quote nothing from the file. */
export function deadMatcher(event: NamedEvent, matcher: Matcher): string | undefined {
  if (matcher.kind === "invalid") return "it is not a valid regular expression";
  if (matcher.kind === "names") {
    const causes = Array.from(matcher.names, (name) => deadName(event, name));
    return causes.includes(undefined) ? undefined : causes[0] ?? "it is blank";
  }
  if (matcher.kind !== "pattern") return undefined;
  const { pattern } = matcher;
  const values = isToolEvent(event) ? KNOWN_TOOLS : EVENTS.get(event)?.values;
  if (!values || values.some((value) => pattern.test(value))) return undefined;
  if (!isToolEvent(event)) return deadName(event, pattern.source);
  if (pattern.source.includes("mcp")) return undefined;
  if (KNOWN_TOOLS.includes(/^(\w+)(?:\\?\(|:)/.exec(pattern.source)?.[1] ?? "")) {
    return "a matcher sees only the tool's name, not its input";
  }
  return /\btool(_name)? *==/.test(pattern.source)
    ? "a matcher is a name or a regular expression, not a condition"
    : undefined;
}
