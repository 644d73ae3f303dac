import { Failure } from "../../host/errors.ts";
import { child } from "../../host/paths.ts";
import { isSwitchedOff } from "../../client/conditions.ts";
import { copyKey } from "../../client/handlers.ts";
import { RECORDS_FILE } from "../../client/install_records.ts";
import { overlap, parseMatcher } from "../../client/matchers.ts";
import type { Session } from "../../client/session.ts";
import { type Inventory, takeInventory } from "../../inventory/inventory.ts";
import { hooksWithId } from "../../inventory/lookup.ts";
import { poolOf } from "../../inventory/merge.ts";
import { type Hook, isDormant, isLive } from "../../inventory/model.ts";
import { pluginsDirOf } from "../../inventory/plugins/plugins.ts";
import { identityOf } from "../../inventory/resolve.ts";
import { updateMemory } from "../../state/locked.ts";
import type { PluginSwitch } from "../../state/memory.ts";
import { withoutSwitches, withSwitches } from "../../state/plugin_switches.ts";
import { type Current, type Edit, withEditor } from "../../change/editor.ts";
import { groupedEntries } from "../../change/hook_edits.ts";
import { markOff, markOn } from "./marks.ts";

export type Direction = "disable" | "enable";

/** A handler's path ends in: event, group index, "hooks", handler index. */
const HANDLER_DEPTH = 4;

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

function pluginSwitchesFor(inventory: Inventory, hooks: readonly Hook[]): PluginSwitch[] {
  const recordsFile = child(pluginsDirOf(inventory), RECORDS_FILE);
  return hooks.flatMap(({ id, set: { plugin, root } }) =>
    plugin?.isCached && root ? [{ plugin: plugin.id, hook: id, roots: [root], recordsFile }] : []
  );
}

/** Finds the hooks again in the file as it is now, and marks those that are not yet as asked. */
function planMarks(current: Current, hooks: readonly Hook[], direction: Direction) {
  const byMap = Map.groupBy(
    hooks,
    ({ entry }) => JSON.stringify(entry.path.slice(0, -HANDLER_DEPTH)),
  );
  return [...byMap].flatMap(([base, members]) => {
    const wanted = new Set(members.map(({ set, entry }) => identityOf(set, entry)));
    const set = members[0]?.set;
    return groupedEntries(current.json.value, JSON.parse(base))
      .filter((entry) => set && wanted.has(identityOf(set, entry)))
      .filter(({ handler }) => isSwitchedOff(handler.if) === (direction === "enable"))
      .map((entry) => (direction === "disable" ? markOff : markOn)(current, entry));
  });
}

/** Switches `named` and their stand-ins as one change. A file that fails does not stop the rest. */
export function switchHooks(
  inventory: Inventory,
  named: readonly Hook[],
  direction: Direction,
  isDryRun: boolean,
): Promise<{ targets: Hook[]; edits: Edit[]; failures: string[] }> {
  const { session } = inventory;
  const targets = withStandIns(inventory, named, direction);
  return withEditor(session, direction, isDryRun, async (editor) => {
    const edits: Edit[] = [];
    const failures: string[] = [];
    for (const [file, hooks] of Map.groupBy(targets, ({ place }) => place.file)) {
      try {
        const pluginSwitches = pluginSwitchesFor(inventory, hooks);
        const edit = await editor.edit(file, (current) => ({
          operations: planMarks(current, hooks, direction),
          pluginSwitches,
        }));
        if (edit) edits.push(edit);
        if (isDryRun || pluginSwitches.length === 0) continue;
        const change = direction === "disable" ? withSwitches : withoutSwitches;
        updateMemory(session, (memory) => ({
          pluginSwitches: change(memory.pluginSwitches, pluginSwitches),
        }));
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        failures.push(error.message);
      }
    }
    return { targets, edits, failures };
  });
}

export interface Switched {
  /** The hook as it stands afterwards; in a dry run, as it stands now. */
  hook: Hook;
  /** Everything that was switched with it. */
  targets: Hook[];
  edits: Edit[];
  failures: string[];
  /**
   * After disabling, the copies that still run the same action, and which could not be switched.
   */
  survivors: Hook[];
  /** Whether a fresh inventory shows what was asked for. */
  isDone: boolean;
}

/** Switches the hook with this id off or on, then looks again to see what is now true. */
export async function switchHook(
  session: Session,
  id: string,
  direction: Direction,
  isDryRun: boolean,
): Promise<Switched> {
  const before = await takeInventory(session);
  const twins = hooksWithId(before.hooks, id);
  const hook = twins.find((twin) => !refusalFor(twin, direction)) ?? twins[0];
  const refusal = refusalFor(hook, direction);
  if (refusal) {
    throw new Failure(
      `Cannot ${direction} ${hook.id}: ${refusal} (${hook.place.file}:${hook.place.line})`,
    );
  }
  // A twin in a file that this session does not read is no part of the request.
  const active = twins.filter(({ set }) => !isDormant(set));
  const result = await switchHooks(before, active.length > 0 ? active : twins, direction, isDryRun);
  if (isDryRun) return { ...result, hook, survivors: [], isDone: result.failures.length === 0 };

  const { hooks } = await takeInventory(session);
  const files = new Set(result.targets.map(({ place }) => place.file));
  const now = hooks.filter((other) =>
    other.id === hook.id && files.has(other.place.file) && !other.entry.defect
  );
  const survivors = direction === "disable"
    ? hooks.filter((other) => isLive(other) && isCopyOf(hook, other) && isSameProgram(hook, other))
    : [];
  const isDone = result.failures.length === 0 && now.length > 0 &&
    now.every(({ handler }) => isSwitchedOff(handler.if) === (direction === "disable"));
  return { ...result, hook: now.find(isLive) ?? now[0] ?? hook, survivors, isDone };
}

/** One `${CLAUDE_PLUGIN_ROOT}` command is a different program in each plugin. */
function isSameProgram(a: Hook, b: Hook): boolean {
  return a.set.root === b.set.root || !copyKey(a.handler).includes("CLAUDE_PLUGIN_ROOT");
}
