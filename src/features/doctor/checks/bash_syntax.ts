import type { About } from "../../check.ts";
import { conductCheck } from "../conduct_check.ts";

const ABOUT: About = {
  id: "bash-syntax",
  group: "fails",
  severities: ["error"],
  finds: "Syntax that only bash has, in code that dash runs, as `/bin/sh` on Debian and Ubuntu",
  spares: "machines whose `sh` is not dash, and scripts that test `$BASH_VERSION`",
};

export const bashSyntax = conductCheck(ABOUT, ({ flaws }) => {
  const spot = flaws.find(({ kind }) => kind === "bash-only");
  return spot && {
    severity: "error",
    message: `${spot.what} is bash, and here this code is run by dash, where it fails.`,
    remedy: spot.code.file
      ? "Start the script with bash, by its #! line and in the command, or write POSIX shell."
      : "The client runs a command with /bin/sh: write POSIX shell, or move it to a bash script.",
    spot,
  };
});
