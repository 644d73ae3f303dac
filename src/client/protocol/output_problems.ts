import { asObject, asText, isObject, type JsonObject } from "../../text/json.ts";
import { parseJson } from "../../text/json_text.ts";
import type { NamedEvent } from "../events.ts";
import { valueOf } from "../json_file.ts";
import { corrected, DENIALS, MEANT_AS_CONTEXT, MEANT_AS_REWRITE } from "./corrections.ts";
import { resultRule } from "./event_rules.ts";
import { isSavedToFile } from "./long_texts.ts";
import { isSpecificField, type Output, specificFields, TOP_LEVEL_FIELDS } from "./output.ts";
import type { FullProblem } from "./problems.ts";
import type { Finished, Result } from "./result.ts";

function rejected(event: NamedEvent, output: Output): FullProblem | undefined {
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
    remedy: `Correct \`${field}\`.`,
    corrected: corrected(event, output.fields),
  };
}

/** Whether a value is a sentence for somebody, as against a word for a program. */
function isProse(value: unknown, words: number): boolean {
  if (Array.isArray(value)) return value.some((item) => isProse(item, words));
  const text = asText(value)?.trim() ?? "";
  // Doctor puts a private-use character where it does not know a part of the text.
  return /\p{Co}/u.test(text) || text.split(/\s+/, words).length === words;
}

/** The end of a line that only says that the hook has done its work. */
const SAYS_DONE = /\b(successfully|loaded|saved|completed?)\W*$/i;

/** What an output means to say in the `unread` fields, and says nowhere else. */
function lostPart(output: JsonObject, unread: JsonObject): string | undefined {
  const {
    permissionDecision,
    permissionDecisionReason,
    additionalContext,
    decision,
    updatedInput,
  } = asObject(output.hookSpecificOutput);
  const has = (test: (name: string, value: unknown) => unknown) =>
    Object.entries(unread).some(([name, value]) => test(name, value));
  const decides = output.decision || permissionDecision || decision || output.continue === false;
  const refuses = has((name, value) =>
    (DENIALS.includes(name) && value) ||
    (/^(allow(ed)?|approved?|proceed)$/.test(name) && value === false) ||
    (/^(action|permission|result|status|verdict|behavior)$/.test(name) && DENIALS.includes(value))
  );
  if (refuses && !decides) return "a refusal";
  if (!updatedInput && has((name) => MEANT_AS_REWRITE.includes(name))) return "a new input";
  const speaks = output.systemMessage || output.stopReason || (decides && output.reason) ||
    permissionDecisionReason || additionalContext || decision;
  const isAllUnread = Object.keys(output).every((name) => name in unread);
  const hasMessage =
    has((name, value) =>
      MEANT_AS_CONTEXT.includes(name) && isProse(value, 4) && !SAYS_DONE.test(String(value))
    ) ||
    (isAllUnread && /(\b[a-z]+ ){4}/i.test(JSON.stringify(unread)) && !("session_id" in unread));
  return !speaks && hasMessage ? "its message" : undefined;
}

function howToAnswer(event: NamedEvent): string {
  const own = [...specificFields(event)?.keys() ?? []].map((name) => `\`${name}\``).join(", ");
  return [
    resultRule(event).reasonTo && "To object, exit 2 with the reason on stderr.",
    own
      ? `Inside \`hookSpecificOutput\`, ${event} takes ${own}.`
      : "For the user, print `systemMessage`.",
  ].filter(Boolean).join(" ");
}

