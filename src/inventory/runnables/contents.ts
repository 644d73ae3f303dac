import type { Host } from "../../host/host.ts";
import { ancestors, child, isWithin } from "../../host/paths.ts";
import type { Defect } from "../../client/hook_map.ts";
import type { Inventory } from "../inventory.ts";
import type { HookSet, Settings } from "../model.ts";
import type { Page } from "../pages.ts";
import { placeOf } from "../sets.ts";
import { hookItem, type Item, unknownItem } from "./item.ts";
import { agentItems, skillItems } from "./pages.ts";
import { namedCommands, pluginItems } from "./plugins.ts";
import { serverFileItems } from "./servers.ts";
import { settingsItems } from "./settings.ts";

type Contents = Pick<Inventory, "sets" | "hooks" | "skills" | "agents" | "plugins">;

/** A rejected value hides nothing: it is read like any other, and so is all else in its file. */
const SEEN_THROUGH: readonly Defect["code"][] = [
  "invalid-setting",
  "invalid-manifest",
  "repeated-key",
];

/** The defects behind which something may stand that no entry of the set shows. */
function unreadIn(set: HookSet): Item[] {
  const shown = new Set(set.entries.map(({ defect }) => defect));
  const isParked = ({ code }: Defect) => code === "parked" && set.entries.length > 0;
  return set.defects.filter((defect) =>
    !shown.has(defect) && !SEEN_THROUGH.includes(defect.code) && !isParked(defect)
  )
    .map((defect) =>
      unknownItem(placeOf(set, defect), defect.cause, { needsTrust: set.needsTrust ?? false })
    );
}

/** The items in these sources of hooks, apart from the other settings of a settings file. */
export async function contentItems(
  host: Host,
  { sets, hooks, skills, agents, plugins }: Contents,
): Promise<Item[]> {
  const items = [hooks.map(hookItem), sets.flatMap(unreadIn)];
  const known = new Set(skills.map(({ file }) => file));
  const named = plugins.flatMap((plugin) => namedCommands(host, plugin))
    .filter(({ file }) => !known.has(file));
  for (const page of [...skills, ...named]) items.push(await skillItems(host, page));
  for (const page of agents) items.push(await agentItems(page));
  return [...items, ...plugins.map((plugin) => pluginItems(host, plugin))].flat();
}

/** What a project brings to a session, from the files for which `isWanted` holds. */
export async function projectItems(
  inventory: Inventory,
  isWanted: (file: string) => boolean,
): Promise<Item[]> {
  const { session: { host, cwd }, repository, files, sets, hooks, skills, agents, plugins } =
    inventory;
  const isOurs = ({ isFromProject, document, off }: HookSet) =>
    isFromProject && off?.code !== "not-start-folder" && isWanted(document.file);
  const isOurPage = ({ ownership, file }: Page) => ownership.isFromProject && isWanted(file);
  const serverFiles = ancestors(cwd).filter((folder) =>
    isWithin(host.platform, repository?.top ?? cwd, folder)
  )
    .map((folder) => child(folder, ".mcp.json")).filter(isWanted);
  return [
    await contentItems(host, {
      sets: sets.filter(isOurs),
      hooks: hooks.filter(({ set }) => isOurs(set)),
      skills: skills.filter(isOurPage),
      agents: agents.filter(isOurPage),
      plugins: plugins.filter(({ isFromProject, root }) => isFromProject && isWanted(root)),
    }),
    serverFiles.flatMap((file) => serverFileItems(host, "mcp-server", file, { needsTrust: false })),
    files.filter(isOurs).flatMap((file) => settingsItems(file, inventory)),
  ].flat();
}

/** Whether a file is the repository's, which includes a worktree's main checkout. */
export function isInRepository(
  { session: { host, cwd }, repository }: Settings,
  file: string,
): boolean {
  return [repository?.top ?? cwd, repository?.main ?? cwd].some((folder) =>
    isWithin(host.platform, folder, file)
  );
}
