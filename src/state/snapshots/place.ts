import { child } from "../../host/paths.ts";
import { fingerprint } from "../../text/hash.ts";
import type { Session } from "../../client/session.ts";
import { stateDir } from "../places.ts";

/** Where the snapshot of the session's folder is kept. */
export function storedSnapshotPath(session: Session): string {
  return child(stateDir(session), `snapshots/${fingerprint(session.cwd)}.json`);
}
