/** How the client shortens what a hook says to the model. */

import type { NamedEvent } from "../events.ts";

const MAX_INLINE_CHARS = 10_000;
const PREVIEW_CHARS = 2000;
const REASON_END_CHARS = 25_000;
/** A reason is cut only when that saves more than this. */
const LEAST_CUT_CHARS = 1024;

export function isSavedToFile(text: string): boolean {
  return text.length > MAX_INLINE_CHARS;
}

/** Of a long context, the model gets the start and the path of a file; a summary, only the start. */
export function shortContext(event: NamedEvent, text: string): string {
  if (!isSavedToFile(text)) return text;
  if (event === "PreCompact") return text.slice(0, MAX_INLINE_CHARS);
  const start = text.slice(0, PREVIEW_CHARS);
  const lineEnd = start.lastIndexOf("\n");
  return `${
    lineEnd > PREVIEW_CHARS / 2 ? start.slice(0, lineEnd) : start
  }\n[the rest is saved to a file]`;
}

/** A block's long reason loses its middle. */
export function shortReason(text: string): string {
  const cut = text.length - 2 * REASON_END_CHARS;
  if (cut <= LEAST_CUT_CHARS) return text;
  const [start, end] = [text.slice(0, REASON_END_CHARS), text.slice(-REASON_END_CHARS)];
  return `${start}\n[${cut} characters are cut]\n${end}`;
}
