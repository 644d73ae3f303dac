import { Failure } from "../../host/errors.ts";
import { driveOf } from "../../host/paths.ts";
import { withScratchFolder } from "../../host/processes.ts";
import { asList, asObject, asText, type JsonObject, valueAt } from "../../text/json.ts";
import { maskValue, maskVariable } from "../../text/mask.ts";
import { counted } from "../../text/words.ts";

import { isToolEvent } from "../../client/events.ts";
import { combine, type Effect, type RuleFinder } from "../../client/protocol/effect.ts";
import { isStopEvent, resultRule } from "../../client/protocol/event_rules.ts";
import { SAMPLE_SESSION, samplePayload } from "../../client/protocol/payloads.ts";
import { timeoutOf } from "../../client/protocol/start.ts";
import { fromCwd, type Session } from "../../client/session.ts";
import type { RuleList, ToolUse } from "../../shell/permission_rules.ts";
import { type Inventory, takeInventory } from "../../inventory/inventory.ts";
import { hooksWithId } from "../../inventory/lookup.ts";
import { type Hook, isLive, type SettingsFile } from "../../inventory/model.ts";
import { occurrenceOf } from "../../inventory/occurrence.ts";
import { resolveHooks } from "../../inventory/resolve.ts";
import { answer, type Operation } from "../../change/operation.ts";
import { choose, occurrenceFor } from "./choose.ts";
import {
  type PlannedRun,
  problemReport,
  shown,
  triedHook,
  type TriedRun,
  type TryReport,
  type TryRequest,
} from "./report.ts";
import { prepare, type Prepared, type Ran, runAll } from "./run.ts";
import { type Permit, permitFor } from "./trust.ts";
import { verdictOn } from "./verdict.ts";

/** How much of a stream a run shows, and how much of a text that reaches someone. */
const STREAM_CHARS = 4000;
const MESSAGE_CHARS = 100_000;

/** Stands for the temporary folder in a dry run, which makes none. */
const NO_SCRATCH = "/TEMPORARY";

const UNDECIDED_RULE =
  "A deny rule in the settings could not be decided for this input, so the client may refuse the call.";

/** Returns a function that says which of the settings' rules stops an input of the call, if any. */
async function ruleFinderFor(
  inventory: Inventory,
  call: ToolUse | undefined,
  event: string,
  onDoubt: () => void,
): Promise<RuleFinder | undefined> {
  const { configDir, cwd } = inventory.session;
  const rulesOf = (name: RuleList["name"]) =>
    inventory.layers.flatMap(({ scope, settings }) => {
      const list = { name, root: scope === "user" ? configDir : cwd };
      return asList(valueAt(settings, ["permissions", name])).map((rule) => ({
        rule: asText(rule) ?? "",
        list,
      }));
    });
  const [deny, ask] = [rulesOf("deny"), rulesOf("ask")];
  if (!call || deny.length + ask.length === 0 || !resultRule(event).action) return undefined;
  const { ruleHolds } = await import("../../shell/permission_rules.ts");
  // A later hook may yet answer the question that an ask rule raises.
  const isAnswerable = event === "PreToolUse" &&
    resolveHooks(inventory, inventory.sets, { event: "PermissionRequest", value: call.tool }).some(
      isLive,
    );
  return (input) => {
    const fits = ({ rule, list }: (typeof deny)[number]) =>
      ruleHolds(rule, { ...call, input }, list);
    if (deny.some(fits)) return "deny";
    if (deny.some((rule) => fits(rule) === undefined)) onDoubt();
    return !isAnswerable && ask.some(fits) ? "ask" : undefined;
  };
}

function runReport({ hook, result, finished, durationMs, problems }: Ran): TriedRun {
  return {
    ...triedHook(hook),
    outcome: result.outcome,
    exitCode: finished.exitCode,
    durationMs,
    stdout: shown(finished.stdout, STREAM_CHARS),
    stderr: shown(finished.stderr, STREAM_CHARS),
    problems: problems.map(problemReport),
  };
}

function plannedRun(folder: string, { hook, speaker, startup, variables }: Prepared): PlannedRun {
  const { command, args } = "refusal" in startup
    ? {}
    : asObject(maskValue({ command: startup.program, args: startup.args }));
  const isOurs = (name: string) =>
    /^(CLAUDE(CODE|_PID|_EFFORT|_CODE_(SESSION_ID|ENTRYPOINT))|AI_AGENT)$/.test(name);
  return {
    ...triedHook(hook),
    command: [command ?? [], asList(args)].flat().map(String),
    folder,
    variables: Object.fromEntries(
      Object.entries(variables).map((
        [name, value],
      ) => [name, isOurs(name) ? value : maskVariable(name, value)]),
    ),
    timeoutSeconds: timeoutOf(speaker),
  };
}

function maskedEffect(effect: Effect): Effect {
  const mask = (texts: readonly string[]) => texts.map((text) => shown(text, MESSAGE_CHARS));
  const { toModel, toUser, updatedInput } = effect;
  return {
    ...effect,
    toModel: mask(toModel),
    toUser: mask(toUser),
    updatedInput: updatedInput && asObject(maskValue(updatedInput)),
  };
}

