import type { Word } from "./model.ts";

/** What one call starts. */
export interface Launch {
  program: Word;
  /** The file that an interpreter is told to run. */
  script?: Word;
  /** Shell text that is given with `-c`. */
  inline?: Word;
  /** What follows the script, or the program when there is none. */
  args: readonly Word[];
  /** Something like `env` or `timeout` stands before the program. */
  isWrapped: boolean;
}

export const SHELL = /^(ba|da|k|z)?sh$/;

export const SCRIPT_ENDING = /\.(sh|bash|zsh|py|[cm]?[jt]s|tsx|rb|pl|php|ps1|go)$/;

interface Interpreter {
  name: RegExp;
  /** Options after which no script file follows, or which move the working folder. */
  noScript?: RegExp;
  takesValue?: RegExp;
  /** Words that may stand between the program and the script. */
  passes?: RegExp;
  /** Its first operand is the script, whatever the name ends in. */
  anyEnding?: boolean;
}

const INTERPRETERS: readonly Interpreter[] = [
  { name: SHELL, noScript: /^-[a-z]*[cs]/, takesValue: /^[-+][a-z]*[oO]$/, anyEnding: true },
  { name: /^(source|\.)$/ },
  {
    name: /^(python[\d.]*|py)$/,
    noScript: /^-[a-zA-Z]*[cm]/,
    takesValue: /^-[WX]$/,
    anyEnding: true,
  },
  {
    name: /^(node|tsx|ts-node|bun|deno)$/,
    noScript: /^(-[ep]|--(eval|print|cwd))(=|$)/,
    takesValue: /^(-r|-c|--(require|import|loader|preload|config|env-file))$/,
    passes: /^run$/,
  },
  { name: /^(ruby|perl|php)$/, noScript: /^-[a-zA-Z]*[eErCS]/, takesValue: /^-I$/ },
  {
    name: /^(uv|poetry|pipenv|go)$/,
    noScript: /^(-m|-C|--(module|directory))(=|$)/,
    takesValue: /^(-p|--(with[\w-]*|python|project|extra|group|env-file))$/,
    passes: /^(run|python[\d.]*)$/,
  },
  { name: /^(npx|bunx)$/, noScript: /^(-c|--call)/, passes: /^(tsx|ts-node)(@.*)?$/ },
  { name: /^(pwsh|powershell)$/, noScript: /^-(c|command)$/i, takesValue: /^-executionpolicy$/i },
];

/** Programs that start the rest of their arguments, with the operands that they take first. */
const WRAPPERS: ReadonlyMap<string, RegExp> = new Map([
  ["env", /^\w+=/],
  ["exec", /^$/],
  ["nohup", /^$/],
  ["sudo", /^-E$/],
  ["timeout", /^[\d.]+[smh]?$/],
]);

const BUILT_INS: ReadonlySet<string> = new Set(
  (". : [ [[ alias bg break builtin caller cd command compgen complete continue declare dirs disown " +
    "echo enable eval exec exit export false fg getopts hash jobs kill let local mapfile popd printf " +
    "pushd pwd read readarray readonly return set shift shopt source test time times trap true type " +
    "typeset ulimit umask unalias unset wait").split(" "),
);

export function isBuiltIn(name: string): boolean {
  return BUILT_INS.has(name);
}

/** The last part of a word's path, without `.exe`. It needs no variable to be resolved. */
export function nameOf({ text }: Word): string {
  const start = Math.max(text.lastIndexOf("/"), text.lastIndexOf("\\")) + 1;
  return text.slice(start).replace(/["']/g, "").replace(/\.exe$/i, "");
}

function interpreterOf(word: Word): Interpreter | undefined {
  const program = nameOf(word);
  return INTERPRETERS.find(({ name }) => name.test(program));
}

export function isInterpreter(word: Word): boolean {
  return interpreterOf(word) !== undefined;
}

function scriptIndex(interpreter: Interpreter, args: readonly Word[]): number {
  for (let index = 0, word; (word = args[index]); index++) {
    const text = word.value ?? word.text;
    if (interpreter.noScript?.test(text)) return -1;
    if (interpreter.takesValue?.test(text)) index++;
    else if (!text.startsWith("-") && !interpreter.passes?.test(text)) {
      return interpreter.anyEnding || SCRIPT_ENDING.test(nameOf(word)) ? index : -1;
    }
  }
  return -1;
}

export function launchOf(words: readonly Word[]): Launch | undefined {
  let start = 0;
  let operand: RegExp | undefined;
  for (const word of words) {
    if (!operand?.test(word.value ?? word.text)) operand = WRAPPERS.get(nameOf(word));
    if (!operand) break;
    start++;
  }
  const [program, ...args] = words.slice(start);
  // An option here belongs to a wrapper, and what it does to the rest is not known.
  if (!program || program.text.startsWith("-")) return undefined;
  const launch = { program, args, isWrapped: start > 0 };
  const interpreter = interpreterOf(program);
  if (!interpreter) return launch;
  const index = scriptIndex(interpreter, args);
  if (index >= 0) return { ...launch, script: args[index], args: args.slice(index + 1) };
  const dashC = interpreter.name === SHELL
    ? args.findIndex(({ text }) => /^-[a-z]*c$/.test(text))
    : -1;
  return dashC < 0 ? launch : { ...launch, inline: args[dashC + 1] };
}
