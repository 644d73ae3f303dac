import { type Inventory, readExtensions } from "../inventory.ts";
import { resolveHooks } from "../resolve.ts";
import { readSettings } from "../settings.ts";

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
  const extensions = await readExtensions(reading, isOwn);
  const sets = [...reading.files, ...extensions.sets].filter(({ document }) =>
    isOwn(document.file)
  );
  return { ...reading, ...extensions, sets, hooks: resolveHooks(reading, sets) };
}
