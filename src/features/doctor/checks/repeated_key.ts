import { type About, defectCheck } from "../../check.ts";

const ABOUT: About = {
  id: "repeated-key",
  group: "never-fires",
  severities: ["warning"],
  finds: "A key that hides the hooks under an earlier one of the same name",
};

export const repeatedKey = defectCheck(
  ABOUT,
  ({ defect }) => defect.code === "repeated-key",
  () => ({ remedy: "Merge the two keys into one." }),
);
