import { problemCheck } from "../check.ts";

export const invalidJson = problemCheck(
  "invalid-json",
  ({ defect }) => defect.code === "invalid-json",
  () => ({ remedy: "Save it as one strict JSON object in UTF-8." }),
);
