/**
 * Reads the arguments of a program that starts another. Each reader of commands has its own kind of
 * word, so these functions take texts and answer with positions.
 */

import {
  type Interpreter,
  PACKAGE_RUNNER,
  PACKAGE_RUNNERS,
  programName,
  type Wrapper,
  WRAPPERS,
} from "./known_programs.ts";

/** One wrapper or package runner at the start of a command. */
export interface Wrapping extends Pick<Wrapper, "starts"> {
  /** With its sub-command, as in `uv run`. */
  name: string;
  /** Where the words of the program that it starts begin. */
  start: number;
  /** The variables that it takes from that program. `*` stands for all. */
  unset: string[];
  /** False when an option may take a value that was read as the program, or changes how it runs. */
  isSure: boolean;
}

/** `uv`, `uv tool` and `uv tool run`, and the same for each of the others. */
const RUNNER_STARTS: ReadonlySet<string> = new Set(
  [...PACKAGE_RUNNERS.keys()].flatMap((name) =>
    name.split(" ").map((_, last, words) => words.slice(0, last + 1).join(" "))
  ),
);

/** Whether the program is a package runner, or has one as a sub-command. */
export function runsPackages(program: string): boolean {
  return RUNNER_STARTS.has(program);
}

function isAmong(options: string | undefined, option: string): boolean {
  return ` ${options} `.includes(` ${option} `);
}

function isHarmless({ valued, flags, unsettling }: Wrapper, word: string): boolean {
  const isLong = word.startsWith("--");
  const option = isLong ? word.replace(/=[^]*/, "") : word.slice(0, 2);
  if (isAmong(valued, option)) return !isAmong(unsettling, option);
  if (/^(--|--no-[\w-]+|-\d+)$/.test(word)) return true;
  if (isLong || word === "-") return isAmong(flags, option);
  return [...word.slice(1)].every((letter) => isAmong(flags, `-${letter}`));
}

/** Takes one wrapper off a command. Undefined when it starts with none. */
export function unwrap(words: readonly string[]): Wrapping | undefined {
  let name = programName(words[0] ?? "");
  const isRunner = runsPackages(name);
  const wrapper = isRunner ? PACKAGE_RUNNER : WRAPPERS.get(name);
  if (!wrapper || (name === "command" && /^-p?[vV]/.test(words[1] ?? ""))) return undefined;
  const lacksSubcommand = () => isRunner && !PACKAGE_RUNNERS.has(name);
  const { valued, operands = 0, starts } = wrapper;
  let isSure = starts !== "elsewhere";
  let at = 1;
  const unset = starts === "as-other-user" ? ["*"] : [];
  for (let word; (word = words[at]) !== undefined; at++) {
    if (word.startsWith("-")) {
      isSure &&= isHarmless(wrapper, word);
      if (isAmong(valued, word)) at++;
      if (name !== "env" || word === "--") continue;
      unset.push(/^--?u/.test(word) ? words[at]?.replace(/^-u|^--unset=/, "") ?? "*" : "*");
    } else if (lacksSubcommand()) {
      name += ` ${word}`;
      if (!runsPackages(name)) return undefined;
    } else if (!/^\w+=(?!=)/.test(word)) break;
  }
  return lacksSubcommand() ? undefined : { name, start: at + operands, unset, isSure, starts };
}

/** Where an interpreter takes its code from. */
export interface Operand {
  kind: "script" | "inline" | "module" | "stdin";
  /** The position of the script or the code. A module's name may be joined to its `-m`. */
  at: number;
}

export function operandOf(interpreter: Interpreter, args: readonly string[]): Operand {
  const { language, inline, valued, passes } = interpreter;
  let at = 0;
  for (let word; (word = args[at]) !== undefined; at++) {
    if (inline.test(word)) return { kind: "inline", at: at + 1 };
    if (language === "python" && /^-[A-Za-z]*m/.test(word)) {
      return { kind: "module", at: /^-[A-Za-z]*?m(.*)/.exec(word)?.[1] ? at : at + 1 };
    }
    if (word === "-" || (language === "shell" && /^-[a-z]*s[a-z]*$/.test(word))) break;
    if (valued?.test(word)) at++;
    else if (!/^[-+]/.test(word) && !passes?.test(word)) return { kind: "script", at };
  }
  return { kind: "stdin", at };
}
