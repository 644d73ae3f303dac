import { once } from "../../host/cached.ts";
import { attempt } from "../../host/errors.ts";
import { stampOf } from "../../host/files.ts";
import { fingerprint } from "../../text/hash.ts";
import { recordsOf } from "../../client/plugin_records.ts";
import type { Session } from "../../client/session.ts";
import { readStore } from "../../state/store.ts";
import { HELD, type Held, type PluginSwitch, SWITCHES } from "../../state/switches.ts";

/** A plugin that has switches, in one config folder. */
export interface Switched {
  plugin: string;
  recordsFile: string;
}

export function heldKey({ plugin, recordsFile }: Switched): string {
  return `${plugin} ${recordsFile}`;
}

/** The stored switches by {@linkcode heldKey}. */
function switchesByPlugin(session: Session): Map<string, PluginSwitch[]> {
  return once(
    session.host,
    "switches by plugin",
    () => Map.groupBy(readStore(session, SWITCHES).values(), heldKey),
  );
}

/** How a plugin stands now, by a stat of each of `files`. */
export function heldNow(session: Session, switched: Switched, files: string[]): Held {
  const { host } = session;
  const state = [
    switchesByPlugin(session).get(heldKey(switched))?.map(({ hook, isOn }) => [hook, isOn]),
    recordsOf(host, switched.recordsFile, switched.plugin).map(({ fields }) => fields),
    files.map((file) => stampOf(host, file)),
  ];
  return { files, stamp: fingerprint(JSON.stringify(state)) };
}

/** The plugins that have changed, or whose switches have, since these were last found to hold. */
export function changedPlugins(session: Session): PluginSwitch[] {
  return [...switchesByPlugin(session)].flatMap(([key, [first]]) => {
    if (!first) return [];
    const held = attempt(() => readStore(session, HELD))?.get(key);
    return held && held.stamp === heldNow(session, first, held.files).stamp ? [] : first;
  });
}
