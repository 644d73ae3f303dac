import { isFolder, isSameFile, statOf } from "../../host/files.ts";
import { isObject } from "../../text/json.ts";
import { type JsonFile, readJsonFile } from "../../client/json_file.ts";
import { projectFile, type Session, userFile } from "../../client/session.ts";
import { fingerprint } from "../../text/hash.ts";
import type { Memory, OpenedFolder } from "../../state/memory.ts";
import { mayHoldAmplihackHooks } from "./marker.ts";
import { announce, type Announcement, NOTICES } from "./notices.ts";
import { STRANDED, strandedBy } from "./stranded.ts";

/** The remembered folder counts for as long as the record that named it has not shrunk or gone. */
function stillOpened({ host, cwd }: Session, { dependant }: Memory): OpenedFolder | undefined {
  if (!dependant || isSameFile(host, dependant.folder, cwd)) return undefined;
  const isOnRecord = (statOf(host, dependant.evidence)?.size ?? -1) >= dependant.evidenceSize;
  return isOnRecord && isFolder(host, dependant.folder) ? dependant : undefined;
}

/** Changes whenever the answer for this folder might. */
function sessionPrint({ cwd }: Session, ...files: JsonFile[]): string {
  return fingerprint(cwd + files.map((file) => "text" in file ? file.text : "").join());
}

function hasNoHooksOfItsOwn(session: Session, folder: string): boolean {
  const file = projectFile(folder);
  return isSameFile(session.host, file, userFile(session)) ||
    !mayHoldAmplihackHooks(readJsonFile(session.host, file));
}

async function warnIfStranded(session: Session, memory: Memory): Promise<Announcement> {
  const project = memory.removals.length > 0 && strandedBy(session, memory);
  if (!project) return announce();
  const { sayOnce } = await import("./once.ts");
  const line = `No amplihack hooks run here: Claude Code reads those of ${project} only when it ` +
    "starts in that folder. To bring the global ones back: hookwarden undo";
  return announce(await sayOnce(session, new Map([[STRANDED, line]])));
}

/**
 * The cleanup's part in every session start. It reads two files, and loads the rest of the program
 * only when there may be something to remove. `memory` is undefined when it cannot be read.
 */
export async function cleanUpAtSessionStart(
  session: Session,
  memory: Memory | undefined,
): Promise<Announcement> {
  const global = readJsonFile(session.host, userFile(session));
  if (global.state === "unreadable" || global.state === "invalid") {
    return announce([NOTICES.unreadable]);
  }
  if (global.state === "parsed" && !isObject(global.value)) {
    return announce([], [NOTICES.notAnObject]);
  }
  if (!mayHoldAmplihackHooks(global)) return memory ? warnIfStranded(session, memory) : announce();
  const project = readJsonFile(session.host, projectFile(session.cwd));
  if (!mayHoldAmplihackHooks(project)) return announce();
  // Without the memory, a hook that the user brought back would look like any other.
  if (!memory) return announce([NOTICES.failed], ["Hook cleanup failed: its state cannot be read"]);

  const dependant = stillOpened(session, memory);
  const print = () => sessionPrint(session, global, project);
  const isSettled = dependant && memory.settled.includes(print()) &&
    hasNoHooksOfItsOwn(session, dependant.folder);
  if (isSettled) return announce();
  const { cleanUpAutomatically } = await import("./automatic.ts");
  return cleanUpAutomatically(session, global, memory, { dependant, print });
}
