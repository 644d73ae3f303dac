import { fingerprint } from "../text/hash.ts";
import { type JsonPath, valueAt } from "../text/json.ts";
import type { EventName } from "../client/events.ts";
import { actionKey } from "../client/handlers.ts";
import { type Entry, readHookMap } from "../client/hook_map.ts";

type GroupedEntry = Entry & { event: EventName };

/** The handlers that stand in a group of a known event, in the map at `base`. */
export function groupedEntries(value: unknown, base: JsonPath = ["hooks"]): GroupedEntry[] {
  return readHookMap(valueAt(value, base), base).entries
    .filter((entry): entry is GroupedEntry => !!entry.group);
}

/** Names an action on an event in stored files, whatever its timeout or matcher, and reveals none. */
export function actionDigest({ event, handler }: Pick<Entry, "event" | "handler">): string {
  return fingerprint(event + actionKey(handler));
}
