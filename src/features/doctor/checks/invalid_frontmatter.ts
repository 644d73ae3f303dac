import { defectCheck } from "../../check.ts";

export const invalidFrontmatter = defectCheck(
  "invalid-frontmatter",
  ({ defect }) => defect.code === "invalid-yaml",
  ({ set }) => ({
    remedy:
      "Start the file with valid YAML between two --- lines, quoting values such as * or a: b." +
      (set.scope === "agent" ? " An agent needs a name and a description." : ""),
  }),
);
