/** The payloads that a run's hooks got, in a form that is the same from one run to the next. */

import type { JsonObject } from "../../src/text/json.ts";
import { linesOf, PAYLOADS } from "./witness.ts";

const RANDOM_ID =
  /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|(?<=toolu_|msg_)[\da-f]{12}|a[\da-f]{16}/g;
const MEASURED = /duration|seconds|tokens|usd/i;

function steady(line: string, root: string): string {
  const text = line.replaceAll(root, "@ROOT@").replaceAll(root.replace(/[^a-z\d]/gi, "-"), "ROOT")
    .replace(RANDOM_ID, "ID");
  return JSON.stringify(
    JSON.parse(text),
    (name, value) => typeof value === "number" && MEASURED.test(name) ? 0 : value,
  );
}

export function payloadsSeen(events: readonly string[], root: string): JsonObject[] {
  const lines = new Set(linesOf(root, PAYLOADS).map((line) => steady(line, root)));
  const payloads: JsonObject[] = [...lines].sort().map((line) => JSON.parse(line));
  return events.flatMap((event) => {
    const seen = payloads.filter(({ hook_event_name }) => hook_event_name === event);
    if (seen.length === 0) throw new Error(`The case does not bring about ${event}`);
    return seen;
  });
}
