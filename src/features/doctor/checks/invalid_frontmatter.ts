import { type About, defectCheck } from "../../check.ts";

const ABOUT: About = {
  id: "invalid-frontmatter",
  group: "never-fires",
  severities: ["error"],
  finds: "YAML that the client cannot read, or an agent with no name or description",
};

export const invalidFrontmatter = defectCheck(
  ABOUT,
  ({ defect }) => defect.code === "invalid-yaml",
  ({ set }) => ({
    remedy:
      "Start the file with valid YAML between two --- lines, quoting values such as * or a: b." +
      (set.scope === "agent" ? " An agent needs a name and a description." : ""),
  }),
);
