/** Turns an occurrence and its result into a case that holds no secret and no path of this machine. */

import { asObject, asText, canonical, type JsonObject } from "../../../text/json.ts";
import { maskValue } from "../../../text/mask.ts";
import type { Effect } from "../../../client/protocol/effect.ts";
import { verdictOf } from "../verdict.ts";
import type { Expectation, SuiteCase } from "./format.ts";
import { type Places, withPlaceholders } from "./places.ts";
import type { Played } from "./stage.ts";

/** The fields of a real payload that belong to its session. */
const SESSION_FIELD = /^((session|prompt|tool_use)_id|(agent_)?transcript_path)$/;

/** A line's end, a mask, a cut, or an absolute path. */
const UNSTEADY = /[\r\n]|\*{3}|… \[\d+ characters in all\]|(?<![\w.}/])(?:[A-Za-z]:\\|\/)\S+/;

const PART_CHARS = 100;
const NAME_CHARS = 60;

function unlessEmpty(entries: [string, unknown][]): JsonObject | undefined {
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function cut(text: string, most: number): string {
  return [...text].slice(0, most).join("").trim();
}

export function portableInput(input: JsonObject = {}, places: Places): JsonObject | undefined {
  return unlessEmpty(
    Object.entries(withPlaceholders(input, places)).filter(([name, value]) =>
      !SESSION_FIELD.test(name) && !(name === "cwd" && value === "${PROJECT_DIR}")
    ),
  );
}

export function withoutSecrets(input: JsonObject | undefined): JsonObject | undefined {
  return input && asObject(maskValue(input));
}

/** The longest stretch of the first line that another run would give too. */
function steadyPart([text = ""]: readonly string[]): string | undefined {
  const parts = (text.trim().split("\n", 1)[0] ?? "").split(UNSTEADY).map((part) => part.trim());
  return cut(parts.reduce((a, b) => b.length > a.length ? b : a), PART_CHARS) || undefined;
}

/** The fields that the hooks have changed, less those with a secret or a temporary file in them. */
function steadyFields({ report, effect, places, scratch }: Played): JsonObject | undefined {
  const before = asObject(report.payload.tool_input);
  const changed = Object.entries(report.effect?.updatedInput ?? {}).filter(([name, value]) =>
    canonical(value) === canonical(effect?.updatedInput?.[name]) &&
    canonical(value) !== canonical(before[name])
  );
  const isSteady = ([, value]: [string, unknown]) =>
    !canonical(value).replaceAll("\\\\", "/").includes(scratch);
  return unlessEmpty(withPlaceholders(changed, places).filter(isSteady));
}

/** `masked` is the effect as the report has it. */
export function expectationOf(played: Played, masked: Effect): Expectation {
  if (played.report.runs.length === 0) return { ran: 0 };
  const verdict = verdictOf(masked);
  const isImplied = masked.decision === (verdict === "block" ? "deny" : verdict);
  return {
    verdict,
    decision: isImplied ? undefined : masked.decision,
    toModel: steadyPart(masked.toModel),
    toUser: steadyPart(masked.toUser),
    updatedInput: steadyFields(played),
  };
}

/** Such as "block: Bash rm -rf build". */
export function nameFor({ event, match, input = {}, expect }: SuiteCase): string {
  const [detail = ""] = [...Object.values(asObject(input.tool_input)), input.prompt]
    .flatMap((value) => asText(value) ?? []);
  const name = `${expect.verdict ?? "no hook"}: ${match ?? event} ${detail}`;
  return cut(name.replace(/\s+/g, " "), NAME_CHARS);
}