/** The Windows client spells a payload's paths as the system does, which trips many a hook. */
function withBackslashes(payload: JsonObject): JsonObject {
  return JSON.parse(
    JSON.stringify(payload),
    (name, value) =>
      /(path|cwd|directory)$/i.test(name) && driveOf(asText(value) ?? "")
        ? value.replaceAll("/", "\\")
        : value,
  );
}

/** The sample's own ids only look like secrets. */
function sampleIds(payload: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(payload).filter(([, value]) => value === SAMPLE_SESSION),
  );
}

function notesOn(
  inventory: Inventory,
  permit: Permit,
  event: string,
  payload: JsonObject,
  effect?: Effect,
): string[] {
  const hasEnv = (layers: readonly SettingsFile[]) =>
    layers.filter(({ settings }) => settings.env).length;
  const loopAdvice = payload.stop_hook_active
    ? "It refuses the stop although stop_hook_active is true, so it may do so again and again."
    : `To see whether it then lets go, add: --input '{"stop_hook_active": true}'`;
  return [
    hasEnv(permit.layers) < hasEnv(inventory.layers) &&
    "This folder is not trusted, so its env was not applied.",
    resultRule(event).isUnrecorded &&
    `What the client does with a result on ${event} is from its documentation, not a recording.`,
    isStopEvent(event) && effect?.blocked && loopAdvice,
    ...inventory.notes.filter(({ code }) => code === "mod").map(({ message }) => message),
  ].flatMap((note) => note || []);
}

async function tryIn(session: Session, request: TryRequest, scratch: string): Promise<TryReport> {
  const { cwd, home } = session;
  const { ids = [], dryRun = false, expect } = request;
  const inventory = await takeInventory(session);
  const named = new Set<Hook>();
  for (const id of ids) {
    const twins = await hooksWithId(inventory.hooks, id);
    named.add(twins.find(isLive) ?? twins[0]);
  }
  const { event, value } = occurrenceFor([...named], request);
  const scene = { cwd, scratch, absolutePath: (path: string) => fromCwd(session, path) };
  const sample = samplePayload(event, value ?? "", request.input ?? {}, scene);
  const payload = session.host.platform === "windows" ? withBackslashes(sample) : sample;
  const call = isToolEvent(event)
    ? { tool: value ?? "", input: asObject(payload.tool_input), cwd, home }
    : undefined;
  const permit = await permitFor(inventory, request.trust);
  const matching = resolveHooks(inventory, inventory.sets, { event, value });
  const { chosen, notTried } = await choose(matching, [...named], call, permit);
  const hooks = chosen.map((one) => prepare(inventory, permit, one, scratch));
  const isRefused = notTried.some(({ code }) => code === "refused");
  const report = { schema: 1, dryRun, event, match: value } as const;
  const doubts = new Set<string>();
  const closing = (effect?: Effect) => ({
    notTried,
    payload: { ...asObject(maskValue(payload)), ...sampleIds(payload) },
    notes: [
      ...notesOn(inventory, permit, event, payload, effect),
      ...effect?.blocked ? [] : doubts,
    ],
  });
  if (dryRun) {
    const verdict = `${counted(hooks.length, "hook")} would run.`;
    return {
      ...report,
      verdict,
      runs: [],
      planned: hooks.map((hook) => plannedRun(cwd, hook)),
      ...closing(),
      passed: !isRefused,
    };
  }

  const ran = await runAll(session, hooks, payload, scratch, request.signal);
  if (request.signal?.aborted) {
    throw new Failure("Interrupted. The hooks, and all that they started, were ended");
  }
  const results = ran.filter(({ counts }) => counts).map(({ result }) => result);
  const findRule = await ruleFinderFor(inventory, call, event, () => doubts.add(UNDECIDED_RULE));
  const effect = combine(event, payload, results, findRule);
  const isSound = effect.blockedBy !== "invalid-input" &&
    ran.every(({ result, problems }) =>
      !result.isFailure && problems.every(({ isMinor }) => isMinor)
    );
  const order = new Map(hooks.map(({ hook }, index) => [hook, index]));
  return {
    ...report,
    verdict: isRefused
      ? `Not every hook was run. Going by the rest: ${verdictOn(event, value, effect)}`
      : verdictOn(event, value, effect),
    effect: maskedEffect(effect),
    runs: ran.toSorted((a, b) => (order.get(a.hook) ?? 0) - (order.get(b.hook) ?? 0)).map(
      runReport,
    ),
    ...closing(effect),
    passed: !isRefused && (expect ? effect.blocked === (expect === "block") : isSound),
  };
}

/** Runs hooks on a sample occurrence, and says what the client would do. The hooks really run. */
export const tryHooks: Operation<TryRequest, TryReport> = async ({ session }, request) => {
  await occurrenceOf(request);
  return answer(
    await (request.dryRun
      ? tryIn(session, request, NO_SCRATCH)
      : withScratchFolder((scratch) => tryIn(session, request, scratch))),
  );
};
