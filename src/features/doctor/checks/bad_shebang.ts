import type { About } from "../../check.ts";
import { conductCheck } from "../conduct_check.ts";
import { blockedTarget } from "../starting.ts";

const ABOUT: About = {
  id: "bad-shebang",
  group: "fails",
  severities: ["error"],
  finds: "A `#!` line that ends in CRLF, names nothing or an interpreter that cannot " +
    "start, or is needed and absent",
};

const NOT_SHELL = /\.(py|[cm]?[jt]s|rb|pl)$/;

export const badShebang = conductCheck(ABOUT, (conduct) => {
  const target = blockedTarget(
    conduct,
    "crlf-shebang",
    "missing-interpreter",
    "broken-interpreter",
    "no-shebang",
  );
  if (!target) return undefined;
  const failure = (cause: string, remedy: string) =>
    ({ severity: "error", message: `${cause}, so the script cannot start.`, remedy }) as const;
  if (target.obstacle === "crlf-shebang") {
    return failure("The script's #! line ends in CRLF", "Save the script with LF line ends.");
  }
  if (target.obstacle === "missing-interpreter") {
    const cause = "The interpreter on the script's #! line does not exist";
    return failure(cause, "Correct the line, as in #!/usr/bin/env bash.");
  }
  if (target.obstacle === "broken-interpreter") {
    const cause =
      "The interpreter on the script's #! line does not run for this user on this machine";
    return failure(cause, "Reinstall the interpreter, or name another.");
  }
  // A shell falls back on running such a file as shell text, which suits a shell script.
  return (!conduct.usesShell || NOT_SHELL.test(target.path ?? "")) &&
    failure("The script has no #! line", "Add one, or put its interpreter in front of it.");
});
