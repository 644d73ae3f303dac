import type { Place } from "../text/document.ts";
import { asObject, asText, type JsonObject } from "../text/json.ts";
import { maskText, maskValue } from "../text/mask.ts";
import { EVENTS } from "../client/events.ts";
import { actionText, argsOf, unknownFields } from "../client/handlers.ts";
import { defectsIn } from "./defects.ts";
import type { Inventory } from "./inventory.ts";
import { nameOf } from "./names.ts";
import { type Hook, isDormant, type Note, type Reason, type Scope, type Status } from "./model.ts";

/** One hook as `list --json` gives it. Token-like values and header values are masked. */
export interface HookReport {
  /** What `disable`, `enable` and `explain` take, as they do the name. */
  id: string;
  /** Its author's `id` or description, else the script that it starts, else what it does. */
  name: string;
  /** The event that it fires on, or for one that the client does not know, the key as written. */
  event: string;
  /** Its group's matcher. */
  matcher?: string;
  /** The handler's type, such as `command` or `http`. */
  type: string;
  /** Empty for a handler that is not of type `command`. */
  command: string;
  /** The arguments of a command that starts without a shell. */
  args?: string[];
  /** Every field of the handler. */
  handler: JsonObject;
  /** The fields that the client ignores. */
  unknownFields?: string[];
  /** Where it is declared. */
  source: { scope: Scope; name?: string; file: string; line: number };
  /** Whether it runs. */
  status: Status;
  /** The rule, skill or agent that it depends on. */
  when?: { if?: string; skill?: string; agent?: string };
  /** Why it is off or merged. */
  reason?: { code: string; message: string; file?: string; line?: number };
  /** Why its status cannot be known for sure. */
  uncertain?: string;
  /** Present when a plugin's new version has brought back a disabled hook. */
  drift?: string;
  /** With `allFolders`: the folders in which it has this status, unless that is all of them. */
  folders?: string[];
}

/** Something that bears on the whole listing. */
export interface NoteReport {
  /** Its kind, for a program to match on. */
  code: string;
  /** The sentence for the user. */
  message: string;
  /** The file that it is about. */
  file?: string;
  /** The line in that file, counted from 1. */
  line?: number;
  /** With `allFolders`: the folders that it holds for, unless that is all of them. */
  folders?: string[];
}

/** The listed hooks, counted. */
export interface Summary {
  /** Hooks that need no skill or subagent to be invoked. */
  willRun: number;
  /** Hooks that run only once a skill or subagent is invoked. */
  onceInvoked: number;
  /** Hooks that a copy runs in place of. */
  merged: number;
  /** Hooks that do not run. */
  off: number;
  /** Hooks that the project itself declares. */
  declaredByProject: number;
}

/** What `list` gives. */
export interface ListReport {
  /** The version of this shape. */
  schema: 1;
  /** The folder that the session starts in. */
  folder: string;
  /** Every hook that was asked for, whether or not it runs. */
  hooks: HookReport[];
  /** What bears on the whole listing. */
  notes: NoteReport[];
  /** The hooks, counted. */
  summary: Summary;
  /** Why the list is incomplete: a file is past one of hookwarden's limits. */
  incomplete?: string;
  /** With `allFolders`: the folders that were read. */
  folders?: string[];
  /** With `allFolders`: the client's records that could not be read, and may name more folders. */
  unreadRecords?: string[];
}

export function located(at: Place | undefined): { file?: string; line?: number } {
  return at ? { file: at.file, line: at.line } : {};
}

function reasonReport({ code, message, at }: Reason): HookReport["reason"] {
  return { code, message: at ? `${message} (${at.file}:${at.line})` : message, ...located(at) };
}

/** What a handler does, on one line and fit to show. */
export function maskedAction(handler: JsonObject): string {
  return actionText(asObject(maskValue(handler)));
}

const places = new WeakMap<object, Place>();

/** Finding a line takes a second, slower parse of the file, and a list as text shows none. */
const LINE_ON_DEMAND = {
  enumerable: true,
  get(this: object) {
    return places.get(this)?.line;
  },
};

export function sourceOf({ set: { scope, name }, place }: Hook): HookReport["source"] {
  const source = { scope, name, file: place.file };
  places.set(source, place);
  return Object.defineProperty(source, "line", LINE_ON_DEMAND) as HookReport["source"];
}

export function hookReport(hook: Hook): HookReport {
  const { id, event, matcher, status, when, reason, uncertain } = hook;
  const handler = asObject(maskValue(hook.handler));
  const unknown = unknownFields(handler);
  return {
    id,
    name: nameOf(hook.entry, handler),
    event: EVENTS.has(event) ? event : maskText(event),
    matcher: matcher && maskText(matcher),
    type: asText(handler.type) ?? "unknown",
    command: asText(handler.command) ?? "",
    args: argsOf(handler),
    handler,
    unknownFields: unknown.length > 0 ? unknown : undefined,
    source: sourceOf(hook),
    status,
    when: when?.if ? { ...when, if: maskText(when.if) } : when,
    reason: reason && reasonReport(reason),
    uncertain,
  };
}

export function summaryOf(hooks: readonly Hook[]): Summary {
  const summary = { willRun: 0, onceInvoked: 0, merged: 0, off: 0, declaredByProject: 0 };
  for (const { status, set } of hooks) {
    if (status === "merged" || status === "off") summary[status]++;
    else summary[set.invokedAs ? "onceInvoked" : "willRun"]++;
    if (set.isFromProject && !isDormant(set)) summary.declaredByProject++;
  }
  return summary;
}

/** The inventory's notes, the defects that no listed hook shows, and a lack of trust. */
function notesOn(inventory: Inventory): Note[] {
  const shown = new Set(
    inventory.sets.flatMap(({ entries }) => entries.map(({ defect }) => defect)),
  );
  const unlisted = defectsIn(inventory)
    .filter(({ defect, set }) => defect.fatal ? set.entries.length === 0 : !shown.has(defect))
    .map(({ defect: { code }, message, at }) => ({ code, message, at }));
  const message = "This folder is not trusted yet. An interactive session holds its hooks until " +
    "you accept the trust dialog; a headless one (claude -p) runs them at once.";
  const untrusted = inventory.hooks.length === 0 || inventory.trust.skipsDialog()
    ? []
    : [{ code: "untrusted", message }];
  return [...unlisted, ...inventory.notes, ...untrusted];
}

export function listReport(inventory: Inventory, hooks: readonly Hook[]): ListReport {
  const unread = inventory.sets.find(({ overLimit }) => overLimit);
  return {
    schema: 1,
    folder: inventory.session.cwd,
    hooks: hooks.map(hookReport),
    notes: notesOn(inventory).map(({ code, message, at }) => ({ code, message, ...located(at) })),
    summary: summaryOf(hooks),
    incomplete: unread && `${unread.document.file}: ${unread.defects[0]?.cause}`,
  };
}