function ignoredField(event: NamedEvent, output: JsonObject): FullProblem | undefined {
  const table = specificFields(event);
  const specific = asObject(output.hookSpecificOutput);
  const problem = (
    code: string,
    message: string,
    remedy: string,
  ) => ({ code, message, remedy, corrected: corrected(event, output) });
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
      howToAnswer(event),
    );
  }
  const unread = Object.fromEntries([
    ...outside.map((name) => [name, output[name]]),
    ...inside.map((name) => [name, specific[name]]),
  ]);
  const lost = lostPart(output, unread);
  if (lost) {
    const message = `Its JSON has ${lost} only under a key that the client does not read`;
    return problem(
      "ignored-field",
      message,
      lost === "its message" ? howToBeHeard(event) : howToAnswer(event),
    );
  }
  const { canEndTurn, reasonTo } = resultRule(event);
  const reason = specific.permissionDecisionReason ??
    (output.decision === "block" && output.reason);
  const hasAdvice = specific.additionalContext ||
    (reason && reasonTo === "model" && !output.stopReason);
  if (output.continue === false && canEndTurn && hasAdvice) {
    return {
      code: "turn-ends",
      message: '`"continue": false` ends the turn, so the model never gets the text beside it',
      remedy:
        "Leave it out: a block or context alone lets the model act. For the user, give `stopReason`.",
    };
  }
  if (output.continue === false && (event === "PreToolUse" || !canEndTurn)) {
    const isBlock = output.decision === "block" || specific.permissionDecision === "deny";
    const effect = event === "PreToolUse"
      ? "ends the turn, but the tool still runs"
      : `does nothing on ${event}`;
    return isBlock ? undefined : {
      code: "continue-does-not-block",
      message: `\`"continue": false\` ${effect}`,
      remedy: "To prevent an action, exit 2.",
    };
  }
  // Beside a `status`, or as one word, it is a note for the hook's own author.
  const isMeant = isProse(output.reason, 2) && !("status" in output);
  return isMeant && output.decision === undefined && !specific.permissionDecision
    ? {
      code: "ignored-field",
      message: "`reason` reaches nobody without a `decision`",
      remedy: 'Add "decision": "block", or use `systemMessage`.',
    }
    : undefined;
}

/** The object for the client that stands among other text, if there is one. */
function embeddedOutput(text: string): JsonObject | undefined {
  if (!text.includes('"')) return undefined;
  const span = text.slice(Math.max(text.search(/^\s*\{/m), 0), text.lastIndexOf("}") + 1);
  const value = valueOf(parseJson(span));
  return isObject(value) && Object.keys(value).some((name) => TOP_LEVEL_FIELDS.has(name))
    ? value
    : undefined;
}

function howToBeHeard(event: NamedEvent): string {
  const { takesContext, takesPlain } = resultRule(event);
  if (takesPlain) return "For the model, print it on stdout.";
  return `${
    takesContext
      ? "For the model, print it as `additionalContext` inside `hookSpecificOutput`; for"
      : "For"
  } the user, print it as \`systemMessage\`.`;
}

function lostText(
  event: NamedEvent,
  { exitCode, stderr }: Finished,
  { output, outcome }: Result,
): FullProblem | undefined {
  const embedded = output.kind === "plain" && embeddedOutput(output.text);
  if (embedded) {
    const message = "Other text beside the JSON makes all of the output plain text";
    return {
      code: "text-beside-json",
      message,
      remedy: "Print only the JSON on stdout, and the rest on stderr.",
    };
  }
  const text = output.kind === "plain" ? output.text : "";
  if (exitCode === 2 && outcome === "blocked" && text && !stderr.trim()) {
    return {
      code: "reason-on-stdout",
      message: "With exit 2 the reason is read from stderr, and stdout is lost",
      remedy: "Print the reason on stderr.",
    };
  }
  if (exitCode !== 0) return undefined;
  if (event === "WorktreeCreate") {
    return output.text ? undefined : {
      code: "no-worktree-path",
      message: "It printed no path, so the client has no worktree",
      remedy: "Print the worktree's absolute path.",
    };
  }
  if (text && !resultRule(event).takesPlain) {
    return {
      code: "unseen-output",
      message: `This text reaches nobody on ${event}`,
      remedy: howToBeHeard(event),
    };
  }
  return !stderr.trim() || output.text ? undefined : {
    code: "unseen-stderr",
    message: "With exit 0, stderr reaches nobody",
    remedy: howToBeHeard(event),
    isMinor: true,
  };
}

const LONG_OUTPUT: FullProblem = {
  code: "long-output",
  message: "Of more than 10,000 characters, the model gets only the first 2,000",
  remedy: "Print less.",
};

/** What the client rejects, ignores or cuts of a hook's output. */
export function outputProblems(
  event: NamedEvent,
  finished: Finished,
  result: Result,
): FullProblem[] {
  const { output, plain, specific } = result;
  const context = (resultRule(event).takesPlain && plain) || asText(specific.additionalContext) ||
    "";
  return [
    rejected(event, output),
    output.kind === "valid" ? ignoredField(event, output.fields) : undefined,
    lostText(event, finished, result),
    isSavedToFile(context) ? LONG_OUTPUT : undefined,
  ].filter((problem) => problem !== undefined);
}
