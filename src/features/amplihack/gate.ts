import { isFolder, isSameFile, stampOf, statOf } from "../../host/files.ts";
import { isObject } from "../../text/json.ts";
import { hookPrint } from "../../client/everyday_settings.ts";
import { readJsonFile } from "../../client/json_file.ts";
import { ownSettingsFiles, projectFile, type Session, userFile } from "../../client/session.ts";
import type { OpenedFolder } from "../../inventory/opened_folders.ts";
import { SETTLED } from "../../state/cleanups.ts";
import { readStore } from "../../state/store.ts";
import { mayHoldAmplihackHooks } from "./marker.ts";
import { removalsFor, strandedBy } from "./removals.ts";

/** The remembered folder counts for as long as the record that named it has not shrunk or gone. */
function isStillOpened({ host }: Session, { folder, evidence, evidenceSize }: OpenedFolder) {
  return (statOf(host, evidence)?.size ?? -1) >= evidenceSize && isFolder(host, folder);
}

function hasNoHooksOfItsOwn(session: Session, folder: string): boolean {
  const file = projectFile(folder);
  return isSameFile(session.host, file, userFile(session)) ||
    !mayHoldAmplihackHooks(readJsonFile(session.host, file));
}

/** Changes whenever the settings that decide for this folder do. */
export function settingsPrint(session: Session): string {
  return ownSettingsFiles(session).map((path) => hookPrint(session.host, path)).join();
}

function isSettled(session: Session): boolean {
  const settled = readStore(session, SETTLED).get(session.cwd);
  if (settled?.files !== settingsPrint(session)) return false;
  const { programs, dependant } = settled;
  return programs.every(([path, stamp]) => stampOf(session.host, path) === stamp) &&
    (!dependant ||
      (isStillOpened(session, dependant) && hasNoHooksOfItsOwn(session, dependant.folder)));
}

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
  return stranded || (mayMatter && !isSettled(session)) ? { strandedBy: stranded } : undefined;
}
