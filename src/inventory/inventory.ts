import type { Trust } from "../client/projects.ts";
import type { Session } from "../client/session.ts";
import type { Plugin } from "./plugins/plugin.ts";
import { pluginsDirOf, readPlugins } from "./plugins/plugins.ts";
import { brokenRecords } from "./plugins/records.ts";
import { type AgentPage, findAgents, readAgentHooks } from "./agents.ts";
import { doubtsAbout } from "./doubts.ts";
import type { Hook, HookSet, Occurrence, Reading } from "./model.ts";
import type { Page } from "./pages.ts";
import { resolveHooks } from "./resolve.ts";
import { rootsOf } from "./roots.ts";
import { startReading } from "./settings.ts";
import { findSkills, readSkillHooks } from "./skills.ts";

/** Everything that decides which hooks run in a session. */
export interface Inventory extends Reading {
  plugins: Plugin[];
  skills: Page[];
  agents: AgentPage[];
  sets: HookSet[];
  hooks: Hook[];
}

export interface InventoryOptions {
  occurrence?: Occurrence;
  /** Replaces what the client has recorded. */
  trust?: Trust;
}

/** The plugins, skills and agents with their hooks. Only the pages for which `isWanted` holds are parsed. */
export async function readExtensions(
  reading: Reading,
  isWanted: (path: string) => boolean = () => true,
): Promise<Pick<Inventory, "plugins" | "skills" | "agents" | "sets">> {
  const roots = rootsOf(reading, "skills").filter(({ folder }) => isWanted(folder));
  const plugins = readPlugins(reading, roots);
  const skills = findSkills(reading, roots, plugins).filter(({ file }) => isWanted(file));
  const agents = findAgents(reading, plugins).filter(({ file }) => isWanted(file));
  const sets = [
    ...plugins.flatMap((plugin) => plugin.sets),
    ...await readSkillHooks(reading, skills),
    ...await readAgentHooks(reading, agents, plugins),
  ];
  return { plugins, skills, agents, sets };
}

/** Reads every source of hooks once, and resolves them. */
export async function takeInventory(
  session: Session,
  { occurrence, trust }: InventoryOptions = {},
): Promise<Inventory> {
  const reading = startReading(session, trust);
  const { plugins, skills, agents, sets: extensionSets } = await readExtensions(reading);
  const sets = [
    ...reading.files,
    ...brokenRecords(session.host, pluginsDirOf(reading)),
    ...extensionSets,
  ];
  const hooks = resolveHooks(reading, sets, occurrence);
  const doubts = doubtsAbout(reading, plugins);
  if (doubts[0]) { for (const hook of hooks) hook.uncertain ??= doubts[0].message; }
  const notes = [...doubts, ...reading.notes];
  return { ...reading, notes, plugins, skills, agents, sets, hooks };
}
