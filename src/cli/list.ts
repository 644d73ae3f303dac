import { attempt, Failure, UsageError } from "../host/errors.ts";
import { EVENTS } from "../client/events.ts";
import { SETTING_SOURCES, type SettingSource } from "../client/session.ts";
import { type Inventory, takeInventory } from "../inventory/inventory.ts";
import { type Hook, occurrenceOf } from "../inventory/model.ts";
import { listReport } from "../inventory/report.ts";
import { readMemory } from "../state/memory.ts";
import { hasDrifted } from "../state/plugin_switches.ts";
import { type CommonFlags, EXIT, sessionFor } from "./common.ts";
import { drawList } from "./list_view.ts";
import { show, showJson } from "./screen.ts";

export interface ListFlags extends CommonFlags {
  event?: string;
  match?: string;
  settings?: readonly string[];
  settingSources?: string;
  pluginDir?: readonly string[];
  addDir?: readonly string[];
  agent?: string;
  agents?: string;
  bare?: boolean;
  safeMode?: boolean;
  restricted?: boolean;
}

const DRIFT = "you disabled it, and a new version of its plugin has brought it back";

async function unknownName(
  what: string,
  name: string,
  known: Iterable<string>,
): Promise<UsageError> {
  const { didYouMean } = await import("../text/suggest.ts");
  return new UsageError(`There is no ${what} named "${name}".${didYouMean(name, known)}`);
}

async function parseSources(list: string | undefined): Promise<SettingSource[] | undefined> {
  const names = list?.split(",").map((name) => name.trim()).filter(Boolean);
  const unknown = names?.find((name) => !SETTING_SOURCES.some((source) => source === name));
  if (unknown) throw await unknownName("setting source", unknown, SETTING_SOURCES);
  return names && SETTING_SOURCES.filter((source) => names.includes(source));
}

function driftFinder({ session, plugins }: Inventory): (hook: Hook) => boolean {
  const switches = plugins.length > 0 && attempt(() => readMemory(session).pluginSwitches) || [];
  return (hook) => hasDrifted(hook, switches);
}

export async function run(flags: ListFlags, id?: string): Promise<number> {
  const { event, match, agent, agents, bare, safeMode, restricted } = flags;
  if (event !== undefined && !EVENTS.has(event)) {
    throw await unknownName("event", event, EVENTS.keys());
  }
  const session = sessionFor(flags, {
    settings: flags.settings?.at(-1),
    settingSources: await parseSources(flags.settingSources),
    pluginDirs: flags.pluginDir,
    addDirs: flags.addDir,
    agent,
    agents,
    bare,
    safeMode,
    restricted,
  });
  const occurrence = occurrenceOf(event, match);
  const inventory = await takeInventory(session, { occurrence });
  if (id !== undefined) {
    return (await import("./list_detail.ts")).showHook(inventory, id, flags.json ?? false);
  }

  const isDrifted = driftFinder(inventory);
  if (flags.json) {
    const report = listReport(inventory, inventory.hooks);
    const drifted = inventory.hooks.map((hook) => isDrifted(hook) ? { drift: DRIFT } : {});
    showJson({
      ...report,
      hooks: report.hooks.map((hook, index) => ({ ...hook, ...drifted[index] })),
    });
  } else {
    show(
      session,
      (screen) => drawList(screen, inventory, (hook) => isDrifted(hook) ? [DRIFT] : [], occurrence),
    );
  }
  const unread = inventory.sets.find(({ overLimit }) => overLimit);
  if (unread) {
    throw new Failure(
      `The list is incomplete: ${unread.document.file}: ${unread.defects[0]?.cause}`,
    );
  }
  return EXIT.fine;
}
