import { own } from "../../text/json.ts";
import type { ByEvent, NamedEvent } from "../events.ts";

/** What the client does with a hook's result on one event. */
export interface ResultRule {
  /** What is about to happen, as the subject of a sentence. Without it, nothing can be prevented. */
  action?: string;
  /** Who gets a block's reason. Without it, a block changes nothing. */
  reasonTo?: "model" | "user";
  /** A block sends nothing at all to the model. */
  blockEndsTurn?: true;
  /** Plain output with exit 0 reaches the model. */
  takesPlain?: true;
  takesContext?: true;
  /** `"continue": false` ends the turn. */
  canEndTurn?: true;
  /** The rule is from the client's documentation, and has not been recorded. */
  isUnrecorded?: true;
}

const PROMPT: ResultRule = {
  action: "The prompt",
  reasonTo: "user",
  blockEndsTurn: true,
  takesPlain: true,
  takesContext: true,
  canEndTurn: true,
};

const STOP: ResultRule = {
  action: "The stop",
  reasonTo: "model",
  takesContext: true,
  canEndTurn: true,
};

const documented = (action: string, reasonTo: ResultRule["reasonTo"]): ResultRule => ({
  action,
  reasonTo,
  isUnrecorded: true,
});

const RULES: ByEvent<ResultRule> = {
  Setup: { takesContext: true, isUnrecorded: true },
  SessionStart: { takesPlain: true, takesContext: true },
  UserPromptSubmit: PROMPT,
  UserPromptExpansion: PROMPT,
  PreModelSwitch: documented("The switch of model", "user"),
  PostModelSwitch: { takesContext: true, isUnrecorded: true },
  PreToolUse: { action: "The call", reasonTo: "model", takesContext: true, canEndTurn: true },
  PreSkillShellCommand: documented("The skill's command", "model"),
  PermissionRequest: { action: "The call" },
  Elicitation: documented("The request", "user"),
  ElicitationResult: documented("The answer", "user"),
  PostToolUse: { reasonTo: "model", takesContext: true, canEndTurn: true },
  PostToolUseFailure: { reasonTo: "model", takesContext: true },
  PostToolBatch: { reasonTo: "user", blockEndsTurn: true, takesContext: true, canEndTurn: true },
  SubagentStart: { takesContext: true },
  SubagentStop: STOP,
  TaskCreated: documented("The new task", "model"),
  TaskCompleted: documented("The task's completion", "model"),
  TeammateIdle: documented("The teammate's pause", "model"),
  ConfigChange: documented("The change of settings", "user"),
  WorktreeCreate: documented("The new worktree", "user"),
  PreCompact: { action: "The compaction", reasonTo: "user", takesPlain: true },
  Stop: STOP,
  SessionEnd: {},
};

export function resultRule(event: NamedEvent): ResultRule {
  return own(RULES, event) ?? { isUnrecorded: true };
}

/** Whether a denial changes anything. PermissionRequest takes one only as its `decision.behavior`. */
export function heedsDenial(event: NamedEvent): boolean {
  return !!resultRule(event).reasonTo || event === "PermissionRequest";
}

export function isStopEvent(event: NamedEvent): boolean {
  return event === "Stop" || event === "SubagentStop";
}
