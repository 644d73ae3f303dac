/** What a suite may hold. The published JSON Schema is generated from this. */

import * as v from "valibot";
import { isObject, type JsonObject } from "../../../text/json.ts";
import { EVENTS } from "../../../client/events.ts";
import type { Decision } from "../../../client/protocol/result.ts";
import type { Verdict } from "../report.ts";

/** What must come of a case. Every key that is given must hold. */
export interface Expectation {
  /** Whether the action is refused, the user is asked, or it goes ahead. */
  verdict?: Verdict;
  /** The answer that prevails among the hooks. */
  decision?: Decision;
  /** A part of a text that reaches the model. */
  toModel?: string;
  /** A part of a text that the user is shown. */
  toUser?: string;
  /** Some fields of the input that the tool gets in place of its own. */
  updatedInput?: JsonObject;
  /** How many hooks run. Only with 0 does a case pass when none does. */
  ran?: number;
}

/** One occurrence in a suite, as its file has it. */
export interface SuiteCase {
  /** What it shows. */
  name?: string;
  /** The event that fires. */
  event?: string;
  /** The tool, start source or agent type. */
  match?: string;
  /** The hooks to run, by name or id. */
  hooks?: string[];
  /** Texts by file name, to be written to `${FILES}`. */
  files?: Record<string, string>;
  /** Fields that replace those of the sample payload. */
  input?: JsonObject;
  /** What must come of it. */
  expect: Expectation;
}

/** No drive, no backslash, no `..`, and no empty part, which covers a leading slash. */
const INNER_PATH = /^(?!(.*\/)?\.\.(\/|$))[^/\\:\n]+(\/[^/\\:\n]+)*$/;

// valibot's object schemas accept a list too.
const map = v.custom<JsonObject>(isObject, "must be a map of keys");
const text = v.string("must be text, so put it in quotes");
// An empty expectation would be met by anything.
const EMPTY = "must not be empty";
const filledText = v.pipe(text, v.regex(/\S/, EMPTY));
const fields = v.pipe(map, v.record(v.string(), v.unknown()));
const COUNT = "must be a whole number from 0";

function oneOf<const Value extends string>(...values: Value[]) {
  return v.picklist(values, `must be one of: ${values.join(", ")}`);
}

function optional<Value>(description: string, schema: v.GenericSchema<unknown, Value>) {
  return v.optional(v.pipe(schema, v.description(description)));
}

const EXPECTATION = v.strictObject({
  verdict: optional(
    "Whether the action is refused, the user is asked, or it goes ahead.",
    oneOf("block", "ask", "pass"),
  ),
  decision: optional(
    "The answer that prevails among the hooks. A block is deny.",
    oneOf("allow", "ask", "defer", "deny"),
  ),
  toModel: optional("A part of a text that reaches the model.", filledText),
  toUser: optional("A part of a text that the user is shown.", filledText),
  updatedInput: optional(
    "Some fields of the input that the tool gets in place of its own.",
    v.pipe(fields, v.minEntries(1, EMPTY)),
  ),
  ran: optional(
    "How many hooks run. Only with 0 does a case pass when none does.",
    v.pipe(v.number(COUNT), v.integer(COUNT), v.minValue(0, COUNT)),
  ),
});

const CASE = v.strictObject({
  name: optional("What the case shows.", filledText),
  event: optional(
    "The event that fires. It may be left to hooks, or to hook_event_name in input.",
    v.picklist([...EVENTS.keys()], "is no event of the client's"),
  ),
  match: optional("The tool, start source or agent type.", filledText),
  hooks: optional(
    "The hooks to run, by name or id. By default, all of the project's that would fire.",
    v.pipe(v.array(filledText, "must be a list, such as [guard.sh]"), v.minLength(1, EMPTY)),
  ),
  files: optional(
    "Texts by file name, written to a temporary folder that ${FILES} names.",
    v.pipe(
      map,
      v.record(
        v.pipe(v.string(), v.regex(INNER_PATH, "must stay inside ${FILES}, with / between names")),
        text,
      ),
    ),
  ),
  input: optional("Fields that replace those of the sample payload.", fields),
  expect: v.pipe(
    map,
    EXPECTATION,
    v.minEntries(1, EMPTY),
    v.description("What must come of it. Every key that is given must hold."),
  ),
});

const TOP = v.strictObject({
  $schema: v.optional(text),
  cases: v.pipe(v.array(v.pipe(map, CASE), "must be a list"), v.minLength(1)),
});

export const SUITE: v.GenericSchema<JsonObject, { cases: SuiteCase[] }> = v.pipe(map, TOP);

/** The keys that the format has, by how deep they stand. */
export const KEYS_BY_DEPTH: Readonly<Record<number, readonly string[]>> = {
  1: Object.keys(TOP.entries),
  3: Object.keys(CASE.entries),
  4: Object.keys(EXPECTATION.entries),
};
