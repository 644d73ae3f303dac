import type { About } from "../../check.ts";
import { conductCheck } from "../conduct_check.ts";

const ABOUT: About = {
  id: "module-type",
  group: "fails",
  severities: ["error"],
  finds: 'A Node script that uses `require` in a `.mjs` file or under `"type": "module"`',
  spares: "`.cjs` files, `createRequire`, and Bun and tsx, which allow it",
};

export const moduleType = conductCheck(ABOUT, ({ flaws }) => {
  const spot = flaws.find(({ kind }) => kind === "commonjs");
  return spot && {
    severity: "error",
    message: "The script is CommonJS, but its ending or the nearest package.json makes it an ES " +
      "module, so Node fails on it.",
    remedy: "Give it the ending .cjs, or use `import`.",
    spot,
  };
});
