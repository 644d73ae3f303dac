import { allFolders, Shared, withEqualSources } from "../../inventory/all_folders.ts";
import { type Inventory, takeInventory } from "../../inventory/inventory.ts";
import type { Machine } from "../../inventory/machine.ts";
import { type Hook, isLive, type Occurrence } from "../../inventory/model.ts";
import type { Plugin } from "../../inventory/plugins/plugin.ts";
import {
  type HookReport,
  type ListReport,
  type NoteReport,
  summaryOf,
} from "../../inventory/report.ts";
import { inView, type ListView } from "./view.ts";

/** A hook is shared by the folders in which it comes from one place and fares alike. */
function standingOf({ id, place, status, reason, uncertain }: Hook): unknown {
  return [id, place.file, place.line, status, reason, uncertain];
}

export async function listAllFolders(
  machine: Machine,
  occurrence: Occurrence | undefined,
  view: ListView,
  reportOn: (inventory: Inventory, hooks: Hook[]) => ListReport,
): Promise<ListReport> {
  const { folders, unreadRecords } = allFolders(machine);
  const [hooks, notes] = [new Shared<Hook>(), new Shared<NoteReport>()];
  const reports = new Map<Hook, HookReport | undefined>();
  const plugins = new Map<string, Plugin>();
  let incomplete: string | undefined;
  for (const group of withEqualSources(machine, folders)) {
    const inventory = await takeInventory(machine.sessionIn(group[0]), { occurrence });
    const unseen = hooks.add(group, inventory.hooks, standingOf);
    const report = reportOn(inventory, unseen);
    unseen.forEach((hook, index) => reports.set(hook, report.hooks[index]));
    notes.add(group, report.notes, (note) => note);
    for (const plugin of inventory.plugins) plugins.set(`${plugin.id} ${!plugin.off}`, plugin);
    incomplete ??= report.incomplete;
  }
  const reach = hooks.items(folders.length);
  const shown = await inView({ hooks: [...reach.keys()], plugins: [...plugins.values()] }, view);
  // A hook that fares differently in some folders has several rows, and counts by its best.
  const best = new Map(
    shown.toSorted((a, b) => Number(isLive(a)) - Number(isLive(b)))
      .map((hook) => [`${hook.id} ${hook.place.file}:${hook.place.line}`, hook]),
  );
  return {
    schema: 1,
    folder: machine.session.cwd,
    hooks: shown.flatMap((hook) => {
      const report = reports.get(hook);
      return report ? { ...report, folders: reach.get(hook) } : [];
    }),
    notes: Array.from(notes.items(folders.length), ([note, folders]) => ({ ...note, folders })),
    summary: summaryOf([...best.values()]),
    incomplete,
    folders,
    unreadRecords,
  };
}
