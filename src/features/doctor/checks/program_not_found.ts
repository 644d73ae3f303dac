import { type About, commandCheck } from "../../check.ts";
import { blockedTarget } from "../targets.ts";

const ABOUT: About = {
  id: "program-not-found",
  group: "fails",
  severities: ["warning"],
  finds: "A program that is not on this `PATH`; a session's may differ",
};

export const programNotFound = commandCheck(ABOUT, (analysis) => {
  const { starts } = analysis;
  // Inline shell leans on many small tools, any of which a session's PATH may well have.
  const isInline = starts.length > 1 || starts.some(({ call }) => call.isPlumbed);
  const target = blockedTarget(analysis, "interpreter-not-on-path") ??
    (isInline ? undefined : blockedTarget(analysis, "not-on-path"));
  if (!target || target.word.value?.includes("\\")) return undefined;
  const what = target.obstacle === "not-on-path"
    ? "The program that the command starts"
    : "The interpreter on the script's #! line";
  return {
    severity: "warning",
    message: `${what} is not on this PATH. Unless a session's PATH has it, the hook fails.`,
    remedy: "Install it, or name it by its full path.",
    isForUser: true,
  };
});
