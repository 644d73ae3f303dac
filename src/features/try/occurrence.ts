import { Failure, UsageError } from "../../host/errors.ts";
import { statOf } from "../../host/files.ts";
import { baseName } from "../../host/paths.ts";
import { asObject, asText, type JsonObject, valueAt } from "../../text/json.ts";
import { maskText } from "../../text/mask.ts";
import { earlierRule, parseCondition } from "../../client/conditions.ts";
import { EVENTS, isToolEvent, type NamedEvent, namedEvent } from "../../client/events.ts";
import { matches, parseMatcher } from "../../client/matchers.ts";
import { findServer } from "../../client/mcp_servers.ts";
import {
  samplePayload,
  type Scene,
  subjectOf,
  withBackslashes,
} from "../../client/protocol/payloads.ts";
import { isProjectLayer, type Layer } from "../../client/restrictions.ts";
import { fromCwd } from "../../client/session.ts";
import { KNOWN_TOOLS, miscasedTool } from "../../client/tools.ts";
import type { ToolUse } from "../../shell/permission_rules.ts";
import { mainAgent } from "../../inventory/agents.ts";
import type { Inventory } from "../../inventory/inventory.ts";
import { type Hook, isLive } from "../../inventory/model.ts";
import type { TryRequest } from "./report.ts";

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

/** A whole payload names its own event. */
function eventAskedFor({ event, input }: TryRequest): string | undefined {
  const inInput = asText(input?.hook_event_name);
  if (inInput === undefined) return event;
  if (!EVENTS.has(inInput)) {
    throw new UsageError("The hook_event_name in --input is no event that the client knows");
  }
  if (inInput !== (event ?? inInput)) {
    throw new UsageError("--event names another event than the hook_event_name in --input");
  }
  return inInput;
}

/** The event, and the value for matchers, that a request comes to. */
function occurrenceFor(
  named: readonly Hook[],
  request: TryRequest,
): { event: NamedEvent; value?: string } {
  const asked = eventAskedFor(request);
  const events = new Set([
    ...asked ? [namedEvent(asked)] : [],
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
  const inInput = asText(request.input?.[field]);
  const given = request.match ?? inInput;
  if (isToolEvent(event) && given !== (inInput ?? given)) {
    throw new UsageError("--match names another tool than the tool_name in --input");
  }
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

/** The one firing of an event that is tried. */
export interface Trial {
  event: NamedEvent;
  /** What matchers see. */
  value?: string;
  payload: JsonObject;
  call?: ToolUse;
  scene: Scene;
}

/** A project cannot choose a mode in which nobody is asked. */
function permissionModeOf(layers: readonly Layer[]): string {
  const mode = layers.flatMap((layer) => {
    const given = asText(valueAt(layer.settings, ["permissions", "defaultMode"]));
    const isBarred = isProjectLayer(layer) && (given === "auto" || given === "bypassPermissions");
    return isBarred ? [] : given ?? [];
  }).at(-1);
  return mode === undefined || mode === "manual" ? "default" : mode;
}

function sceneOf(inventory: Inventory, named: readonly Hook[], scratch: string): Scene {
  const { session, layers, plugins } = inventory;
  return {
    cwd: session.cwd,
    home: session.home,
    scratch,
    agent: named.find(({ set }) => set.invokedAs === "agent")?.set.name,
    mainAgent: asText(mainAgent(inventory, plugins)),
    permissionMode: permissionModeOf(layers),
    absolutePath: (path) => fromCwd(session, path),
    exists: (path) => !!statOf(session.host, path),
    server: (spelt) => findServer(session, plugins.map(({ name }) => name), spelt),
  };
}

export function trialOf(
  inventory: Inventory,
  named: readonly Hook[],
  request: TryRequest,
  scratch: string,
): Trial {
  const { cwd, home, host } = inventory.session;
  const { event, value } = occurrenceFor(named, request);
  const scene = sceneOf(inventory, named, scratch);
  const sample = samplePayload(event, value ?? "", request.input ?? {}, scene);
  const payload = host.platform === "windows" ? withBackslashes(sample) : sample;
  const call = isToolEvent(event)
    ? { tool: value ?? "", input: asObject(payload.tool_input), cwd, home, host }
    : undefined;
  return { event, value, payload, call, scene };
}
