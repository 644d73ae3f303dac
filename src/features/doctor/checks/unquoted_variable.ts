import type { Word } from "../../../shell/model.ts";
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

const QUOTED_OR_VARIABLE =
  /\\.|"(?:[^"\\]|\\.)*"|'[^']*'|\$(\w+)|\$\{(\w+)(?:[^{}]|\{[^{}]*\})*\}/gs;

/** A variable whose value is not known stays bare: it may be meant to split, or to hold a glob. */
function withQuotes({ text, unquoted }: Word): string {
  return text.replace(
    QUOTED_OR_VARIABLE,
    (part, plain, braced) => unquoted.includes(plain ?? braced) ? `"${part}"` : part,
  );
}

export const unquotedVariable = commandCheck(ABOUT, ({ calls, context }, hook) => {
  // `echo` joins the pieces of a split word together again.
  const atRisk = (name: string) =>
    ROOT_VARIABLES.includes(name) || /\s/.test(context.variables.get(name) ?? "");
  const words = calls.flatMap(({ words }) => words[0]?.value === "echo" ? [] : words)
    .filter(({ unquoted }) => unquoted.some(atRisk));
  const split = words.find((word) => isSplit(word, context));
  const name = (split ?? words[0])?.unquoted.find(atRisk);
  if (!name) return undefined;
  return {
    severity: split ? "error" : "note",
    message: split
      ? `$${name} is not quoted and its path has a space, so the shell cuts it and the hook fails.`
      : `$${name} is not quoted, so the hook would fail in a folder whose path has a space.`,
    remedy: `Write "$${name}" in double quotes.`,
    fix: (split ? unsafe : safe)(
      commandWith(hook, new Map(words.map((word) => [word.text, withQuotes(word)]))),
    ),
  };
});
