/** What a folder's last look rested on, and how much of that has changed since. */

import { uncached } from "../../host/cached.ts";
import { attempt } from "../../host/errors.ts";
import type { Evidence } from "../../host/evidence.ts";
import { statOf } from "../../host/files.ts";
import { changedPaths } from "../../host/unchanged.ts";
import { hookPrint } from "../../client/everyday_settings.ts";
import type { Session } from "../../client/session.ts";
import { storeFile } from "../../state/store.ts";
import { readStored } from "../../state/stored.ts";
import { evidenceFile, WATCHED } from "../../state/watch.ts";

/** A plugin as a look found it. */
export interface KnownPlugin {
  /** A fingerprint of all that settings and the client's records say of it. */
  place: string;
  root: string;
  id: string;
  name: string;
}

export interface StoredEvidence extends Evidence {
  time: number;
  /** When something in the record is next due to be forgotten. */
  until: number;
  /** How many files the record has. With one deleted, the watch must start afresh. */
  stores: number;
  /** The {@linkcode hookPrint} of the user's, the project's and the local settings file. */
  settings: Record<string, string>;
  /** The plugins that need not be read again while they stay as they are. */
  plugins: KnownPlugin[];
  /** The skills, commands and agents of plugins that may declare hooks. */
  pluginPages: string[];
}

export interface LastLook {
  evidence: StoredEvidence;
  /** The paths that may bear on hooks differently now. */
  changed: string[];
}

/** Undefined where nothing can be taken from it. It only saves time, so that goes for any fault. */
export function lastLook(session: Session, stores: number): LastLook | undefined {
  const host = uncached(session.host);
  return attempt(() => {
    const evidence = readStored(host, evidenceFile(session), WATCHED) as StoredEvidence | undefined;
    if (evidence?.stores !== stores) return undefined;
    const timeOf = (path: string) => statOf(session.host, path)?.mtime?.getTime() ?? 0;
    // A file may be back as this folder saw it, after another folder has recorded it otherwise.
    const isOvertaken = () => timeOf(storeFile(session, WATCHED)) > timeOf(evidenceFile(session));
    const changed = changedPaths(host, evidence)?.filter((path) => {
      const print = evidence.settings[path];
      return !print || isOvertaken() || print !== hookPrint(session.host, path);
    });
    return changed && { evidence, changed };
  });
}
