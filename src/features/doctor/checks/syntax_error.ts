import type { About } from "../../check.ts";
import { resultRule } from "../../../client/protocol/event_rules.ts";
import { conductCheck, subjectAt } from "../conduct_check.ts";

const ABOUT: About = {
  id: "syntax-error",
  group: "fails",
  severities: ["error"],
  finds: "A shell syntax error in a command, or in a script that it starts or sources",
  spares: "scripts for zsh and ksh, and text after a last `exit`",
};

export const syntaxError = conductCheck(ABOUT, ({ flaws }, { event }) => {
  const spot = flaws.find(({ kind }) => kind === "syntax");
  const effect = resultRule(event).action ? "exits with 2, which is a block" : "stops there";
  return spot && {
    severity: "error",
    message: `${subjectAt(spot)} has a syntax error, so the shell ${effect}.`,
    remedy: "Correct it. Look for a quote, `fi` or `done` that is missing or one too many.",
    spot,
  };
});
