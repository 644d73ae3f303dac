import { type AndOr, type Command, forEachChild, parse, type SyntaxNode } from "unbash";
import { once } from "../host/cached.ts";
import { attempt } from "../host/errors.ts";
import { LIMITS } from "../host/limits.ts";
import { absolute, isAbsolute } from "../host/paths.ts";
import { expandWord } from "./expand.ts";
import { isInterpreter, type Launch, launchOf, nameOf } from "./launch.ts";
import type { Call, CommandLine, ShellContext, Word } from "./model.ts";

const TESTS = ["[", "test", "command", "which", "type", "hash", "grep"];
const DOWNLOADERS = ["curl", "wget", "fetch", "iwr", "irm"];
const CONDITIONAL = ["If", "While", "For", "ArithmeticFor", "Select", "Case", "Function"];

/** How many levels of `sh -c` are followed. */
const MAX_INLINE_DEPTH = 3;

const MAX_PATH = 1024;

type Position = Pick<Call, "isGuarded" | "isPlumbed"> & { depth: number };

function isTest(node: SyntaxNode): boolean {
  if (node.type === "Pipeline") return node.commands.some(isTest);
  return node.type === "Command" ? TESTS.includes(node.name?.value ?? "") : true;
}

/** `|| exit 1` and `|| false` pass a failure on, so they do not catch it. */
function passesFailureOn(node: SyntaxNode | undefined): boolean {
  if (node?.type !== "Command") return false;
  return node.name?.value === "false" ||
    (node.name?.value === "exit" && node.args[0]?.text !== "0");
}

/** The index of the last command in a chain whose failure an `||` catches, or -1. */
export function lastCatchIn(
  { commands, operators }: Pick<AndOr, "commands" | "operators">,
): number {
  return operators.findLastIndex((operator, index) =>
    operator === "||" && !passesFailureOn(commands[index + 1])
  );
}

/** Walks a script in order, keeping track of the working folder and of variables that it sets. */
class Walker {
  readonly calls: Call[] = [];
  runsDownload = false;
  readonly #context: ShellContext;
  readonly #variables: Map<string, string>;
  #place: Pick<Call, "folder" | "isAnchored">;
  /** An earlier statement may have ended the script, which guards all that follows. */
  #mayHaveExited = false;

  constructor(context: ShellContext) {
    this.#context = context;
    this.#variables = new Map(context.variables);
    this.#place = { folder: context.cwd, isAnchored: false };
  }

  visit(node: SyntaxNode, position: Position): void {
    if (node.type === "Command") return this.#command(node, position);
    if (node.type === "AndOr") return this.#chain(node, position);
    if (node.type === "Assignment") this.#assign(node.name);
    if (node.type === "For") this.#assign(node.name.value);
    const isSubstitution = node.type === "CommandExpansion" || node.type === "ProcessSubstitution";
    const isPipe = node.type === "Pipeline" && node.commands.length > 1;
    const inner = {
      depth: position.depth,
      isGuarded: position.isGuarded || isSubstitution || CONDITIONAL.includes(node.type),
      isPlumbed: position.isPlumbed || isSubstitution || isPipe,
    };
    const [first, place] = [this.calls.length, this.#place];
    forEachChild(node, (member) => void this.visit(member, inner));
    if (isSubstitution || node.type === "Subshell") this.#place = place;
    if (isPipe) this.#noteDownload(this.calls.slice(first));
  }

  #assign(name: string): void {
    this.#variables.delete(name);
  }

