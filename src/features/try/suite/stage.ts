/** Runs cases as they would run on any machine: with the project's hooks, and none of the user's settings. */

import { causeOf, Failure, UsageError } from "../../../host/errors.ts";
import { child, isWithin, parent } from "../../../host/paths.ts";
import { withScratchFolder, writeScratchFile } from "../../../host/processes.ts";
import { maskText } from "../../../text/mask.ts";
import { namedEvent } from "../../../client/events.ts";
import { INLINE } from "../../../client/plugin_rules.ts";
import { ALL_TRUSTED } from "../../../client/projects.ts";
import { fromCwd, placesIn, type Session } from "../../../client/session.ts";
import { type Inventory, takeInventory } from "../../../inventory/inventory.ts";
import type { HookSet } from "../../../inventory/model.ts";
import { slipsIn } from "../notes.ts";
import type { TryRequest } from "../report.ts";
import { type Permit, permitFor } from "../trust.ts";
import { type Tried, tryOnce } from "../try.ts";
import type { SuiteCase } from "./format.ts";
import { type Places, placesOf, withFolders } from "./places.ts";
import { shortName } from "./read.ts";

export type StageOptions = Pick<TryRequest, "trust" | "dryRun" | "signal">;

/** What all the cases of a run share. */
export interface Stage {
  /** The hooks that a case gets unless it names some. */
  usual: Inventory;
  /** Those, and the hooks of the project's skills and agents. */
  nameable: Inventory;
  permit: Permit;
  options: StageOptions;
}

export interface Played extends Tried {
  scratch: string;
  places: Places;
  /** What shows that the case tries something else than it means to. */
  slips: string[];
}

/** The plugins of `--plugin-dir`. A variable of the user's can bring in others in the same way. */
function givenPlugins({ session, plugins }: Inventory): Set<string> {
  const ids = (session.flags.pluginDirs ?? []).flatMap((given) => {
    const folder = fromCwd(session, given);
    const inside = plugins.filter(({ marketplace, root }) =>
      marketplace === INLINE && isWithin(session.host.platform, folder, root)
    );
    if (inside.length === 0) throw new UsageError(`There is no plugin in ${folder}`);
    return inside.map(({ id }) => id);
  });
  return new Set(ids);
}

/** With its hooks gone, a case that expects none to run would pass for the wrong reason. */
function assertLoaded({ session, sets }: Inventory): void {
  const { at, message } = sets.find(({ off }) => off?.code === "dropped")?.off ?? {};
  if (at) throw new Failure(`${shortName(session, at.file)}:${at.line}: ${message}`);
}

function narrowed(inventory: Inventory, isKept: (set: HookSet) => boolean): Inventory {
  const { sets, hooks } = inventory;
  return { ...inventory, sets: sets.filter(isKept), hooks: hooks.filter(({ set }) => isKept(set)) };
}

export async function stageFor(given: Session, options: StageOptions): Promise<Stage> {
  const flags = { settingSources: ["project"], pluginDirs: given.flags.pluginDirs } as const;
  const { trust, dryRun, signal } = options;
  // An empty folder stands in for the user's and the administrator's. Trust is recorded elsewhere.
  const inventory = await withScratchFolder((empty) =>
    takeInventory({ ...given, flags, configDir: empty, managedDir: empty }, {
      trust: trust ? ALL_TRUSTED : undefined,
    })
  );
  const pluginIds = givenPlugins(inventory);
  const isGiven = ({ plugin }: HookSet) => !!plugin && pluginIds.has(plugin.id);
  const nameable = narrowed(
    inventory,
    (set) => isGiven(set) || (!!set.isFromProject && set.scope !== "local"),
  );
  const usual = narrowed(
    nameable,
    (set) => set.scope === "project" || (set.scope === "plugin" && isGiven(set)),
  );
  const permit = await permitFor(inventory, trust);
  return { usual, nameable, permit, options: { trust, dryRun, signal } };
}

function writeFiles({ host }: Session, folder: string, files: SuiteCase["files"] = {}): void {
  host.files.makeFolder(folder);
  for (const [name, text] of Object.entries(files)) {
    try {
      host.files.makeFolder(parent(child(folder, name)));
      writeScratchFile(child(folder, name), text);
    } catch (error) {
      throw new Failure(`Cannot write "${maskText(name)}" of files: ${causeOf(error)}`);
    }
  }
}

/** Tries one case in a temporary folder of its own. */
export function play(stage: Stage, one: Omit<SuiteCase, "expect">): Promise<Played> {
  const { event, match, hooks: ids, files } = one;
  const shared = ids ? stage.nameable : stage.usual;
  assertLoaded(stage.usual);
  return withScratchFolder(async (scratch) => {
    // So no case gets the user's variables and secrets, or sees the plugin data that another left.
    const session = { ...shared.session, ...placesIn(scratch) };
    const places = { ...placesOf(session), FILES: child(scratch, "files") };
    writeFiles(session, places.FILES, files);
    const request = { ...stage.options, event, match, ids, input: withFolders(one.input, places) };
    const tried = await tryOnce({ ...shared, session }, stage.permit, request, scratch);
    const slips = slipsIn(namedEvent(tried.report.event), tried.report.match, one.input);
    return { ...tried, scratch, places, slips };
  });
}
