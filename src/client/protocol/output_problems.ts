import { asObject, asText, isObject, type JsonObject } from "../../text/json.ts";
import { parseJson } from "../../text/json_text.ts";
import { valueOf } from "../json_file.ts";
import { isSavedToFile } from "./effect.ts";
import { resultRule } from "./event_rules.ts";
import {
  isSpecificField,
  type Output,
  readOutput,
  specificFields,
  TOP_LEVEL_FIELDS,
} from "./output.ts";
import type { FullProblem } from "./problems.ts";
import type { Finished, Result } from "./result.ts";

/** What people write for a decision, by what they mean. */
const DENIALS: readonly unknown[] = ["deny", "denied", "block", "blocked", "reject"];
const APPROVALS: readonly unknown[] = ["allow", "approve", "approved"];

/** Keys that people expect to carry text to the model. */
const MEANT_AS_CONTEXT: readonly string[] = [
  "additional_context",
  "context",
  "feedback",
  "message",
];

function without(object: JsonObject, names: readonly string[]): JsonObject {
  return Object.fromEntries(
    Object.entries(object).filter(([name, value]) => !names.includes(name) && value !== null),
  );
}

/** Spells a decision as this event takes it. */
function decisionFields(
  event: string,
  word: unknown,
  reason: unknown,
): { top?: JsonObject; specific?: JsonObject } {
  const decision = DENIALS.includes(word) ? "deny" : APPROVALS.includes(word) ? "allow" : word;
  if (event === "PermissionRequest") {
    return { specific: { decision: { behavior: decision, message: reason } } };
  }
  if (specificFields(event)?.has("permissionDecision")) {
    return { specific: { permissionDecision: decision, permissionDecisionReason: reason } };
  }
  return decision === "deny" ? { top: { decision: "block", reason } } : {};
}

/** The output with each field where this event takes it, if that makes it valid. */
function corrected(event: string, output: JsonObject): JsonObject | undefined {
  const all = without({ ...output, ...asObject(output.hookSpecificOutput) }, [
    "hookSpecificOutput",
    "hookEventName",
  ]);
  const word = all.permissionDecision ?? asText(all.decision) ?? all.behavior;
  const reason = all.permissionDecisionReason ?? all.reason ?? (word ? all.message : undefined);
  const spelled = word === undefined ? {} : decisionFields(event, word, reason);
  const rest = word === undefined
    ? all
    : without(all, ["decision", "reason", "permissionDecision", "permissionDecisionReason"]);
  const additionalContext = rest.additionalContext ??
    (word ? undefined : MEANT_AS_CONTEXT.map((name) => rest[name]).find(asText));
  const table = specificFields(event);
  const inside = Object.entries({ ...rest, additionalContext, ...spelled.specific })
    .filter(([name, value]) => table?.has(name) && value !== undefined);
  const outside = Object.entries(rest).filter(([name]) =>
    TOP_LEVEL_FIELDS.has(name) && !table?.has(name)
  );
  const result = {
    ...Object.fromEntries(outside),
    ...spelled.top,
    ...inside.length > 0 &&
      { hookSpecificOutput: { hookEventName: event, ...Object.fromEntries(inside) } },
  };
  const json = JSON.stringify(result);
  return json !== "{}" && readOutput(event, json).kind === "valid" ? JSON.parse(json) : undefined;
}

function rejected(event: string, output: Output): FullProblem | undefined {
  if (output.kind === "plain" || output.kind === "valid") return undefined;
  if (!output.fields) {
    return {
      code: "invalid-json",
      message: "Its output is in braces but is not one JSON object, so the client rejects it",
      remedy: "Build it with jq or a JSON library. The echo of sh turns \\n into a line break.",
    };
  }
  // The path holds only names from our own tables.
  const field = output.kind === "invalid"
    ? output.path?.findLast((key) => typeof key === "string")
    : "hookEventName";
  const isName = field === "hookEventName";
  const fault = !isName
    ? `\`${field}\` is missing or has a value that ${event} does not take`
    : specificFields(event)
    ? `\`hookEventName\` must be "${event}"`
    : `${event} takes no \`hookSpecificOutput\``;
  return {
    code: isName ? "wrong-event-name" : "invalid-output",
    message: `${fault}, so the client rejects the output`,
    remedy: "Correct that field.",
    corrected: corrected(event, output.fields),
  };
}

