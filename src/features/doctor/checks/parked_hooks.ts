import { defectCheck } from "../../check.ts";

export const parkedHooks = defectCheck(
  "parked-hooks",
  ({ defect }) => defect.code === "parked",
  () => ({
    remedy: 'Move them under their event in "hooks". To keep one off, use `hookwarden disable`.',
  }),
);
