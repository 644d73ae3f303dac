import type { About } from "../../check.ts";
import { resultRule } from "../../../client/protocol/event_rules.ts";
import type { Print } from "../../../code/facts.ts";
import { conductCheck, isInBranch, isInErrorHandler } from "../conduct_check.ts";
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
  /\b(claude[:,]|remember|reminder|please|make sure|be sure|do not|don't|you (should|must|need)|consider|instead|(tip|hint|important|warning|suggestion):)|(^|[:.!] +|\bnow )(run|use|always|never|check|update|review|ensure|avoid|prefer|either|fix|add|remove|verify) [^:\ue000]{4}/im;

/** Words that call for attention. On stderr, where logs go, they count only if a test has found something. */
const ALERT = /⚠|🚨|❌|💡|\b(warning|caution|should|must|recommend(ed)?|violations?)\b/i;

const ABOUT_ITSELF =
  /not (found|installed|available|set)|install|skipp|^\s*usage|could not|failed to|missing/i;

function isForReader(print: Print, onRoute: readonly Print[]): boolean {
  const { stream, text, guards } = print;
  const isAfterMatch = guards.some(({ isMatch }) => isMatch);
  const isLoud = stream === "stdout" || isAfterMatch || (text.includes("⚠") && isInBranch(print));
  const passage = isInBranch(print)
    ? onRoute.filter((one) => one.guards.at(-1) === guards.at(-1))
    : [print];
  const isAboutItself = ABOUT_ITSELF.test(text) ||
    (!guards.at(-1)?.isMatch && ABOUT_ITSELF.test(passage[0]?.text ?? ""));
  return !isAboutItself &&
    (ADVICE.test(text) || (ALERT.test(text) && isLoud));
}

export const unseenAdvice = conductCheck(ABOUT, (conduct, hook) => {
  const { takesContext, isUnrecorded } = resultRule(hook.event);
  if (!takesContext || isUnrecorded) return undefined;
  const found = faultyPrint(
    conduct,
    hook,
    ({ code }, print, { isOpaque, status, prints }) =>
      (print.stream === "stdout"
        ? code === "unseen-output" && !print.text.includes("{")
        : code === "unseen-stderr" && !isOpaque) &&
      status === 0 && isForReader(print, prints) && !isInErrorHandler(print),
  );
  return found && findingOf(found.problem, found.print);
});
