import { uncached } from "../../host/cached.ts";
import type { Evidence } from "../../host/evidence.ts";
import { attempt } from "../../host/errors.ts";
import { statOf } from "../../host/files.ts";
import { isUnchanged } from "../../host/unchanged.ts";
import { asObject } from "../../text/json.ts";
import { readJsonFile, valueOf } from "../../client/json_file.ts";
import type { Session } from "../../client/session.ts";
import { configFile } from "../../state/places.ts";
import { storeFile } from "../../state/store.ts";
import { readStored } from "../../state/stored.ts";
import { evidenceFile, VIEWS, WATCHED } from "../../state/watch.ts";
import { answer } from "../../change/operation.ts";
import { announce, type Step } from "../step.ts";
import type { IsExempt } from "./sources.ts";

export interface StoredEvidence extends Evidence {
  /** When something in the record is next due to be forgotten. */
  until: number;
  /** How many files the record has. With one deleted, the watch must start afresh. */
  stores: number;
}

/** Evidence only saves time, so any fault in it just means a look at the hooks themselves. */
function isQuiet(session: Session, stores: number): boolean {
  const host = uncached(session.host);
  const stored = readStored(host, evidenceFile(session), WATCHED) as StoredEvidence | undefined;
  return stored?.stores === stores && host.now() < stored.until && isUnchanged(host, stored);
}

/** Says what has changed since the last session. While nothing has, it reads no file with hooks. */
export function watchStep(loadExemption: () => Promise<IsExempt>): Step {
  return async (machine) => {
    const { session } = machine;
    const config = readJsonFile(session.host, configFile(session));
    // What cannot be read may turn the watch off, or may not, so it neither records nor forgets.
    if (config.state === "invalid" || config.state === "unreadable") {
      return answer(
        announce([], [`hookwarden: Cannot read ${configFile(session)}, so hooks are not watched`]),
      );
    }
    const kept = [WATCHED, VIEWS].filter((store) =>
      statOf(session.host, storeFile(session, store))
    );
    if (asObject(valueOf(config)).watch === false) {
      return kept.length > 0
        ? (await import("./record.ts")).forgetAll(session)
        : answer(announce());
    }
    if (attempt(() => isQuiet(session, kept.length))) return answer(announce());
    return await (await import("./look.ts")).look(machine, await loadExemption());
  };
}
