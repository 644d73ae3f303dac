import { type About, defectCheck } from "../../check.ts";

const ABOUT: About = {
  id: "parked-hooks",
  group: "never-fires",
  severities: ["error", "warning"],
  finds: "Hooks outside the `hooks` object",
};

export const parkedHooks = defectCheck(
  ABOUT,
  ({ defect }) => defect.code === "parked",
  () => ({
    remedy: 'Move them under their event in "hooks". To keep one off, use `hookwarden disable`.',
  }),
);
