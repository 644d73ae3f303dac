import { defectCheck } from "../../check.ts";

export const invalidJson = defectCheck(
  "invalid-json",
  ({ defect }) => defect.code === "invalid-json",
  () => ({ remedy: "Save it as one strict JSON object in UTF-8." }),
);
