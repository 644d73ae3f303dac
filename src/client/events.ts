/** The client version that the rules in this folder were recorded on. */
export const CLIENT_VERSION = "2.1.358";

export interface EventRule {
  /** What a matcher is tested against. Without it, the matcher is ignored. */
  subject?: string;
  /** Every value that the subject can take, where the set is closed. */
  values?: readonly string[];
  /** Only `|` separates names; a comma, space or hyphen makes the matcher an expression. */
  pipesOnly?: true;
  /** A hook here can stop an action, so the client would rather drop a file than skip one. */
  guard?: true;
  /** In seconds, where it is not the usual 600. */
  defaultTimeout?: number;
}

const TOOL = "tool";
const COMPACTION = { subject: "trigger", values: ["manual", "auto"] };

const RULES = {
  Setup: { subject: "trigger", values: ["init", "maintenance"] },
  SessionStart: { subject: "source", values: ["startup", "resume", "clear", "compact", "fork"] },
  InstructionsLoaded: { subject: "load reason" },
  UserPromptSubmit: { defaultTimeout: 30 },
  UserPromptExpansion: { subject: "command name" },
  PreSkillShellCommand: { subject: TOOL, guard: true },
  PreModelSwitch: { subject: "model", defaultTimeout: 30 },
  PostModelSwitch: { subject: "model" },
  PreToolUse: { subject: TOOL, guard: true },
  PermissionRequest: { subject: TOOL, guard: true },
  PermissionDenied: { subject: TOOL },
  Elicitation: { subject: "MCP server" },
  ElicitationResult: { subject: "MCP server" },
  PostToolUse: { subject: TOOL },
  PostToolUseFailure: { subject: TOOL },
  PostToolBatch: {},
  SubagentStart: { subject: "agent type" },
  SubagentStop: { subject: "agent type" },
  TaskCreated: {},
  TaskCompleted: {},
  TeammateIdle: {},
  MessageDisplay: { defaultTimeout: 10 },
  Notification: { subject: "notification type" },
  ConfigChange: { subject: "settings source" },
  CwdChanged: {},
  DirectoryAdded: { subject: "way of adding" },
  FileChanged: { subject: "file name", pipesOnly: true },
  WorktreeCreate: {},
  WorktreeRemove: {},
  PreCompact: COMPACTION,
  PostCompact: COMPACTION,
  Interrupt: { subject: "source" },
  Stop: {},
  StopFailure: { subject: "error type", pipesOnly: true },
  SessionEnd: {
    subject: "reason",
    values: ["clear", "resume", "logout", "prompt_input_exit", "other"],
    defaultTimeout: 1.5,
  },
} satisfies Record<string, EventRule>;

export type EventName = keyof typeof RULES;

/**
 * An event as a file or a log names it, which may be any text. In the type, one made-up name stands
 * for all that the client does not know: with `string` there, `event === "Stpo"` would compile.
 */
export type NamedEvent = EventName | "(any unknown event)";

/** A table with a row for some of the events. */
export type ByEvent<Row> = Readonly<Partial<Record<EventName, Row>>>;

/** Every event, in the order of a session. Any text may be looked up. */
export const EVENTS: ReadonlyMap<string, EventRule> = new Map(Object.entries(RULES));

/** Takes text from outside as the name of an event, known or not. */
export function namedEvent(text: string): NamedEvent {
  return text as NamedEvent;
}

export function isAmong(events: readonly EventName[], event: NamedEvent): boolean {
  return events.some((one) => one === event);
}

export const GUARD_EVENTS: readonly EventName[] = (Object.keys(RULES) as EventName[])
  .filter((event) => EVENTS.get(event)?.guard);

/** Events that never reach the hooks of a subagent's frontmatter. */
export const NOT_IN_SUBAGENT: readonly EventName[] = [
  "Setup",
  "SessionStart",
  "UserPromptSubmit",
  "SubagentStart",
  "SessionEnd",
];

/** Events that never reach the hooks of a skill's frontmatter. */
export const NOT_IN_SKILL: readonly EventName[] = ["Setup", "SessionEnd"];

export function isToolEvent(event: NamedEvent): boolean {
  return EVENTS.get(event)?.subject === TOOL;
}

export function defaultTimeout(event: NamedEvent): number {
  return EVENTS.get(event)?.defaultTimeout ?? 600;
}
