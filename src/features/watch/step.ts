import { statOf } from "../../host/files.ts";
import { asObject } from "../../text/json.ts";
import { readJsonFile, valueOf } from "../../client/json_file.ts";
import { configFile } from "../../state/places.ts";
import { storeFile } from "../../state/store.ts";
import { VIEWS, WATCHED } from "../../state/watch.ts";
import { answer } from "../../change/operation.ts";
import { announce, type Step } from "../step.ts";
import { lastLook } from "./last_look.ts";
import type { IsExempt } from "./sources.ts";

/** Says what has changed since the last session. While nothing has, it reads no plugin or skill. */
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
    const last = lastLook(session, kept.length);
    if (last?.changed.length === 0 && session.host.now() < last.evidence.until) {
      return answer(announce());
    }
    return await (await import("./look.ts")).look(machine, await loadExemption(), last);
  };
}
