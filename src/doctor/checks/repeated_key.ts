import { problemCheck } from "../check.ts";

export const repeatedKey = problemCheck(
  "repeated-key",
  ({ defect }) => defect.code === "repeated-key",
  () => ({ remedy: "Merge the two keys into one." }),
);