  #chain({ commands, operators }: AndOr, position: Position): void {
    const lastCatch = lastCatchIn({ commands, operators });
    let isAfterTest = false;
    commands.forEach((command, index) => {
      isAfterTest ||= operators[index - 1] === "||";
      this.visit(command, {
        ...position,
        isGuarded: position.isGuarded || isAfterTest || index <= lastCatch,
      });
      isAfterTest ||= isTest(command);
    });
  }

  /** Looks for a download followed by an interpreter that takes its program from stdin. */
  #noteDownload(calls: readonly Call[]): void {
    const launches = calls.map(({ words }) => launchOf(words));
    const download = launches.findIndex((launch) =>
      launch && DOWNLOADERS.includes(nameOf(launch.program))
    );
    this.runsDownload ||= download >= 0 &&
      launches.slice(download + 1).some((launch) =>
        launch && isInterpreter(launch.program) &&
        (launch.args.some(({ text }) => text === "-s" || text === "-") ||
          (!launch.script && launch.args.every(({ text }) => text.startsWith("-"))))
      );
  }

  #changeFolder(target: Word | undefined): void {
    const { platform } = this.#context.host;
    const { folder, isAnchored } = this.#place;
    const path = target?.value?.startsWith("-") ? undefined : target?.value;
    const base = path && isAbsolute(platform, path) ? "/" : folder;
    this.#place = {
      folder: path && base && base.length < MAX_PATH ? absolute(platform, base, path) : undefined,
      isAnchored: isAnchored || base === "/" || !path,
    };
  }

  #command(node: Command, position: Position): void {
    const first = this.calls.length;
    const words = [node.name ?? [], node.args].flat().map((word): Word =>
      word.type === "Word"
        ? expandWord(word, this.#variables)
        : { text: word.text, unquoted: [], losesBackslashes: false }
    );
    forEachChild(node, (member) => void this.visit(member, position));
    const substituted = this.calls.slice(first);
    const name = words[0]?.value;
    if (words.length === 0) return;
    const isGuarded = position.isGuarded || this.#mayHaveExited;
    const outputs = node.redirects.flatMap((one) =>
      one.type === "Redirect" && one.operator.includes(">") && one.target?.value || []
    );
    this.calls.push({ words, outputs, isGuarded, isPlumbed: position.isPlumbed, ...this.#place });
    if (name === "exit" || name === "return") this.#mayHaveExited = true;
    if (name === "cd" || name === "pushd") this.#changeFolder(words[1]);
    if (name === "read") { for (const { text } of words) this.#assign(text); }
    const launch = launchOf(words);
    this.follow(launch, position);
    const code = name === "eval" ? words[1] : launch?.inline ?? launch?.script ?? launch?.args[0];
    const evaluates = name === "eval" || (launch && isInterpreter(launch.program));
    this.runsDownload ||= !!evaluates && /^"?(\$\(|<\(|`)/.test(code?.text ?? "") &&
      substituted.some(({ words: [program] }) => program && DOWNLOADERS.includes(nameOf(program)));
  }

  /** Goes on into the text of `sh -c`. */
  follow(launch: Launch | undefined, position: Position): void {
    const inline = launch?.inline?.value;
    if (inline === undefined || position.depth >= MAX_INLINE_DEPTH) return;
    this.visit(parse(inline), { ...position, depth: position.depth + 1 });
  }

  result(isSimple: boolean): CommandLine {
    return { calls: this.calls, isSimple, runsDownload: this.runsDownload };
  }
}

const TOP: Position = { isGuarded: false, isPlumbed: false, depth: 0 };

/** Parses shell text. Gives undefined for text that is malformed or past a limit. */
export function parseShell(text: string, context: ShellContext): CommandLine | undefined {
  if (text.length > LIMITS.commandChars) return undefined;
  // The parser bounds most nesting itself; what it does not bound ends in a stack overflow.
  return attempt(() => {
    const script = once(context.host, `shell ${text}`, () => parse(text));
    if (script.errors?.length) return undefined;
    const walker = new Walker(context);
    walker.visit(script, TOP);
    const [only] = script.commands;
    const isSimple = script.commands.length === 1 && walker.calls.length === 1 &&
      !only?.background && only?.command.type === "Command" && only.command.prefix.length === 0 &&
      only.command.redirects.length === 0;
    return walker.result(isSimple);
  });
}

/** The words of a program and `args`. No shell is involved: the client fills in `${CLAUDE_…}` alone. */
export function argumentWords(texts: readonly string[], context: ShellContext): Word[] {
  return texts.map((text): Word => {
    const value = text.replace(
      /\$\{(CLAUDE_\w+)\}/g,
      (all, name) => context.variables.get(name) ?? all,
    );
    const isOpen = /\$\{(CLAUDE_PLUGIN_|user_config\.)/.test(value);
    return { text, value: isOpen ? undefined : value, unquoted: [], losesBackslashes: false };
  });
}

/** Reads a program and `args`. */
export function parseArguments(texts: readonly string[], context: ShellContext): CommandLine {
  const words = argumentWords(texts, context);
  const walker = new Walker(context);
  walker.calls.push({
    words,
    outputs: [],
    isGuarded: false,
    isPlumbed: false,
    folder: context.cwd,
    isAnchored: false,
  });
  if (texts.every(({ length }) => length <= LIMITS.commandChars)) {
    attempt(() => walker.follow(launchOf(words), TOP));
  }
  return walker.result(walker.calls.length === 1);
}
