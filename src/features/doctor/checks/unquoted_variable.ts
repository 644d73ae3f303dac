import { ROOT_VARIABLES } from "../../../client/variables.ts";
import type { About } from "../../check.ts";
import { conductCheck } from "../conduct_check.ts";
import { respelling } from "../fixes.ts";

const ABOUT: About = {
  id: "unquoted-variable",
  group: "fails",
  severities: ["note", "error"],
  finds: "An unquoted `$CLAUDE_PROJECT_DIR` or plugin folder; an error where the path has " +
    "a space",
  mends:
    "safe. It quotes it. Unsafe where the hook fails today, in a loop or function, and after code that cannot be followed",
};

export const unquotedVariable = conductCheck(ABOUT, ({ calls }, hook) => {
  // `echo` joins the pieces of a split word together again.
  const words = calls.flatMap((words) => words[0]?.value === "echo" ? [] : words);
  const variables = words.flatMap(({ unquoted = [], isUnsettled }) =>
    unquoted.map((variable) => ({ ...variable, isUnsettled, isSplit: /\s/.test(variable.value) }))
  ).filter(({ name, isSplit }) => isSplit || ROOT_VARIABLES.includes(name));
  const { name, isSplit } = variables.find(({ isSplit }) => isSplit) ?? variables[0] ?? {};
  if (!name) return undefined;
  // Quotes also keep a `*` or `[` in the path from matching other files.
  const isSafe = !variables.some(({ value, isUnsettled }) => isUnsettled || /[\s*?[]/.test(value));
  return {
    severity: isSplit ? "error" : "note",
    message: isSplit
      ? `$${name} is not quoted and its path has a space, so the shell cuts it and the hook fails.`
      : `$${name} is not quoted, so the hook would fail in a folder whose path has a space.`,
    remedy: `Write "$${name}" in double quotes.`,
    fix: respelling(
      hook,
      isSafe ? "safe" : "unsafe",
      variables.map((one) => [one, `"${one.text}"`]),
    ),
  };
});
