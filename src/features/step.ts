import { errorLine } from "../text/escape.ts";
import { Damaged } from "../state/stored.ts";
import type { Applied, Operation } from "../change/operation.ts";

/** What one step of the session hook has to say. */
export interface Announcement {
  /** For the user. */
  notices: string[];
  /** For stderr. */
  warnings: string[];
  edits: Applied[];
}

/** What a feature contributes to the session hook. Each step is a change of its own. */
export type Step<Details = object> = Operation<{ dryRun?: boolean }, Announcement & Details>;

export function announce(notices: string[] = [], warnings: string[] = []): Announcement {
  return { notices, warnings, edits: [] };
}

/** A damaged file of ours stays so until the user acts, so the user hears of it, not only stderr. */
export function announceFailure(error: unknown, ...notices: string[]): Announcement {
  const text = errorLine(error);
  return error instanceof Damaged ? announce([...notices, text]) : announce(notices, [text]);
}
