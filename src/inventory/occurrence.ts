import { EVENTS, namedEvent } from "../client/events.ts";
import type { Occurrence } from "./model.ts";

/** Narrows a question to one firing of an event. */
export interface ListRequest {
  /** Only this event. */
  event?: string;
  /** Only what fires for this tool name or start source. */
  match?: string;
}

/** The occurrence that a caller asks about, if it narrows the question at all. */
export async function occurrenceOf({ event, match }: ListRequest): Promise<Occurrence | undefined> {
  if (event === undefined) return match === undefined ? undefined : { event, value: match };
  if (!EVENTS.has(event)) {
    throw (await import("../text/suggest.ts")).unknownName("event", event, EVENTS.keys());
  }
  return { event: namedEvent(event), value: match };
}
