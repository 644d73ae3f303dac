/** What a command is there to start, behind bootstraps, wrappers and package runners. */

import { SCRIPT_ENDING } from "./known_programs.ts";
import { isInterpreter, launchOf, nameOf } from "./launch.ts";
import type { Word } from "./model.ts";
import { plainWord, sketchCommands } from "./sketch.ts";
import { runsPackages } from "./unwrap.ts";

interface Start {
  name: string;
  args: readonly Word[];
  /** It is a file that came with the hook, which says more than a program from the `PATH`. */
  isFile?: boolean;
}

const MAX_WRAPPERS = 4;
const MAX_SUBCOMMANDS = 4;

/** These serve any purpose, so two commands that share one are not alike for that. */
const UTILITIES = new Set(
  (". : [ afplay awk basename break case cat cd chmod command continue cp curl cut cygpath date " +
    "declare dirname done echo esac eval exit export false fi find for function git grep hash head " +
    "id jq kill local ls mkdir mktemp mv notify-send osascript paplay printf pwd read readlink " +
    "realpath return rm say sed set shift sleep sort source stat tail tee test touch tr trap true " +
    "type uname uniq unset wait wc wget which xargs").split(" "),
);

const WRAPPER = /(?:^|[-_])(?:run|runner|launcher|wrapper|bootstrap|exec|shim|python|node)[-_.]/;
const HOOK_FOLDER = /(?:^|[\\/])(?:hooks|scripts)[\\/]/;
/** A wrapper that takes the script's name without its ending. */
const LAUNCHER = /^run[-_]hooks?\.|launcher\./;
const CODE_OPTION = /^(?:-[cemp]|--eval|--print|-command|eval)$/i;
const SUBCOMMAND = /^[a-z_][\w:-]{0,39}$/i;

function isScript(word: Word): boolean {
  const name = nameOf(word);
  return /^[^\s*$.][^\s*$]*$/.test(name) && (SCRIPT_ENDING.test(name) || /\.(cmd|bat)$/.test(name));
}

/** Follows a script to the one that it is given to run. */
function behind(file: Word, args: readonly Word[], depth: number): Start {
  const name = nameOf(file);
  const at = args.findIndex((word, index) =>
    isScript(word) && !/^-./.test(args[index - 1]?.text.replace(/^--$/, "") ?? "") &&
    (WRAPPER.test(name) || HOOK_FOLDER.test(word.text))
  );
  const inner = args[at];
  // A wrapper that takes operands before the script takes those after it for itself too.
  if (inner && depth < MAX_WRAPPERS) return behind(inner, at > 0 ? [] : args.slice(1), depth + 1);
  const [first, ...rest] = args;
  return first && LAUNCHER.test(name) && SUBCOMMAND.test(first.text)
    ? { name: first.text, args: rest, isFile: true }
    : { name, args, isFile: true };
}

/** `node -e CODE` starts the script among its operands, or else the last that the code names. */
function behindCode([code, ...operands]: readonly Word[], depth: number): Start | undefined {
  const at = operands.findIndex(isScript);
  const given = operands[at];
  if (given) return behind(given, operands.slice(at + 1), depth);
  const named = code?.text.split(/[\s'"`(),;]+/).map(plainWord)
    .findLast((word) => isScript(word) && HOOK_FOLDER.test(word.text));
  return named && behind(named, [], depth);
}

/** The words that `npx` or `uv run` is told to start, with no version on the package. */
function withoutVersion([tool, ...rest]: readonly Word[]): Word[] {
  if (!tool || isScript(tool)) return tool ? [tool, ...rest] : [];
  return [plainWord(tool.text.replace(/(?!^)(?:@|==).*/, "").replace(/^@.*\//, "")), ...rest];
}

function startOf(words: readonly Word[], depth: number): Start | undefined {
  const launch = depth < MAX_WRAPPERS ? launchOf(words) : undefined;
  if (!launch) return undefined;
  const { program, runner, interpreter, script, inline, module, args } = launch;
  if (inline && interpreter?.language === "shell") {
    return mainStart(sketchCommands(inline.text), depth + 1);
  }
  const name = nameOf(script ?? program);
  if (UTILITIES.has(name) || /[$*]|^$/.test(name) && !args.some(isScript)) return undefined;
  // What is sourced only prepares the way, if anything else is started.
  if (script && UTILITIES.has(nameOf(program))) {
    return isScript(script) ? { name, args: [] } : undefined;
  }
  if (script || isScript(program)) return behind(script ?? program, args, 0);
  if (module) return { name: module, args };
  if (inline) return behindCode([inline, ...args], 0);
  const packaged = runner && startOf(withoutVersion(runner.words), depth + 1);
  if (packaged) return packaged;
  if (interpreter || name.includes("$")) {
    // A program in a variable is most likely an interpreter.
    const at = args.findIndex(({ text }) => CODE_OPTION.test(text));
    const [named, ...rest] = args.slice(at + 1);
    if (named && args[at]?.text === "-m") return { name: named.text, args: rest };
    if (at >= 0) return behindCode(args.slice(at + 1), 0);
    return args[0]?.text === "run" ? { name, args } : behindCode([program, ...args], 0);
  }
  // As in `mise exec -- node guard.js`.
  const at = args.findIndex((word) => isInterpreter(word) || runsPackages(nameOf(word)));
  const inner = at < 0 ? undefined : startOf(args.slice(at), depth + 1);
  if (inner?.isFile) return inner;
  return program.text.includes("/") ? behind(program, args, 0) : { name, args };
}

/** Earlier scripts prepare for the last, whereas later programs only tidy up after the first. */
function mainStart(commands: readonly (readonly Word[])[], depth: number): Start | undefined {
  const starts = commands.flatMap((words) => startOf(words, depth) ?? []);
  return starts.findLast(({ isFile }) => isFile) ??
    starts.find(({ name }) => !isScript(plainWord(name))) ??
    starts[0];
}

/**
 * The script or program with its sub-command, as in `worker.cjs hook context`, or nothing for a
 * command that only uses the shell's everyday tools. With `args`, no shell reads `command`.
 */
export function mainScript(command: string, args?: readonly string[]): string | undefined {
  const start = mainStart(
    args ? [[command, ...args].map(plainWord)] : sketchCommands(command),
    0,
  );
  const words = start?.args.slice(0, MAX_SUBCOMMANDS).map(({ text }) => text) ?? [];
  const end = words.findIndex((word) => !SUBCOMMAND.test(word));
  return start && [start.name, ...end < 0 ? words : words.slice(0, end)].join(" ");
}
