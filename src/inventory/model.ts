import type { NamedEvent } from "../client/events.ts";
import type { ShellName } from "../client/handlers.ts";
import type { Defect, Entry, HookMap } from "../client/hook_map.ts";
import type { JsonObject, JsonPath } from "../text/json.ts";
import type { Trust } from "../client/projects.ts";
import type { Repository } from "../client/repository.ts";
import type { Session } from "../client/session.ts";
import type { Layer, Restriction, SettingsScope, Standing } from "../client/restrictions.ts";
import type { Document, Place } from "../text/document.ts";

/** The kind of source that declares a hook. */
export type Scope = SettingsScope | "plugin" | "skill" | "agent";

export const SCOPES: readonly Scope[] = [
  "managed",
  "flag",
  "local",
  "project",
  "user",
  "plugin",
  "skill",
  "agent",
];

export type ReasonCode =
  | Defect["code"]
  | Restriction<Layer>["code"]
  | "dropped"
  | "client-refuses-to-start"
  | "source-omitted"
  | "not-start-folder"
  | "untrusted"
  | "shadowed"
  | "plugin-off"
  | "plugin-not-loaded"
  | "ignored-frontmatter"
  | "skill-off"
  | "switched-off"
  | "dead-matcher"
  | "dead-if"
  | "unsupported-type"
  | "placeholder"
  | "url-not-allowed"
  | "identical-copy";

/** A remark with a stable code. Its message quotes nothing from a file. */
export interface Note<NoteCode extends string = string> {
  code: NoteCode;
  message: string;
  /** What is responsible. */
  at?: Place;
}

/** The note that says why a hook is off or merged. */
export type Reason = Note<ReasonCode>;

/** The hooks that one file, or one frontmatter block, declares. */
export interface HookSet extends HookMap {
  scope: Scope;
  /** The plugin's id, or the name that a skill or agent is invoked by. */
  name?: string;
  document: Document;
  standing: Standing;
  /** What must be invoked before the hooks apply. A main agent needs nothing. */
  invokedAs?: "skill" | "agent";
  /** The value of `CLAUDE_PLUGIN_ROOT`. */
  root?: string;
  /** The plugin that it comes with. A new version replaces one that is cached. */
  plugin?: { id: string; isCached: boolean; version?: string };
  /** It belongs to the project, not to the user or the administrator. */
  isFromProject?: boolean;
  needsTrust?: boolean;
  /** Why none of these hooks run. */
  off?: Reason;
  /** The events on which a marketplace entry's hooks take the place of these. */
  replaced?: { isReplaced(event: NamedEvent): boolean; at: Place };
  /** What a fatal defect here costs. */
  loss?: { unit: "file" | "plugin" | "frontmatter" | "agent" | "declaration"; hooks: number };
  /** It is past one of hookwarden's limits, so its hooks are unknown. */
  overLimit?: boolean;
  uncertain?: string;
  /** Lines of entries and defects that the document's own paths do not lead to. */
  lines?: ReadonlyMap<Entry | Defect, number>;
}

export interface SettingsFile extends HookSet, Layer {
  scope: SettingsScope;
  /** The file's top-level object, whether or not the client accepts it. */
  declared: JsonObject;
  unjudged?: JsonPath;
}

/** Whether a hook runs, runs on a condition, is merged into a copy of it, or is off. */
export type Status = "runs" | "conditional" | "merged" | "off";

export interface Hook {
  id: string;
  /** The event that it fires on. */
  event: NamedEvent;
  matcher?: string;
  handler: JsonObject;
  /** What this machine reads for a missing `shell`. */
  defaultShell: ShellName;
  place: Place;
  status: Status;
  when?: { if?: string; skill?: string; agent?: string };
  reason?: Reason;
  uncertain?: string;
  set: HookSet;
  entry: Entry;
}

/** The settings of a session, which every other source depends on. */
export interface Settings {
  session: Session;
  repository?: Repository;
  files: SettingsFile[];
  /** The files that take effect, from the lowest precedence up. */
  layers: SettingsFile[];
  restrictions: Restriction<SettingsFile>[];
  /** Why the client would not start at all. */
  refusal?: Reason;
}

/** What the readers of plugins, skills and agents share. */
export interface Reading extends Settings {
  trust: Trust;
  /** What bears on the whole answer. */
  notes: Note[];
}

/** One firing of an event, such as `PreToolUse` for `Bash`. */
export interface Occurrence {
  /** Without it, the question is about every tool event. */
  event?: NamedEvent;
  value?: string;
}

export function isLive({ status }: { status: Status }): boolean {
  return status === "runs" || status === "conditional";
}

/** Reasons that say a source is not meant to run here, as against broken. */
const DORMANT: readonly (ReasonCode | undefined)[] = [
  "source-omitted",
  "not-start-folder",
  "shadowed",
  "plugin-off",
  "skill-off",
];

export function isDormant(set: HookSet): boolean {
  return DORMANT.includes(set.off?.code);
}

/** Whether the file could not be parsed, so that its hooks are not known. */
export function isUnread({ defects }: HookSet): boolean {
  return defects.some(({ code }) => ["invalid-json", "invalid-yaml", "unreadable"].includes(code));
}
