import {
  type Interpreter,
  interpreterNamed,
  PACKAGE_RUNNERS,
  programName,
  SCRIPT_ENDING,
} from "./known_programs.ts";
import type { ShellContext, Word } from "./model.ts";
import { type Operand, operandOf, unwrap, type Wrapping } from "./unwrap.ts";

/** What one simple command starts. */
export interface Launch {
  /** What stands before the program, such as `env` or `timeout`, outermost first. */
  wrappers: readonly Wrapping[];
  program: Word;
  /** Set when the program is a package runner or `xargs`, with the words that it starts in turn. */
  runner?: Wrapping & { options: readonly Word[]; words: readonly Word[] };
  /** The program, or the one behind its runner, if that is an interpreter. */
  interpreter?: {
    name: string;
    language: Interpreter["language"];
    takes: Operand["kind"];
    options: readonly Word[];
  };
  /** The file that an interpreter or runner is told to run. */
  script?: Word;
  /** The code that is given with `-c` or `-e`. */
  inline?: Word;
  /** The module that is given with `-m`. */
  module?: string;
  /** What follows the script, code or module, or the program when there is none. */
  args: readonly Word[];
}

const MAX_WRAPPERS = 16;

/** The last part of a word's path, without `.exe`. It needs no variable to be resolved. */
export function nameOf({ text }: Word): string {
  const start = Math.max(text.lastIndexOf("/"), text.lastIndexOf("\\")) + 1;
  return text.slice(start).replace(/["']/g, "").replace(/\.exe$/i, "");
}

/** A word's value, or else its text. */
export function spelled({ value, text }: Word): string {
  return value ?? text;
}

function knownName(word: Word): string {
  return programName(word.value ?? nameOf(word));
}

export function isInterpreter(word: Word): boolean {
  return interpreterNamed(knownName(word)) !== undefined;
}

function hasScriptEnding(word: Word): boolean {
  return SCRIPT_ENDING.test(word.value ?? nameOf(word));
}

/** The code that these words tell an interpreter to run, if they do. */
function interpreted([program, ...args]: readonly Word[]): Partial<Launch> | undefined {
  const name = program ? knownName(program) : "";
  const known = interpreterNamed(name);
  if (!known) return undefined;
  const { kind, at } = operandOf(known, args.map(spelled));
  const [options, operand] = [args.slice(0, at), args[at]];
  const interpreter = { name, language: known.language, takes: kind, options };
  const given = { interpreter, args: args.slice(at + 1) };
  if (kind === "stdin" || !operand) return { interpreter };
  if (kind === "inline") return { ...given, inline: operand };
  if (kind === "module") return { ...given, module: spelled(operand).replace(/^-\w*?m/, "") };
  const isScript = (known.anyEnding || hasScriptEnding(operand)) &&
    !options.some((option) => known.unsettling?.test(spelled(option)));
  return isScript ? { ...given, script: operand } : { interpreter };
}

export function launchOf(all: readonly Word[]): Launch | undefined {
  const wrappers: Wrapping[] = [];
  for (let words = all; wrappers.length < MAX_WRAPPERS;) {
    const [program, ...args] = words;
    // An option here belongs to a wrapper, and what it does to the rest is not known.
    if (!program || program.text.startsWith("-")) return undefined;
    const launch = { wrappers, program, args };
    const wrapping = unwrap([knownName(program), ...args.map(spelled)]);
    if (!wrapping) return { ...launch, ...interpreted(words) };
    const [options, inner] = [words.slice(1, wrapping.start), words.slice(wrapping.start)];
    const runner = { ...wrapping, options, words: inner };
    if (wrapping.starts === "per-input") return { ...launch, runner };
    if (PACKAGE_RUNNERS.has(wrapping.name)) {
      const [tool, ...rest] = wrapping.isSure ? inner : [];
      if (!tool) return { ...launch, runner };
      const script = hasScriptEnding(tool) && { script: tool, args: rest };
      return { ...launch, runner, ...script || interpreted(inner) };
    }
    wrappers.push(wrapping);
    words = inner;
  }
  return undefined;
}

/**
 * The words of a program and `args`. No shell is involved: the client fills in `${CLAUDE_…}` alone.
 */
export function argumentWords(texts: readonly string[], { variables }: ShellContext): Word[] {
  return texts.map((text, argument) => {
    const value = text.replace(/\$\{(CLAUDE_\w+)\}/g, (all, name) => variables.get(name) ?? all);
    const isOpen = /\$\{(CLAUDE_PLUGIN_|user_config\.)/.test(value);
    return { text, value: isOpen ? undefined : value, at: { argument, offset: 0 } };
  });
}
