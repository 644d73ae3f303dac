import { keyStore } from "./store.ts";

/** The notices that are given once and have been, by {@linkcode noticeKey}. */
export const NOTICES_GIVEN = keyStore(
  { name: "notices", version: 1, most: 300, holds: "which notices were given" },
  "told",
);

export function noticeKey(reason: string, folder: string): string {
  return `${reason} ${folder}`;
}
