/** Tells, without loading the hooks' steps, that none has work. A fault is left for them to word. */

import { attempt } from "../host/errors.ts";
import type { Session } from "../client/session.ts";
import { changedPlugins } from "./switches/held.ts";

export function isQuietEnd(session: Session): boolean {
  return attempt(() => changedPlugins(session))?.length === 0;
}
