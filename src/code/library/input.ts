/** The hook's input: stdin, in every usual way of reading it, and the fields of its JSON. */

import { isCallable, later } from "../evaluator/callbacks.ts";
import { type Call, callUnknown, callValue } from "../evaluator/calls.ts";
import { anyOf } from "../evaluator/choices.ts";
import { topicsOf } from "../evaluator/flow.ts";
import type { Run } from "../evaluator/run.ts";
import {
  type Origin,
  plain,
  STDIN,
  stringOf,
  UNKNOWN,
  type Value,
  type ValueOf,
} from "../evaluator/values.ts";
import { HOLE, INPUT } from "../facts.ts";

export const PARSED_INPUT: Value = { kind: "input", path: [], origins: ["input"] };

/** Reads all of stdin. */
export function inputText(run: Run): Value {
  run.hasReadDirectly ||= !run.facts.flaws.some(({ kind }) => kind === "stdin-by-name") ||
    topicsOf(run.flow.guards).includes("failure");
  run.facts.readsInput = true;
  return plain(run.start.hasInput ? INPUT : HOLE, ["input"]);
}

export function readField(
  run: Run,
  { path: above }: ValueOf<"input">,
  name: string,
  at: number,
): Value {
  const path = [...above, name];
  const isOwn = path.some((_, index) => run.inputWrites.has(path.slice(0, index + 1).join(".")));
  if (isOwn) return { kind: "unknown", origins: ["input"] };
  run.facts.fields.push({ ...run.spot(at), paths: [path] });
  const { event, tools } = run.start.occasion;
  if (path.join() === "hook_event_name") return plain(event);
  if (path.join() === "tool_name" && tools) return anyOf(tools.map((tool) => plain(tool)));
  const topic: Origin = name === "stop_hook_active"
    ? "repeat"
    : above.length === 0 && /event|hook_?(type|name)/i.test(name)
    ? "event"
    : "input";
  return { kind: "input", path, origins: [topic] };
}

/** The client's own fields are in snake case, so one like `toolCall` is there only for another client. */
export function isForeignField(value: Value): boolean {
  return value.kind === "input" && /[A-Z]/.test(value.path[0] ?? "");
}

export function writeField(run: Run, { path }: ValueOf<"input">, name: string | undefined): void {
  run.inputWrites.add([...path, name ?? HOLE].join("."));
}

function listen(run: Run, { args: [event, listener], at }: Call): void {
  if (!isCallable(listener)) return;
  const call = (...args: Value[]) => void callValue(run, listener, { args, at });
  const name = stringOf(event) ?? "";
  // The data comes before the end, whichever listener was added first.
  if (/^(data|line|readable)$/.test(name)) {
    later(run, "events", () => call(inputText(run)));
    run.pending.events.unshift(...run.pending.events.splice(-1));
  } else if (/^(end|close)$/.test(name)) later(run, "events", call);
  else later(run, "timers", () => call(UNKNOWN), ["failure"]);
}

/** A method of stdin, or of a reader that has been made of it. */
export function callOnStdin(run: Run, method: string, call: Call): Value {
  if (/^(on|once|addListener)$/.test(method)) listen(run, call);
  if (method === "then") {
    return callValue(run, call.args[0] ?? UNKNOWN, { ...call, args: [inputText(run)] });
  }
  if (method === "isatty" || method === "isTerminal") return plain(false);
  if (/^(read|readline|text|bytes|arrayBuffer|next)$/.test(method)) return inputText(run);
  if (method === "readlines" || method === "toArray") return run.list([inputText(run)]);
  if (method === "json") return stringOf(inputText(run)) === INPUT ? PARSED_INPUT : UNKNOWN;
  if (method === "pipe" || method === "pipeTo") {
    inputText(run);
    return callUnknown(run, call);
  }
  return STDIN;
}
