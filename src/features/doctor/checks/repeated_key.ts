import { defectCheck } from "../../check.ts";

export const repeatedKey = defectCheck(
  "repeated-key",
  ({ defect }) => defect.code === "repeated-key",
  () => ({ remedy: "Merge the two keys into one." }),
);
