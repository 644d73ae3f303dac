import type { About } from "../../check.ts";
import { resultRule } from "../../../client/protocol/event_rules.ts";
import { conductCheck, subjectAt } from "../conduct_check.ts";

const ABOUT: About = {
  id: "syntax-error",
  group: "fails",
  severities: ["error"],
  finds: "A syntax error in a command, or in shell, Python, JavaScript or TypeScript that it runs",
  spares:
    "scripts for zsh and ksh, text after a last `exit`, and a mistake in Python that may be a form which the parser lacks",
};

export const syntaxError = conductCheck(ABOUT, ({ flaws }, { event }) => {
  const spot = flaws.find(({ kind }) => kind === "syntax");
  if (spot?.what) {
    return {
      severity: "error",
      message: `${subjectAt(spot)} has a syntax error, so ${
        spot.what === "python" ? "Python" : "its runtime"
      } runs none of that code.`,
      remedy: spot.code.file
        ? "Correct it."
        : "Correct it. The shell takes off one level of quotes and backslashes first, so a script file is easier.",
      spot,
    };
  }
  const effect = resultRule(event).action ? "exits with 2, which is a block" : "stops there";
  return spot && {
    severity: "error",
    message: `${subjectAt(spot)} has a syntax error, so the shell ${effect}.`,
    remedy: "Correct it. Look for a quote, `fi` or `done` that is missing or one too many.",
    spot,
  };
});
