/** Turns values into JSON and back. */

import { attempt } from "../../host/errors.ts";
import { LIMITS } from "../../host/limits.ts";
import type { Call } from "../evaluator/calls.ts";
import { areCompatible, choiceOf, isPossible, mapChoice } from "../evaluator/choices.ts";
import type { Run } from "../evaluator/run.ts";
import {
  ABSENT,
  type Alternative,
  contentsOf,
  derived,
  NOTHING,
  originsOf,
  plain,
  stringOf,
  textOf,
  UNKNOWN,
  type Value,
  type Way,
} from "../evaluator/values.ts";
import { HOLE, INPUT, isKnown } from "../facts.ts";
import type { Scalar } from "../syntax/tree.ts";
import { inputText, PARSED_INPUT } from "./input.ts";
import type { Functions } from "./library.ts";
import { streamOf, write } from "./output.ts";

/** Deeper members are holes. The client reads nothing below the fourth level. */
const MAX_DEPTH = 4;

/** An object of which nothing is known. One that may have further members has this one too. */
const OPEN = { [HOLE]: HOLE };

/**
 * The JSON values that a value can have. Taking every combination of its alternatives would give
 * many that no run can, so each result is one that shows some alternative for the first time.
 */
function variantsOf(run: Run, whole: Value): Alternative<unknown>[] {
  const shown = new Set<Alternative>();
  const variants: Alternative<unknown>[] = [];
  let [ways, isNew, hasUnshown]: [Way[], boolean, boolean] = [[], true, true];
  const pick = (all: readonly Alternative[]): Value => {
    const possible = all.filter((one) => isPossible(one) && areCompatible(one.ways, ways));
    const present = possible.filter(({ value }) => value !== ABSENT);
    const unshown = [...present, ...possible].filter((one) => !shown.has(one));
    const picked = unshown[0] ?? present[0] ?? possible[0];
    if (!picked) return UNKNOWN;
    if (!shown.has(picked) && picked.value !== ABSENT) isNew = true;
    hasUnshown ||= !shown.has(picked);
    shown.add(picked);
    ways = [...ways, ...picked.ways];
    return picked.value;
  };
  const render = (given: Value, depth: number): unknown => {
    run.spend(1);
    const value = given.kind === "choice" ? pick(given.alternatives) : given;
    if (value.kind === "absent") return undefined;
    if (value.kind === "plain") {
      return value.value === undefined && run.isPython ? null : value.value;
    }
    if (value.kind === "input" && value.path.length === 0) return depth === 0 ? INPUT : OPEN;
    if (value.kind === "input" && value.path.join() === "tool_input") return OPEN;
    if (value.kind !== "box" || (value.of && run.isPython)) return HOLE;
    const { members, items, isOpen } = contentsOf(value);
    if (value.isList) return items.slice(0, 1).map((item) => stringOf(item) ?? OPEN);
    if (depth === MAX_DEPTH) return OPEN;
    const entries = Array.from(members, ([name, member]) => [name, render(member, depth + 1)]);
    return { ...Object.fromEntries(entries), ...isOpen && OPEN };
  };
  for (let round = 0; hasUnshown && round < LIMITS.codeChoices * 2; round++) {
    [ways, isNew, hasUnshown] = [[], round === 0, false];
    const value = render(whole, 0);
    if (isNew) variants.push({ value, ways });
    else run.facts.hasOtherRoutes ||= hasUnshown;
  }
  return variants;
}

function escaped(json: string): string {
  return json.replace(
    /[^\0-\x7f\ue000\ue001]/g,
    (one) => `\\u${one.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function stringified(run: Run, { args: [value = UNKNOWN], named }: Call): Value {
  const isAscii = run.isPython && !named?.has("ensure_ascii");
  return choiceOf(
    variantsOf(run, value).map(({ value: json, ways }) => {
      const origins = originsOf([value]).filter((origin) => origin !== "json");
      if (json === INPUT) return { value: plain(INPUT), ways };
      const isUnknown = json === HOLE || (json instanceof Object && HOLE in json);
      const text = isUnknown ? HOLE : JSON.stringify(json) ?? "";
      return {
        value: plain(isAscii ? escaped(text) : text, isUnknown ? [...origins, "json"] : origins),
        ways,
      };
    }),
  );
}

function valueFrom(run: Run, json: unknown): Value {
  if (Array.isArray(json)) return run.list(json.map((item) => valueFrom(run, item)));
  if (!(json instanceof Object)) return plain(json as Scalar);
  const members = Object.entries(json).map(([name, member]) =>
    [name, valueFrom(run, member)] as const
  );
  return run.box({ members: new Map(members) });
}

function parsed(run: Run, given: Value): Value {
  return mapChoice(given, (value) => {
    const text = value.kind === "library" && value.name === "stdin"
      ? textOf(inputText(run))
      : stringOf(value);
    if (text?.includes(INPUT)) return PARSED_INPUT;
    if (text === undefined || !isKnown(text)) return derived([value]);
    const json = attempt(() => ({ value: JSON.parse(text) }));
    return json && valueFrom(run, json.value);
  });
}

export const JSON_FUNCTIONS: Functions = {
  "json.loads json.load JSON.parse orjson.loads": (run, { args: [text = UNKNOWN] }) =>
    parsed(run, text),
  "json.dumps JSON.stringify orjson.dumps": stringified,
  "json.dump": (run, call) => {
    const { args: [, file], named, at } = call;
    const stream = streamOf(file ?? named?.get("fp"));
    return stream ? write(run, stream, stringified(run, call), at) : NOTHING;
  },
};
