import { Failure } from "../../host/errors.ts";
import { child } from "../../host/paths.ts";
import { earlierRule, isSwitchedOff, OFF_RULE } from "../../client/conditions.ts";
import { copyKey } from "../../client/handlers.ts";
import { RECORDS_FILE } from "../../client/install_records.ts";
import { overlap, parseMatcher } from "../../client/matchers.ts";
import { type Inventory, takeInventory } from "../../inventory/inventory.ts";
import { hooksWithId } from "../../inventory/lookup.ts";
import { poolOf } from "../../inventory/merge.ts";
import { type Hook, isDormant, isLive } from "../../inventory/model.ts";
import { pluginsDirOf } from "../../inventory/plugins/plugins.ts";
import { type HookReport, hookReport } from "../../inventory/report.ts";
import { readStore } from "../../state/store.ts";
import { SWITCHES } from "../../state/switches.ts";
import { type Change, remember, setFields } from "../../change/change.ts";
import { type EditReport, editReport, type Operation } from "../../change/operation.ts";

export type Direction = "disable" | "enable";

function offRule(rule: unknown): string {
  return typeof rule === "string" ? `${OFF_RULE}(${rule})` : OFF_RULE;
}

/** Why hookwarden does not switch this hook, if so. */
function refusalFor({ set, entry, event }: Hook, direction: Direction): string | undefined {
  if (set.scope === "managed") {
    return "it is a managed hook, which only an administrator may change";
  }
  if (set.standing === "managed") return "managed settings enable its plugin";
  if (set.scope === "skill" || set.scope === "agent") {
    return `it is in ${set.scope} frontmatter, which hookwarden does not edit`;
  }
  if (event === "WorktreeCreate" && direction === "disable") {
    return 'an "if" on a WorktreeCreate hook makes `claude --worktree` fail';
  }
  return entry.group && !entry.defect
    ? undefined
    : "the client does not load it as it is written; see `hookwarden doctor`";
}

/** The same action on occurrences that `hook` matches too. */
function isCopyOf(hook: Hook, other: Hook): boolean {
  const { event } = hook;
  return other.event === event && copyKey(other.handler) === copyKey(hook.handler) &&
    overlap(event, parseMatcher(event, hook.matcher), parseMatcher(event, other.matcher));
}

/** The hooks with their identical copies, which the client would otherwise run in their place. */
function withStandIns(inventory: Inventory, named: readonly Hook[], direction: Direction): Hook[] {
  const isTarget = (other: Hook) =>
    named.includes(other) ||
    (!isDormant(other.set) &&
      named.some((hook) => poolOf(hook) === poolOf(other) && isCopyOf(hook, other)));
  return inventory.hooks.filter((other) => isTarget(other) && !refusalFor(other, direction));
}

/** A cached plugin's next version knows nothing of the mark, so the switch is remembered too. */
function remembering(
  inventory: Inventory,
  { id, set: { plugin, root } }: Hook,
  direction: Direction,
) {
  if (!plugin?.isCached || !root) return [];
  if (direction === "enable") return [remember(SWITCHES, id, null)];
  const recordsFile = child(pluginsDirOf(inventory), RECORDS_FILE);
  const roots = [
    ...new Set([...readStore(inventory.session, SWITCHES).get(id)?.roots ?? [], root]),
  ];
  return [remember(SWITCHES, id, { plugin: plugin.id, hook: id, roots, recordsFile }, null)];
}

export function switchChanges(
  inventory: Inventory,
  hooks: readonly Hook[],
  direction: Direction,
): Change[] {
  return hooks.flatMap((hook): Change[] => {
    const rule = hook.handler.if;
    const wanted = direction === "enable" ? earlierRule(rule) : offRule(earlierRule(rule));
    const mark = wanted === rule ? [] : [setFields(hook.place.file, hook.entry, { if: wanted })];
    return [...mark, ...remembering(inventory, hook, direction)];
  });
}

/** Options of `disable` and `enable`. */
export interface SwitchRequest {
  /** A hook's id, or the start of one. */
  id: string;
  /** Decides and reports as usual, and writes nothing. */
  dryRun?: boolean;
}

/** What `disable` or `enable` did. */
export interface SwitchReport {
  /** The version of this shape. */
  schema: 1;
  /** Nothing was written. */
  dryRun: boolean;
  /** The number that `undo` takes. */
  change?: number;
  /** The hook as it stands afterwards. */
  hook: HookReport;
  /** The ids of the hook and of the copies that were switched with it. */
  switched: string[];
  /** Those copies. */
  copies: HookReport[];
  /** The changed files, each with what will become of the change there. */
  edits: (EditReport & { kept: "privately" | "in-version-control" | "until-update" })[];
  /** After disabling, the copies that still run the same action. */
  stillRunning: HookReport[];
}

function keptIn({ set: { scope, plugin } }: Hook): SwitchReport["edits"][number]["kept"] {
  if (plugin?.isCached) return "until-update";
  return scope === "project" || plugin ? "in-version-control" : "privately";
}

function switching(direction: Direction): Operation<SwitchRequest, SwitchReport> {
  return async ({ session }, { id }) => {
    const before = await takeInventory(session);
    const twins = await hooksWithId(before.hooks, id);
    const hook = twins.find((twin) => !refusalFor(twin, direction)) ?? twins[0];
    const refusal = refusalFor(hook, direction);
    if (refusal) {
      throw new Failure(
        `Cannot ${direction} ${hook.id}: ${refusal} (${hook.place.file}:${hook.place.line})`,
      );
    }
    // A twin in a file that this session does not read is no part of the request.
    const active = twins.filter(({ set }) => !isDormant(set));
    const targets = withStandIns(before, active.length > 0 ? active : twins, direction);
    const byFile = new Map(targets.map((target) => [target.place.file, target]));
    return {
      changes: switchChanges(before, targets, direction),
      journal: { command: direction },
      async report({ dryRun, change, edits, after }) {
        const { hooks } = await takeInventory(after.session);
        const now = hooks.filter((other) =>
          other.id === hook.id && byFile.has(other.place.file) && !other.entry.defect
        );
        const [first] = now;
        if (
          !first ||
          now.some(({ handler }) => isSwitchedOff(handler.if) === (direction === "enable"))
        ) {
          throw new Failure(`A fresh look does not show ${hook.id} as ${direction}d`);
        }
        const survives = (other: Hook) =>
          direction === "disable" && isLive(other) && isCopyOf(hook, other) &&
          isSameProgram(hook, other);
        const isEdited = ({ place }: Hook) => edits.some(({ file }) => file === place.file);
        return {
          schema: 1,
          dryRun,
          change,
          hook: hookReport(now.find(isLive) ?? first),
          switched: [...new Set(targets.map((target) => target.id))],
          copies: targets.filter((one) => one.id !== hook.id && isEdited(one)).map(hookReport),
          edits: edits.map((edit) => ({
            ...editReport(edit),
            kept: keptIn(byFile.get(edit.file) ?? hook),
          })),
          stillRunning: hooks.filter(survives).map(hookReport),
        };
      },
    };
  };
}

export const disable = switching("disable");

export const enable = switching("enable");

/** One `${CLAUDE_PLUGIN_ROOT}` command is a different program in each plugin. */
function isSameProgram(a: Hook, b: Hook): boolean {
  return a.set.root === b.set.root || !copyKey(a.handler).includes("CLAUDE_PLUGIN_ROOT");
}
