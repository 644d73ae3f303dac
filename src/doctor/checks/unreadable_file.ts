import { problemCheck } from "../check.ts";

export const unreadableFile = problemCheck(
  "unreadable-file",
  ({ defect }) => defect.code === "unreadable",
  ({ set }) => ({
    remedy: set.overLimit ? "Bring it within the limit." : "Put a readable file there, or nothing.",
  }),
);
