import type { About } from "../../check.ts";
import { resultRule } from "../../../client/protocol/event_rules.ts";
import { conductCheck } from "../conduct_check.ts";
import { faultyPrint, findingOf } from "../endings.ts";

const ABOUT: About = {
  id: "unseen-advice",
  group: "misbehaves",
  severities: ["warning"],
  finds:
    "A reminder or an instruction that is printed where neither the model nor the user gets it",
  spares: "progress and log lines, and remarks that a program is missing",
};

/** Words that ask something of the reader, which a log line does not. */
const ADVICE =
  /\b(claude[:,]|remember|reminder|please|make sure|be sure|do not|don't|you (should|must|need)|consider|instead|(tip|hint|important|warning|suggestion):)|(^|[:.!] +|\bnow )(run|use|always|never|check|update|review|ensure|avoid|prefer) [^:\ue000]{4}/im;

const ABOUT_ITSELF =
  /not (found|installed|available|set)|install|skipp|usage|could not|failed to|missing/i;

export const unseenAdvice = conductCheck(ABOUT, (conduct, hook) => {
  const { takesContext, isUnrecorded } = resultRule(hook.event);
  if (!takesContext || isUnrecorded) return undefined;
  const found = faultyPrint(
    conduct,
    hook,
    ({ code }, print, { isOpaque, status }) =>
      (print.stream === "stdout"
        ? code === "unseen-output" && !print.text.includes("{")
        : code === "unseen-stderr" && !isOpaque) &&
      status === 0 && ADVICE.test(print.text) && !ABOUT_ITSELF.test(print.text),
  );
  return found && findingOf(found.problem, found.print);
});
