import type { Host } from "../../../host/host.ts";
import { trailingCommas } from "../../../text/json_tree.ts";
import { readJsonFile } from "../../../client/json_file.ts";
import { type About, defectCheck, type Fix } from "../../check.ts";

const ABOUT: About = {
  id: "invalid-json",
  group: "never-fires",
  severities: ["error"],
  finds: "A comment, trailing comma, wrong encoding, or other text that the client cannot " +
    "parse",
  mends: "unsafe. It removes trailing commas",
};

function withoutTrailingCommas(host: Host, file: string): Fix | undefined {
  const json = readJsonFile(host, file);
  const offsets = json.state === "invalid" ? trailingCommas(json.text) : [];
  if (offsets.length === 0) return undefined;
  // The last first, so that each offset is still true when its turn comes.
  const changes = offsets.toReversed()
    .map((offset) => ({ kind: "text" as const, file, offset, from: ",", to: "" }));
  return { safety: "unsafe", changes };
}

export const invalidJson = defectCheck(
  ABOUT,
  ({ defect }) => defect.code === "invalid-json",
  ({ at }, { inventory }) => ({
    remedy: "Save it as one strict JSON object in UTF-8.",
    fix: withoutTrailingCommas(inventory.session.host, at.file),
  }),
);
