import { type About, defectCheck } from "../../check.ts";

const ABOUT: About = {
  id: "invalid-setting",
  group: "never-fires",
  severities: ["error", "warning"],
  finds: "A setting or manifest field whose value the client rejects",
};

export const invalidSetting = defectCheck(
  ABOUT,
  ({ defect }) => defect.code === "invalid-setting" || defect.code === "invalid-manifest",
  () => ({ remedy: "Correct the value on this line, or delete it." }),
);
