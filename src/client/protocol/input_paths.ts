import { own } from "../../text/json.ts";
import { EVENTS, isToolEvent, type NamedEvent } from "../events.ts";
import { matches, parseMatcher } from "../matchers.ts";
import { KNOWN_TOOLS } from "../tools.ts";
import { resultRule } from "./event_rules.ts";
import { NOWHERE, samplePayload, subjectOf } from "./payloads.ts";
import { inputFields } from "./tool_calls.ts";
import { isShellTool } from "./tool_shapes.ts";

/** What people call a field, by its real name. */
const MISNOMERS: Readonly<Record<string, RegExp>> = {
  tool_name: /^(tool|name)$/,
  tool_input:
    /^(input|inputs|params|parameters|arguments|args|tool_(args|params|parameters|arguments))$/,
  tool_response: /^(tool_)?(output|result)$|^response$/,
  prompt: /^(user_(prompt|message|input)|message|input|text|content)$/,
  hook_event_name: /^(event(_name|_type)?|hook_(event|type|name))$/,
  transcript_path: /^(transcript|conversation(_history)?|messages)$/,
  agent_type: /^(sub_?agent(_type|_name)?|agent(_name)?)$/,
  agent_id: /^sub_?agent_id$/,
  last_assistant_message:
    /^((assistant|agent|claude|final|last)_(response|message|text|output)|response|result|output|message|content)$/,
  source: /^(type|session_type|start_type|trigger)$/,
  trigger: /^compact(ion)?_(type|reason|trigger)$/,
  error: /^(tool_error|error_message)$/,
  new_string: /^new_(str|text|content)$/,
  old_string: /^old_(str|text|content)$/,
  stdout: /^(output|content|result)$/,
  file_path: /^(path|file|file_?name|filepath)$/,
  command: /^cmd$/,
};

function meantAmong(names: readonly string[], given: string): string | undefined {
  const snake = given.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  return names.find((name) => name === snake || own(MISNOMERS, name)?.test(snake));
}

/** The fields of an event's samples, one for each value that its matcher is known to see. */
function fieldsOn(event: NamedEvent): string[] {
  const values = EVENTS.get(event)?.values ?? [subjectOf(event)?.[1] ?? ""];
  return values.flatMap((value) => Object.keys(samplePayload(event, value, {}, NOWHERE)));
}

/** A path that no input of a hook has. Every name in it comes from our own tables. */
export interface WrongPath {
  /** The path that was probably meant. */
  meant?: string[];
}

/** Says so if a hook's input surely lacks this path. Samples omit rare fields, so most names pass. */
export function wrongPath(
  event: NamedEvent,
  matcher: string | undefined,
  [top = "", inner]: readonly string[],
): WrongPath | undefined {
  if (!EVENTS.has(event)) return undefined;
  const fields = fieldsOn(event);
  const parsed = parseMatcher(event, matcher);
  const isNamed = parsed.kind === "names";
  const tools = !isToolEvent(event)
    ? []
    : isNamed
    ? [...parsed.names]
    : KNOWN_TOOLS.filter((tool) => matches(event, parsed, tool));
  const inputs = tools.flatMap((tool) => inputFields(tool) ?? []);
  if (top === "tool_input" && fields.includes(top)) {
    if (!inner || !isNamed || !tools.every(inputFields) || inputs.includes(inner)) return undefined;
    const meant = meantAmong(inputs, inner);
    return meant
      ? { meant: [top, meant] }
      : inner === "command" || inner === "file_path"
      ? {}
      : undefined;
  }
  if (top === "tool_response" && fields.includes(top)) {
    const isShell = isNamed && tools.every(isShellTool);
    // A command that fails fires PostToolUseFailure, so its response has no place for a status.
    if (isShell && /^(exit_?(code|status)|return_?code|success)$/i.test(inner ?? "")) return {};
    return isShell && inner && meantAmong(["stdout"], inner) && inner !== "stdout"
      ? { meant: [top, "stdout"] }
      : undefined;
  }
  if (fields.includes(top)) return undefined;
  const [field, input] = [meantAmong(fields, top), meantAmong(inputs, top)];
  if (field) return { meant: [field] };
  // A hook for every tool that asks for the prompt has not got the Agent tool's in mind.
  if (input && (isNamed || input !== "prompt")) return { meant: ["tool_input", input] };
  return /^(tool_(name|input|response)|prompt|stop_reason)$/.test(top) &&
      !resultRule(event).isUnrecorded
    ? {}
    : undefined;
}
