import { isWithin } from "../../host/paths.ts";
import { readJsonFile } from "../../client/json_file.ts";
import { findRepository } from "../../client/repository.ts";
import { localFile, projectFile, type Session } from "../../client/session.ts";
import { type Memory, toldKey } from "../../state/memory.ts";
import { mayHoldAmplihackHooks } from "./marker.ts";

export const STRANDED = "stranded";

/**
 * The project that caused a removal, when this session starts in a subfolder or worktree of it and
 * so gets no amplihack hooks at all. The caller knows that the global file has none.
 */
export function strandedBy({ host, cwd }: Session, { removals, told }: Memory): string | undefined {
  const projects = removals.map(({ folder }) => folder);
  if (projects.includes(cwd) || told.includes(toldKey(STRANDED, cwd))) return undefined;
  const repository = findRepository(host, cwd);
  const checkout = repository?.main === repository?.top ? undefined : repository?.main;
  const project = projects.findLast((folder) =>
    isWithin(host.platform, folder, cwd) || (checkout && isWithin(host.platform, checkout, folder))
  );
  if (!project) return undefined;
  const hasOwn = [projectFile(cwd), localFile(cwd), localFile(repository?.main ?? cwd)]
    .some((file) => mayHoldAmplihackHooks(readJsonFile(host, file)));
  return hasOwn ? undefined : project;
}
