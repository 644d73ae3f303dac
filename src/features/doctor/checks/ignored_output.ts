import type { About } from "../../check.ts";
import { HOLE, isKnown } from "../../../code/facts.ts";
import { conductCheck } from "../conduct_check.ts";
import { faultyPrint, findingOf } from "../endings.ts";

const ABOUT: About = {
  id: "ignored-output",
  group: "misbehaves",
  severities: ["warning"],
  finds:
    "Output that the client rejects or ignores: a wrong value, level or event name, text beside the JSON, or a reason on stdout with exit 2",
  spares: "values that are computed, and branches for another event or client",
};

const ABOUT_JSON: readonly string[] = [
  "invalid-json",
  "invalid-output",
  "wrong-event-name",
  "wrong-level",
  "ignored-field",
  "text-beside-json",
];

export const ignoredOutput = conductCheck(ABOUT, (conduct, hook) => {
  const echoed = conduct.flaws.find(({ kind }) => kind === "echoed-rewrite");
  if (echoed && hook.event === "PreToolUse") {
    return {
      severity: "warning",
      message: "It changes `tool_input` and prints the whole input back, which the client ignores.",
      remedy: "Print the new input as `updatedInput` inside `hookSpecificOutput`.",
      spot: echoed,
    };
  }
  // Code that was not read may give the reason on stderr.
  const isAllRead = conduct.gaps.length === 0 &&
    conduct.invocations.every(({ insight }) => insight);
  const found = faultyPrint(
    conduct,
    hook,
    ({ code }, { stream, text }, { isOpaque }) =>
      stream === "stdout" &&
      (code === "reason-on-stdout"
        ? !isOpaque && isKnown(text.trim().slice(0, 1)) && isAllRead
        : ABOUT_JSON.includes(code) && text.includes("{")),
  );
  if (!found) return undefined;
  const { corrected } = found.problem;
  return {
    ...findingOf(found.problem, found.print),
    detail: corrected && JSON.stringify(corrected).replaceAll(HOLE, "…"),
  };
});
