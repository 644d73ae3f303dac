/** Tells, without loading a hook's steps, that they would do and say nothing. */

import type { Session } from "../client/session.ts";
import { cachedAnswer } from "../state/cache.ts";

export type SessionHook = "session-start" | "session-end";

export function isQuiet(session: Session, hook: SessionHook): boolean {
  return cachedAnswer(session, hook) === true;
}
