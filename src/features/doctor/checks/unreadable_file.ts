import { defectCheck } from "../../check.ts";

export const unreadableFile = defectCheck(
  "unreadable-file",
  ({ defect }) => defect.code === "unreadable",
  ({ set }) => ({
    remedy: set.overLimit ? "Bring it within the limit." : "Put a readable file there, or nothing.",
  }),
);
