/** Tells, without loading doctor, that an edited file has nothing to do with hooks. */

import { fileKey, statOf } from "../../../host/files.ts";
import type { Host } from "../../../host/host.ts";
import { ancestors, child, parent } from "../../../host/paths.ts";
import { fingerprint } from "../../../text/hash.ts";
import { fromCwd, type Session } from "../../../client/session.ts";
import { cachedAnswer } from "../../../state/cache.ts";
import { isTurnedOn } from "../../../state/turned_on.ts";

export interface EditedFile {
  path: string;
  /** The folder of the plugin that it lies in, whether or not that is installed. */
  plugin?: string;
  key: string;
}

export function manifestIn(root: string): string {
  return child(root, ".claude-plugin/plugin.json");
}

function pluginAround(host: Host, path: string): string | undefined {
  return ancestors(parent(path)).find((folder) => statOf(host, manifestIn(folder)));
}

export function editedFile(session: Session, given: string): EditedFile {
  const path = fromCwd(session, given);
  return { path, plugin: pluginAround(session.host, path), key: fileKey(session.host, path) };
}

/** The cache answers it with the keys of the files that matter. */
export function questionAbout({ plugin }: EditedFile): string {
  return plugin ? `after-edit-${fingerprint(plugin)}` : "after-edit";
}

/** Undefined when the cache cannot tell. */
export function matters(session: Session, edited: EditedFile): boolean | undefined {
  return isTurnedOn(session, "afterEdit") &&
    cachedAnswer<string[]>(session, questionAbout(edited))?.includes(edited.key);
}
