import type { About } from "../../check.ts";
import { conductCheck, subjectAt } from "../conduct_check.ts";

const ABOUT: About = {
  id: "missing-module",
  group: "fails",
  severities: ["warning"],
  finds: "An import of a package that is in no `node_modules` above the script, or of a Python " +
    "module that neither the script's path nor the interpreter has",
  spares: "an import with a fallback or behind a test of the machine, and any interpreter behind " +
    "a shim, `uv`, Bun, Deno or tsx. Python's packages are only looked for on Linux",
};

export const missingModule = conductCheck(ABOUT, ({ flaws }) => {
  const spot = flaws.find(({ kind }) => kind === "missing-module");
  return spot && {
    severity: "warning",
    message: `${subjectAt(spot)} imports \`${spot.what}\`, which is not installed where its ` +
      "interpreter looks, so the hook does none of its work.",
    remedy: "Install it there, or start the script with a tool that does, such as `uv run`.",
    spot,
  };
});
