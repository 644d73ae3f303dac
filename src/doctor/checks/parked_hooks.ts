import { problemCheck } from "../check.ts";

export const parkedHooks = problemCheck(
  "parked-hooks",
  ({ defect }) => defect.code === "parked",
  () => ({
    remedy: 'Move them under their event in "hooks". To keep one off, use `hookwarden disable`.',
  }),
);
