import { isWithin } from "../../host/paths.ts";
import { shortHash } from "../../text/hash.ts";
import { readJsonFile } from "../../client/json_file.ts";
import { findRepository } from "../../client/repository.ts";
import { localFile, projectFile, type Session } from "../../client/session.ts";
import { type Removal, REMOVALS } from "../../state/cleanups.ts";
import { noticeKey, NOTICES_GIVEN } from "../../state/notices.ts";
import { readStore } from "../../state/store.ts";
import { mayHoldAmplihackHooks } from "./marker.ts";

export const STRANDED = "stranded";

/** The cleanups that counted on this folder having its own copies. */
export function removalsFor(session: Session): Removal[] {
  return [...readStore(session, REMOVALS).values()].filter(({ folder, others }) =>
    folder === session.cwd || others?.includes(shortHash(session.cwd))
  );
}

/**
 * The project that caused a removal, when this session starts in a subfolder or worktree of it and
 * so gets no amplihack hooks at all. The caller knows that the global file has none.
 */
export function strandedBy(session: Session): string | undefined {
  const { host, cwd } = session;
  const projects = Array.from(readStore(session, REMOVALS).values(), ({ folder }) => folder);
  if (projects.length === 0 || removalsFor(session).length > 0) return undefined;
  const repository = findRepository(host, cwd);
  const checkout = repository?.main === repository?.top ? undefined : repository?.main;
  const project = projects.findLast((folder) =>
    isWithin(host.platform, folder, cwd) || (checkout && isWithin(host.platform, checkout, folder))
  );
  if (!project || readStore(session, NOTICES_GIVEN).has(noticeKey(STRANDED, cwd))) return undefined;
  const hasOwn = [projectFile(cwd), localFile(cwd), localFile(repository?.main ?? cwd)]
    .some((file) => mayHoldAmplihackHooks(readJsonFile(host, file)));
  return hasOwn ? undefined : project;
}
