/** Keeps track of what a value comes from, through variables, so that a test on it has topics. */

import type { Gap, Spot, Topic } from "../../code/facts.ts";
import type { Origin, Trace } from "./state.ts";

/** A variable that is built up in a long script would otherwise gather every read before it. */
const MAX_CARRIED = 32;

const FIELD_NAME =
  /\b(hook_event_name|stop_hook_active|tool_name|tool_response|transcript_path|(?<=[."'])prompt)\b|\btool_input\b(?:\W{1,12}(\w+))?/g;

export function note(trace: Trace, ...origins: readonly Origin[]): void {
  for (const origin of origins) trace.origins?.add(origin);
}

/** Runs `work` and gives the origins that it notes. They count for the work around it too. */
export function originsOf(trace: Trace, work: () => void): Origin[] {
  const outer = trace.origins;
  const own = trace.origins = new Set();
  work();
  trace.origins = outer;
  for (const origin of own) outer?.add(origin);
  return [...own];
}

export function topicsAmong(origins: readonly Origin[]): Topic[] {
  return origins.filter((origin) => typeof origin === "string");
}

export function gapAmong(origins: readonly Origin[]): Gap | undefined {
  return origins.find((origin) => typeof origin !== "string" && "cause" in origin);
}

/** A value that is set in a branch depends on the test too, and may be the old one afterwards. */
export function carry({ carried, shell }: Trace, name: string, origins: readonly Origin[]): void {
  const tests = shell.guards.filter(({ isEnclosing }) => isEnclosing);
  const tested = tests.flatMap(({ topics }) => topics).filter((topic) => topic !== "failure");
  const earlier = tests.length > 0 && carried.get(name) || [];
  const sources = [...tested, ...origins, ...earlier];
  // Work on the input consults files and settings on the way, and its result is still about the
  // input.
  const all = sources.includes("input")
    ? sources.filter((origin) => origin !== "environment" && origin !== "machine")
    : sources;
  carried.set(name, [...new Set([...topicsAmong(all), ...all])].slice(0, MAX_CARRIED));
}

/** Credits the unset variables behind a value with the care that is taken of that value. */
export function careFor(origins: readonly Origin[], care: "default" | "test"): void {
  for (const origin of origins) {
    if (typeof origin !== "string" && "name" in origin && origin.care !== "default") {
      origin.care = care;
    }
  }
}

/** Shell code picks at its input with `grep`, `sed` and patterns, so any text may name a field. */
export function noteFieldNames(trace: Trace, text: string, spot: Spot): void {
  if (!/_|prompt/.test(text)) return;
  for (const [, name = "tool_input", inner] of text.matchAll(FIELD_NAME)) {
    const paths = [inner ? [name, inner] : [name]];
    trace.conduct.fields.push({ ...spot, guards: trace.shell.guards, paths, isGuess: true });
    if (name === "hook_event_name") note(trace, "event");
    if (name === "stop_hook_active") note(trace, "repeat");
  }
}
