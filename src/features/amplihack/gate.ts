import { isObject } from "../../text/json.ts";
import { readJsonFile } from "../../client/json_file.ts";
import { projectFile, type Session, userFile } from "../../client/session.ts";
import { mayHoldAmplihackHooks } from "./marker.ts";
import { removalsFor, strandedBy } from "./removals.ts";

export function hasBothCopies(session: Session): boolean {
  return [userFile(session), projectFile(session.cwd)]
    .every((file) => mayHoldAmplihackHooks(readJsonFile(session.host, file)));
}

/** Why the cleanup cannot pass a session start by: the user file is unfit, or there may be work. */
export type CleanupConcern = "unreadable" | "not-an-object" | { strandedBy?: string };

/** It reads a few small files, and gives undefined when there is nothing to remove or to say. */
export function cleanupConcern(session: Session): CleanupConcern | undefined {
  const global = readJsonFile(session.host, userFile(session));
  if (global.state === "unreadable" || global.state === "invalid") return "unreadable";
  if (global.state === "parsed" && !isObject(global.value)) return "not-an-object";
  const hasGlobal = mayHoldAmplihackHooks(global);
  const stranded = hasGlobal ? undefined : strandedBy(session);
  const mayMatter = (hasGlobal && hasBothCopies(session)) || removalsFor(session).length > 0;
  return stranded || mayMatter ? { strandedBy: stranded } : undefined;
}
