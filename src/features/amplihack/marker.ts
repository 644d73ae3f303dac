import { asObject } from "../../text/json.ts";
import type { JsonFile } from "../../client/json_file.ts";

/** It fits JSON text too, where a backslash is doubled and a slash may be escaped. */
export const MARKER = /amplihack-hooks|tools[\\/]+amplihack[\\/]/;

/** A quick test that is never wrong when it says no. It spares most sessions everything else. */
export function mayHoldAmplihackHooks(file: JsonFile): boolean {
  if (file.state === "absent") return false;
  if (file.state === "unreadable") return true;
  if (!file.text.includes("amplihack") && !file.text.includes("\\u")) return false;
  if (file.state !== "parsed") return MARKER.test(file.text);
  return MARKER.test(JSON.stringify(asObject(file.value).hooks ?? null));
}
