import { ROOT_VARIABLES } from "../../../client/variables.ts";
import { isSplit } from "../../../shell/analysis.ts";
import { type About, commandCheck } from "../../check.ts";
import { commandWith, safe, unsafe } from "../fixes.ts";

const ABOUT: About = {
  id: "unquoted-variable",
  group: "fails",
  severities: ["note", "error"],
  finds: "An unquoted `$CLAUDE_PROJECT_DIR` or plugin folder; an error where the path has " +
    "a space",
  mends: "safe. It quotes it. Unsafe where the hook fails today",
};

export const unquotedVariable = commandCheck(ABOUT, ({ calls, context }, hook) => {
  // `echo` joins the pieces of a split word together again.
  const words = calls.flatMap(({ words }) => words[0]?.value === "echo" ? [] : words)
    .filter((word) =>
      isSplit(word, context) || word.unquoted.some((name) => ROOT_VARIABLES.includes(name))
    );
  const split = words.find((word) => isSplit(word, context));
  const name = (split ?? words[0])?.unquoted[0];
  if (!name) return undefined;
  const inQuotes = (text: string) =>
    text.replace(
      /"[^"]*"|'[^']*'|\$\w+|\$\{[^}]*\}/g,
      (part) => part.startsWith("$") ? `"${part}"` : part,
    );
  return {
    severity: split ? "error" : "note",
    message: split
      ? `$${name} is not quoted and its path has a space, so the shell cuts it and the hook fails.`
      : `$${name} is not quoted, so the hook would fail in a folder whose path has a space.`,
    remedy: `Write "$${name}" in double quotes.`,
    fix: (split ? unsafe : safe)(
      commandWith(hook, new Map(words.map(({ text }) => [text, inQuotes(text)]))),
    ),
  };
});
