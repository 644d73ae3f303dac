/** Puts hooks, runs and effects into the masked and bounded form of the report. */

import { asList, asObject, type JsonObject } from "../../text/json.ts";
import { maskText, maskValue, maskVariable } from "../../text/mask.ts";
import { type Concealer, concealerOf } from "../../text/mask_known.ts";
import type { Effect } from "../../client/protocol/effect.ts";
import { SAMPLE_SESSION } from "../../client/protocol/payloads.ts";
import type { FullProblem, Problem } from "../../client/protocol/problems.ts";
import { timeoutOf } from "../../client/protocol/start.ts";
import { ROOT_VARIABLES } from "../../client/variables.ts";
import type { Hook } from "../../inventory/model.ts";
import { nameOf } from "../../inventory/names.ts";
import { maskedAction, sourceOf } from "../../inventory/report.ts";
import type { PlannedRun, TriedHook, TriedRun } from "./report.ts";
import type { Prepared, Ran } from "./run.ts";

/** How much of a stream a run shows, and how much of a text that reaches someone. */
const STREAM_CHARS = 4000;
const MESSAGE_CHARS = 100_000;

/** The client's own variables only look like secrets. */
function isOurs(name: string): boolean {
  return /^(CLAUDE(CODE|_PID|_EFFORT|_CODE_(SESSION_ID|ENTRYPOINT))|AI_AGENT)$/.test(name);
}

/** Hides the secrets among the variables that these hooks are given. */
export function concealerFor(hooks: readonly Prepared[]): Concealer {
  const given = hooks.flatMap(({ variables, secrets }) => [
    ...Object.entries(variables),
    ...secrets.map((secret) => ["SECRET", secret] as const),
  ]);
  return concealerOf(given.filter(([name]) => !isOurs(name) && !ROOT_VARIABLES.includes(name)));
}

export function triedHook(hook: Hook): TriedHook {
  return {
    hook: hook.id,
    name: nameOf(hook.entry),
    action: maskedAction(hook.handler),
    source: sourceOf(hook),
  };
}

/** Text from a hook, masked and cut to `most` characters. */
export function shown(text: string, most: number): string {
  // Masking first could cost megabytes of work; a margin keeps a secret that the cut would split whole.
  const masked = maskText(text.slice(0, most * 2));
  return text.length <= most
    ? masked
    : `${masked.slice(0, most)}… [${text.length} characters in all]`;
}

function problemReport({ code, ...problem }: FullProblem, conceal: Concealer): Problem {
  const { message, remedy, name, corrected } = conceal(problem);
  return {
    code,
    message: name ? `${message}: ${shown(name, 200)}` : message,
    remedy: corrected
      ? `${remedy} Corrected: ${shown(JSON.stringify(maskValue(corrected)), 4000)}`
      : remedy,
  };
}

export function runReport(
  { hook, result, finished, durationMs, problems }: Ran,
  conceal: Concealer,
): TriedRun {
  return {
    ...triedHook(hook),
    outcome: result.outcome,
    exitCode: finished.exitCode,
    durationMs,
    stdout: shown(conceal(finished.stdout), STREAM_CHARS),
    stderr: shown(conceal(finished.stderr), STREAM_CHARS),
    broke: result.isFailure || problems.some(({ isMinor }) => !isMinor),
    problems: problems.map((problem) => problemReport(problem, conceal)),
  };
}

export function plannedRun(
  folder: string,
  { hook, speaker, startup, variables }: Prepared,
  conceal: Concealer,
): PlannedRun {
  const { command, args } = "refusal" in startup
    ? {}
    : asObject(maskValue(conceal({ command: startup.program, args: startup.args })));
  return {
    ...triedHook(hook),
    command: [command ?? [], asList(args)].flat().map(String),
    refusal: "refusal" in startup ? startup.refusal : undefined,
    folder,
    variables: Object.fromEntries(
      Object.entries(variables).map((
        [name, value],
      ) => [name, isOurs(name) ? value : conceal(maskVariable(name, value))]),
    ),
    timeoutSeconds: timeoutOf(speaker),
  };
}

export function maskedEffect(effect: Effect, conceal: Concealer): Effect {
  const mask = (texts: readonly string[]) => texts.map((text) => shown(text, MESSAGE_CHARS));
  const { toModel, toUser, updatedInput } = conceal(effect);
  return {
    ...effect,
    toModel: mask(toModel),
    toUser: mask(toUser),
    updatedInput: updatedInput && asObject(maskValue(updatedInput)),
  };
}

export function maskedPayload(payload: JsonObject): JsonObject {
  // The sample's own ids only look like secrets.
  const ids = Object.entries(payload).filter(([, value]) => value === SAMPLE_SESSION);
  return { ...asObject(maskValue(payload)), ...Object.fromEntries(ids) };
}
