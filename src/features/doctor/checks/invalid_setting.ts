import { defectCheck } from "../../check.ts";

export const invalidSetting = defectCheck(
  "invalid-setting",
  ({ defect }) => defect.code === "invalid-setting" || defect.code === "invalid-manifest",
  () => ({ remedy: "Correct the value on this line, or delete it." }),
);
