import { once } from "../../host/cached.ts";
import { statOf } from "../../host/files.ts";
import { asObject } from "../../text/json.ts";
import { readJsonFile, valueOf } from "../../client/json_file.ts";
import type { Session } from "../../client/session.ts";
import { configFile } from "../../state/places.ts";
import { storeFile } from "../../state/store.ts";
import { VIEWS, WATCHED } from "../../state/watch.ts";
import { type LastLook, lastLook } from "./last_look.ts";

/** Why the watch cannot pass a session start by. */
export type WatchConcern = "unreadable-config" | "turned-off" | { last?: LastLook };

/** Undefined while nothing has changed, which it tells without reading a plugin or a skill. */
export function watchConcern(session: Session): WatchConcern | undefined {
  const { host } = session;
  return once(host, "watch concern", () => {
    const config = readJsonFile(host, configFile(session));
    if (config.state === "invalid" || config.state === "unreadable") return "unreadable-config";
    const kept = [WATCHED, VIEWS].filter((store) => statOf(host, storeFile(session, store)));
    if (asObject(valueOf(config)).watch === false) {
      return kept.length > 0 ? "turned-off" : undefined;
    }
    const last = lastLook(session, kept.length);
    return last?.changed.length === 0 && host.now() < last.evidence.until ? undefined : { last };
  });
}