function ignoredFields(event: string, output: JsonObject): FullProblem[] {
  const table = specificFields(event);
  const specific = asObject(output.hookSpecificOutput);
  const problem = (
    code: string,
    message: string,
    remedy: string,
  ) => [{ code, message, remedy, corrected: corrected(event, output) }];
  const outside = Object.keys(output).filter((name) =>
    !TOP_LEVEL_FIELDS.has(name) && !(name in specific)
  );
  const tooHigh = outside.find((name) => table?.has(name));
  if (tooHigh) {
    return problem(
      "wrong-level",
      `\`${tooHigh}\` belongs inside \`hookSpecificOutput\`, and is ignored`,
      "Move it there, beside `hookEventName`.",
    );
  }
  const inside = Object.keys(specific).filter((name) =>
    name !== "hookEventName" && !table?.has(name) && !(name in output)
  );
  const tooLow = inside.find((name) => TOP_LEVEL_FIELDS.has(name));
  if (tooLow) {
    return problem(
      "wrong-level",
      `\`${tooLow}\` belongs at the top level, and is ignored`,
      "Move it out of `hookSpecificOutput`.",
    );
  }
  const foreign = [...outside, ...inside].find((name) =>
    isSpecificField(name) && /[A-Z]/.test(name)
  );
  if (foreign) {
    return problem(
      "ignored-field",
      `${event} ignores \`${foreign}\``,
      "Use the fields of this event.",
    );
  }
  const isHeard = Object.keys(output).some((name) =>
    TOP_LEVEL_FIELDS.has(name) && name !== "continue"
  );
  if (
    !isHeard &&
    outside.some((name) =>
      output[name] && (MEANT_AS_CONTEXT.includes(name) || DENIALS.includes(name))
    )
  ) {
    return problem(
      "ignored-field",
      "Its JSON has no field that the client reads, so it reaches nobody",
      "Use the fields of this event.",
    );
  }
  if (output.continue === false && (event === "PreToolUse" || !resultRule(event).canEndTurn)) {
    const isBlock = output.decision === "block" || specific.permissionDecision === "deny";
    const effect = event === "PreToolUse"
      ? "ends the turn, but the tool still runs"
      : `does nothing on ${event}`;
    return isBlock ? [] : [{
      code: "continue-does-not-block",
      message: `\`"continue": false\` ${effect}`,
      remedy: "To prevent an action, exit 2.",
    }];
  }
  return output.reason && output.decision === undefined && !specific.permissionDecision
    ? [{
      code: "ignored-field",
      message: "`reason` reaches nobody without a `decision`",
      remedy: 'Add "decision": "block", or use `systemMessage`.',
    }]
    : [];
}

/** The object for the client that stands among other text, if there is one. */
function embeddedOutput(text: string): JsonObject | undefined {
  const span = text.slice(Math.max(text.search(/^\s*\{/m), 0), text.lastIndexOf("}") + 1);
  const value = span.includes('"') ? valueOf(parseJson(span)) : undefined;
  return isObject(value) && Object.keys(value).some((name) => TOP_LEVEL_FIELDS.has(name))
    ? value
    : undefined;
}

function howToBeHeard(event: string): string {
  const { takesContext, takesPlain } = resultRule(event);
  if (takesPlain) return "For the model, print it on stdout.";
  return `${
    takesContext
      ? "For the model, print it as `additionalContext` inside `hookSpecificOutput`; for"
      : "For"
  } the user, print it as \`systemMessage\`.`;
}

function lostText(
  event: string,
  { exitCode, stderr }: Finished,
  { output, decision }: Result,
): FullProblem[] {
  const embedded = output.kind === "plain" && embeddedOutput(output.text);
  if (embedded) {
    const message = "Other text beside the JSON makes all of the output plain text";
    return [{
      code: "text-beside-json",
      message,
      remedy: "Print only the JSON on stdout, and the rest on stderr.",
    }];
  }
  const text = output.kind === "plain" ? output.text : "";
  if (exitCode === 2 && decision === "deny" && text && !stderr.trim()) {
    return [{
      code: "reason-on-stdout",
      message: "With exit 2 the reason is read from stderr, and stdout is lost",
      remedy: "Print the reason with >&2.",
    }];
  }
  if (exitCode !== 0) return [];
  if (event === "WorktreeCreate") {
    return output.text ? [] : [{
      code: "no-worktree-path",
      message: "It printed no path, so the client has no worktree",
      remedy: "Print the worktree's absolute path.",
    }];
  }
  if (text && !resultRule(event).takesPlain) {
    return [{
      code: "unseen-output",
      message: `This text reaches nobody on ${event}`,
      remedy: howToBeHeard(event),
    }];
  }
  return !stderr.trim() || output.text ? [] : [{
    code: "unseen-stderr",
    message: "With exit 0, stderr reaches nobody",
    remedy: howToBeHeard(event),
    isMinor: true,
  }];
}

/** What the client rejects, ignores or cuts of a hook's output. */
export function outputProblems(event: string, finished: Finished, result: Result): FullProblem[] {
  const { output, plain, specific } = result;
  const context = (resultRule(event).takesPlain && plain) || asText(specific.additionalContext) ||
    "";
  return [
    rejected(event, output) ?? [],
    output.kind === "valid" ? ignoredFields(event, output.fields) : [],
    lostText(event, finished, result),
    isSavedToFile(context)
      ? {
        code: "long-output",
        message: "Of more than 10,000 characters, the model gets only the first 2,000",
        remedy: "Print less.",
      }
      : [],
  ].flat();
}
