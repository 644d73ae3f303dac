import { type About, defectCheck } from "../../check.ts";

const ABOUT: About = {
  id: "unreadable-file",
  group: "never-fires",
  severities: ["error"],
  finds: "A file that cannot be read, or is past a [limit](limits.md)",
};

export const unreadableFile = defectCheck(
  ABOUT,
  ({ defect }) => defect.code === "unreadable",
  ({ set }) => ({
    remedy: set.overLimit ? "Bring it within the limit." : "Put a readable file there, or nothing.",
  }),
);
