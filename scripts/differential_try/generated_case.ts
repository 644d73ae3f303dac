/** Turns traits into a case for the recorder. */

import { command, group, LOCAL, PROJECT_FILE, USER } from "../lib/samples.ts";
import { type Case, EFFECTS_DIR, PROMPT, readCase, type ToolCall } from "../recorder/case.ts";
import { type Placed, scriptOf, TIMEOUT_SECONDS } from "./hook_script.ts";
import { merged } from "./merge.ts";
import { NOTES_SERVER, TOOLS } from "./tools.ts";
import type { Traits } from "./traits.ts";

type Part = Partial<Case>;

const CALLED = "asked";
const LETTERS = "ABCD";

const FILES = {
  user: USER,
  project: PROJECT_FILE,
  local: LOCAL,
  managed: "managed/managed-settings.json",
  plugin: "plug/hooks/hooks.json",
};

/** Where the order of finishing counts, the hooks finish this far apart. */
const GAP_MS = 200;
const ORDERED = ["PreToolUse", "PermissionRequest", "PostToolUse"];

function declared(hook: Placed): Part {
  const { event, source, manner, ending, letter } = hook;
  const path = `hooks/${letter}.sh`;
  const handler = command(`@ROOT@/${path}`, {
    ...manner === "blocksOnFailure" && { onFailure: "block" },
    ...(manner === "async" || manner === "asyncRewake") && { [manner]: true },
    ...ending === "timeout" && { timeout: TIMEOUT_SECONDS },
  });
  const isPlugin = source === "plugin";
  return {
    files: {
      [FILES[source]]: { hooks: { [event]: [group(undefined, handler)] } },
      [path]: scriptOf(hook),
      ...isPlugin && { "plug/.claude-plugin/plugin.json": { name: "plug" } },
    },
    executable: [path],
  };
}

function permissions(list: string, rule: string | undefined): Part {
  return rule ? { files: { [USER]: { permissions: { [list]: [rule] } } } } : {};
}

function calling(event: string, call: ToolCall): Part {
  return {
    script: { [PROMPT]: [call] },
    try: { event, match: call.name, input: { tool_input: call.input } },
  };
}

function toolUse({ event, tool, rule, hooks }: Traits): Part {
  const { input, rule: ruleFor } = TOOLS[tool];
  const [list = "", subject] = rule.split(/(?=[A-Z])/);
  const ruled = subject === "Call" ? [CALLED] : subject ? [...LETTERS.slice(0, hooks.length)] : [];
  const needs: Record<string, Part> = {
    Read: { files: { [`project/${CALLED}.txt`]: "old\n" } },
    mcp__notes__add: {
      files: {
        "project/.mcp.json": { mcpServers: { notes: { command: "@ROOT@/bin/notes" } } },
        "bin/notes": NOTES_SERVER,
        ...permissions("allow", tool).files,
      },
      executable: ["bin/notes"],
    },
  };
  // A call that an ask rule refuses never gets as far as PostToolUse.
  const rules = event === "PostToolUse" && list === "ask" ? [] : ruled;
  return merged(
    calling(event, { name: tool, input: input(CALLED) }),
    needs[tool] ?? {},
    ...rules.map((one) => permissions(list, ruleFor?.(one))),
    event === "PermissionRequest" ? permissions("ask", ruleFor?.(CALLED) ?? tool) : {},
  );
}

/** What brings the event about. */
function occasion(traits: Traits): Part {
  const { event } = traits;
  const quietly = (match?: string, input = {}) => ({ script: {}, try: { event, match, input } });
  switch (event) {
    case "PreToolUse":
    case "PermissionRequest":
    case "PostToolUse":
      return toolUse(traits);
    case "PostToolUseFailure":
      return calling(event, { name: "Bash", input: { command: "exit 3" } });
    case "PostToolBatch":
      return { try: { event, input: {} } };
    case "SubagentStart":
    case "SubagentStop": {
      const agent = "general-purpose";
      const task = { description: "Look", prompt: "SUB_PROMPT", run_in_background: false };
      const call = { name: "Agent", input: { ...task, subagent_type: agent } };
      return { ...quietly(agent), script: { [PROMPT]: [call] } };
    }
    case "UserPromptExpansion":
      return {
        ...quietly("greet", { prompt: "/greet" }),
        files: { "project/.claude/commands/greet.md": "Say hello\n" },
      };
    case "PreCompact": {
      const { files, args, prompt } = readCase(`${EFFECTS_DIR}/compact-block.json`);
      return {
        ...quietly("manual"),
        files: { "earlier.jsonl": files?.["earlier.jsonl"] },
        args,
        prompt,
      };
    }
    default:
      return quietly();
  }
}

export function caseOf(traits: Traits): Case {
  const { event, tool, hooks } = traits;
  const sources = hooks.map(({ source }) => source);
  // The question that a rule or the first hook raises is put to the last.
  const isAsked = event === "PreToolUse" &&
    (traits.rule.startsWith("ask") || hooks[0]?.answer === "ask");
  const placed = hooks.map((hook, at): Placed => ({
    ...hook,
    event: isAsked && at > 0 && at === hooks.length - 1 ? "PermissionRequest" : event,
    tool,
    letter: LETTERS.charAt(at),
    delaySeconds: ORDERED.includes(event) ? at * GAP_MS / 1000 : 0,
  }));
  return merged<Case>(
    { about: `${event} with hooks from: ${sources.join(", ")}` },
    sources.includes("plugin") ? { args: ["--plugin-dir", "@ROOT@/plug"] } : {},
    occasion(traits),
    ...placed.map(declared),
  );
}
