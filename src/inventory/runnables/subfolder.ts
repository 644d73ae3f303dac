import { findAgents, readAgentHooks } from "../agents.ts";
import type { Inventory } from "../inventory.ts";
import type { Page } from "../pages.ts";
import { readPlugins } from "../plugins/plugins.ts";
import { resolveHooks } from "../resolve.ts";
import { rootsOf } from "../roots.ts";
import { readSettings } from "../settings.ts";
import { findSkills, readSkillHooks } from "../skills.ts";

/**
 * The inventory of a session that starts in a subfolder, without the skills and agents that it
 * inherits: those are surveyed once, in the folder that has them.
 */
export async function subfolderInventory(
  { session, trust }: Inventory,
  folder: string,
  isOwn: (file: string) => boolean,
): Promise<Inventory> {
  const reading = { ...readSettings({ ...session, cwd: folder }), trust, notes: [] };
  const isOwnPage = ({ file }: Page) => isOwn(file);
  const roots = rootsOf(reading, "skills").filter((root) => isOwn(root.folder));
  const plugins = readPlugins(reading, roots);
  const skills = findSkills(reading, roots, plugins).filter(isOwnPage);
  const agents = findAgents(reading, plugins).filter(isOwnPage);
  const sets = [
    ...reading.files,
    ...plugins.flatMap((plugin) => plugin.sets),
    ...await readSkillHooks(reading, skills),
    ...await readAgentHooks(reading, agents, plugins),
  ].filter(({ document }) => isOwn(document.file));
  return { ...reading, plugins, skills, agents, sets, hooks: resolveHooks(reading, sets) };
}
