import { canonical, own } from "../../../text/json.ts";
import { maskValue } from "../../../text/mask.ts";
import { counted } from "../../../text/words.ts";
import type { Effect } from "../../../client/protocol/effect.ts";
import { shown } from "../shown.ts";
import { obstaclesIn, verdictOf } from "../verdict.ts";
import type { Expectation } from "./format.ts";
import { withFolders } from "./places.ts";
import type { Played } from "./stage.ts";

const QUOTED_CHARS = 200;

function quoted(text: string): string {
  return `"${shown(text.trim(), QUOTED_CHARS)}"`;
}

function spelt(value: unknown, name: string): string {
  return shown(JSON.stringify(maskValue(value, name)) ?? "absent", QUOTED_CHARS);
}

/** `masked` is the report's effect, which alone may be shown. */
function missesOf(expect: Expectation, effect: Effect, masked: Effect, count: number): string[] {
  const { verdict, decision, updatedInput = {}, ran = count } = expect;
  const miss = (key: string, expected: string, found: string) =>
    `Expected ${key} ${expected}, but ${found}.`;
  const texts = (["toModel", "toUser"] as const).map((key) => {
    const part = expect[key];
    if (part === undefined || effect[key].some((text) => text.includes(part))) return false;
    const found = masked[key].map(quoted).join(", ") || "nothing";
    return miss(key, `to have ${quoted(part)}`, `it has ${found}`);
  });
  const fields = Object.entries(updatedInput).map(([name, value]) => {
    const { updatedInput: input } = effect;
    const field = input && own(input, name);
    if (field !== undefined && canonical(field) === canonical(value)) return false;
    const found = input
      ? `it is ${spelt(masked.updatedInput?.[name], name)}`
      : "the input is not rewritten";
    return miss(`updatedInput.${name}`, `to be ${spelt(value, name)}`, found);
  });
  return [
    ran !== count && miss(counted(ran, "hook"), "to run", `${count} ran`),
    verdict && verdict !== verdictOf(effect) &&
    miss("the verdict", verdict, `it is ${verdictOf(effect)}`),
    decision && decision !== effect.decision &&
    miss(
      "the decision",
      decision,
      effect.decision ? `it is ${effect.decision}` : "no hook gave one",
    ),
    ...texts,
    ...fields,
  ].flatMap((one) => one || []);
}

/** Why a case does not meet its expectation. In a dry run, why it could not. */
export function failuresOf(played: Played, expect: Expectation): string[] {
  const { report, effect, places, slips } = played;
  if (slips.length > 0) return slips;
  const { runs, planned = runs, notTried, notes } = report;
  const isIdle = planned.length === 0;
  const obstacles = obstaclesIn(report).filter(({ code }) =>
    code !== "no-hook-ran" || (isIdle && expect.ran !== 0 && report.unknown.length === 0)
  );
  if (obstacles.length > 0) {
    const omissions = notTried.filter(({ code }) => isIdle || code === "refused");
    return [
      ...obstacles.map(({ message }) => message),
      ...omissions.map(({ name, message }) => `${name}: ${message}`),
      ...isIdle ? notes : [],
    ];
  }
  return effect && report.effect
    ? missesOf(withFolders(expect, places), effect, report.effect, runs.length)
    : [];
}
