import { isDeepStrictEqual } from "node:util";
import { type Case, type Occurrence, PROMPT, promptOf, scriptOf, type SeenEffect } from "./case.ts";
import { type MessagesRequest, openingOf } from "./stand_in.ts";
import { AFTER_TOOL, BEFORE_TOOL, callsMade, recordsOf, REQUESTS } from "./witness.ts";

const TOKEN = /TOK_[A-Z0-9]+/g;
const NOTHING_TO_BLOCK = [...AFTER_TOOL, "PostToolBatch", "SubagentStart", "SessionEnd"];

export function tokensIn(value: unknown): string[] {
  return [...new Set(JSON.stringify(value).match(TOKEN))].sort();
}

/** Refuses a case whose recording would not be evidence of its occurrence. */
export function checkOccurrence(recorded: Case, { event, match, input }: Occurrence): void {
  const isLastCall = isDeepStrictEqual(scriptOf(recorded)[PROMPT]?.at(-1), {
    name: match,
    input: input.tool_input,
  });
  if ([...BEFORE_TOOL, ...AFTER_TOOL].includes(event) && !isLastCall) {
    throw new Error('The last call in "script" is not the one in "try"');
  }
  const settings = Object.entries(recorded.files ?? {}).filter(([name]) => name.endsWith(".json"));
  if (tokensIn([input, recorded.script, recorded.args, settings]).length > 0) {
    throw new Error(
      "TOK_ words belong in scripts: the client quotes a hook's command to the model",
    );
  }
}

function wasPrevented(recorded: Case, event: string, requests: MessagesRequest[]): boolean {
  if (NOTHING_TO_BLOCK.includes(event)) return false;
  const script = scriptOf(recorded);
  const mentions = (text: string) =>
    requests.some(({ messages }) =>
      JSON.stringify(messages).includes(JSON.stringify(text).slice(1, -1))
    );
  const wentOn = (prompt: string) =>
    requests.filter((request) => request.tools?.length && openingOf(request).includes(prompt))
      .length > (script[prompt]?.length ?? 0) + 1;
  switch (event) {
    case "SessionStart":
    case "UserPromptSubmit":
    case "UserPromptExpansion":
      return !mentions(promptOf(recorded));
    case "PreCompact":
      return requests.length === 0;
    case "Stop":
      return wentOn(PROMPT);
    case "SubagentStop":
      return wentOn(String(script[PROMPT]?.at(-1)?.input.prompt));
    default:
      throw new Error(`The recorder cannot tell whether ${event} was blocked`);
  }
}

/** What came of an occurrence, going by the calls that ran and the requests that the API got. */
export function effectOf(recorded: Case, { event }: Occurrence, root: string): SeenEffect {
  const requests = recordsOf<MessagesRequest>(root, REQUESTS);
  const toModel = tokensIn(requests);
  if (!BEFORE_TOOL.includes(event)) {
    return { blocked: wasPrevented(recorded, event, requests), toModel };
  }
  const { ranWith, isRewritten } = callsMade(recorded, root).at(-1) ?? {};
  if (!ranWith || !isRewritten) return { blocked: !ranWith, toModel };
  const updatedInput = JSON.parse(JSON.stringify(ranWith).replaceAll(root, "@ROOT@"));
  return { blocked: false, toModel, updatedInput };
}
