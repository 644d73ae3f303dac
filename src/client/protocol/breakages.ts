/** Why a hook broke, going by what its shell or interpreter said. */

import { isWellKnownProgram } from "../well_known.ts";
import type { FullProblem, Problem } from "./problems.ts";
import type { Finished } from "./result.ts";

/** How sh, bash, zsh, env and xargs say that they found no such program. */
const NOT_FOUND =
  /(?:^|: )([^\s:]{1,200}): (?:command )?not found$|command not found: (\S{1,200})$|(?:env|xargs): ['‘]?([^\s'’]{1,200})['’]?: No such file/m;

const STDERR_CHARS = 8000;

/** The first that fits is the cause. */
const BREAKAGES: readonly { sign: RegExp; problem: Problem }[] = [
  {
    sign: /\r: |\\r['’]|\^M/,
    problem: {
      code: "crlf",
      message: "The script has CRLF line ends",
      remedy: "Save it with LF line ends.",
    },
  },
  {
    sign:
      /(\d+: |sh: (-c: )?)(line \d+: )?(syntax error|unexpected EOF|bad substitution)|SyntaxError/i,
    problem: {
      code: "syntax-error",
      message: "The command or its script has a syntax error",
      remedy: "Correct it. The client runs a command with /bin/sh, which need not be bash.",
    },
  },
  {
    sign:
      /can't open file|cannot open .*No such file|Cannot find module|No module named|: No such file or directory$/im,
    problem: {
      code: "missing-file",
      message: "A script, module or file that it needs does not exist",
      remedy: "Restore it, or correct the path.",
    },
  },
  {
    sign: /: Permission denied$/m,
    problem: {
      code: "not-executable",
      message: "A file that it starts or opens is not permitted to it",
      remedy: "Run `chmod +x` on the script, or put its interpreter in front of it.",
    },
  },
  {
    sign: /^Traceback \(most recent call last\)|^ {4}at .*:\d+:\d+\)?$/m,
    problem: {
      code: "crashed",
      message: "The script ended with an uncaught error",
      remedy: "Its stderr has the trace.",
    },
  },
];

function notFound(stderr: string): FullProblem | undefined {
  const name = NOT_FOUND.exec(stderr)?.slice(1).find(Boolean);
  if (!name || name.includes("\r")) return undefined;
  if (name === "[[" || name === "source" || name === "function") {
    return {
      code: "syntax-error",
      message: `\`${name}\` is bash, and the client runs a command with /bin/sh`,
      remedy: "Start it with bash, or write POSIX shell.",
    };
  }
  const isPath = name.includes("/");
  return {
    code: isPath ? "missing-file" : "program-not-found",
    message: `${
      isWellKnownProgram(name)
        ? `\`${name}\``
        : isPath
        ? "A script, or its interpreter,"
        : "A program"
    } was not found`,
    remedy: isPath
      ? "Correct the path, and the script's #! line and line ends."
      : "Install it, or name it by its full path.",
    name: isWellKnownProgram(name) ? undefined : name,
  };
}

export function breakageIn({ stderr, exitCode }: Finished): FullProblem | undefined {
  if (stderr === "") return undefined;
  const said = stderr.slice(0, STDERR_CHARS);
  // A hook that exits 0 or blocks may well pass on such words from a linter. Only the shell's own count.
  const isShells = (sign: RegExp) =>
    said.split("\n", 3).some((line) =>
      /^\S+: (line )?\d+: |can't open file/.test(line) && sign.test(line)
    );
  const isOwn = (sign: RegExp) =>
    exitCode === 0 || exitCode === 2 ? isShells(sign) : sign.test(said);
  return (isOwn(NOT_FOUND) ? notFound(said) : undefined) ??
    BREAKAGES.find(({ sign }) => isOwn(sign))?.problem;
}
