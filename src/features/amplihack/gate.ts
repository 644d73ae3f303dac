import { isFolder, isSameFile, stampOf, statOf } from "../../host/files.ts";
import { isObject } from "../../text/json.ts";
import { hookPrint } from "../../client/everyday_settings.ts";
import { readJsonFile } from "../../client/json_file.ts";
import { ownSettingsFiles, projectFile, type Session, userFile } from "../../client/session.ts";
import type { OpenedFolder } from "../../inventory/opened_folders.ts";
import { SETTLED } from "../../state/cleanups.ts";
import { readStore } from "../../state/store.ts";
import { answer } from "../../change/operation.ts";
import { announce, announceFailure, type Step } from "../step.ts";
import { mayHoldAmplihackHooks } from "./marker.ts";
import { NOTICES } from "./notices.ts";
import { removalsFor, strandedBy } from "./removals.ts";
import type { CleanupReport } from "./report.ts";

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

/**
 * The cleanup's part in every session start. It reads a few small files, and loads the rest of the
 * program only when there may be something to remove or to say.
 */
export const cleanUpStep: Step<{ cleanup?: CleanupReport }> = async (machine) => {
  const { session } = machine;
  const { host, cwd } = session;
  const global = readJsonFile(host, userFile(session));
  if (global.state === "unreadable" || global.state === "invalid") {
    return answer(announce([NOTICES.unreadable]));
  }
  if (global.state === "parsed" && !isObject(global.value)) {
    return answer(announce([], [NOTICES.notAnObject]));
  }
  const hasGlobal = mayHoldAmplihackHooks(global);
  const hasBoth = hasGlobal && mayHoldAmplihackHooks(readJsonFile(host, projectFile(cwd)));
  try {
    const stranded = hasGlobal ? undefined : strandedBy(session);
    const mayMatter = hasBoth || removalsFor(session).length > 0;
    if (!stranded && (!mayMatter || isSettled(session))) return answer(announce());
    return await (await import("./automatic.ts")).cleanUpAutomatically(machine, stranded);
  } catch (error) {
    return answer(announceFailure(error, ...hasBoth ? [NOTICES.failed] : []));
  }
};
