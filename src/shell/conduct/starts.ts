import { LIMITS } from "../../host/limits.ts";
import { HOLE, isKnown } from "../../code/facts.ts";
import { launchOf, spelled } from "../launch.ts";
import type { Anchor, Word } from "../model.ts";
import { invocationOf, isSourcing, namesDash } from "./invocation.ts";
import type { Invocation } from "./model.ts";
import { runInNewShell, runSourced } from "./shell_code.ts";
import type { Field, Origin, Position, ShellCode, Trace } from "./state.ts";
import { runUnread } from "./unread.ts";

/** The parser reads neither zsh nor ksh. */
export const READABLE_SHELL = /^(ba|da|a)?sh$/;

/** Where a word's value stands letter for letter: in single quotes, or as one of `args`. */
function anchorOfValue({ text, value, at, isUnsettled }: Word): Anchor | undefined {
  if (!at || isUnsettled) return undefined;
  if (text === `'${value}'`) return { ...at, offset: at.offset + 1 };
  return at.argument > 0 && at.offset === 0 && text === value ? at : undefined;
}

/** The code that an interpreter is given with `-c`, with `-e` or on stdin, if it is known. */
export function givenCode(invocation: Invocation, { stdin }: Position): ShellCode | undefined {
  const { interpreter, inline, code, offset } = invocation;
  const text = interpreter?.takes === "stdin" && isKnown(stdin) ? stdin : inline?.value;
  if (text === undefined) return undefined;
  return { text, at: inline && anchorOfValue(inline), placeAt: () => code.placeAt(offset) };
}

/** Follows an invocation into the code that it runs. Says whether that could be read. */
function follow(
  trace: Trace,
  invocation: Invocation,
  variables: ReadonlyMap<string, string>,
  position: Position,
): boolean {
  const { interpreter, program, targets: [target] } = invocation;
  if (!target || position.depth >= LIMITS.scriptDepth) return false;
  const code = READABLE_SHELL.test(interpreter?.name ?? "") && givenCode(invocation, position);
  if (!interpreter || !code) return !!trace.enter?.(trace, invocation, variables, position);
  const isDash = namesDash(target.context, spelled(program));
  const options = interpreter.options.map(spelled);
  const stdin = invocation.inline ? position.stdin : HOLE;
  runInNewShell(trace, invocation, { code, isDash, options, variables }, { ...position, stdin });
  return true;
}

/**
 * Follows the start of a program. `variables` are set for it alone, and `origins` are those of its
 * words.
 */
export function startProgram(
  trace: Trace,
  fields: readonly Field[],
  variables: ReadonlyMap<string, string>,
  position: Position,
  offset: number,
  origins: readonly Origin[] = [],
): void {
  const { conduct } = trace;
  const launch = launchOf(fields) ?? { wrappers: [], program: { text: "" }, args: [] };
  const start = Math.max(0, fields.findIndex((field) => field === launch.program));
  const own = new Map(variables);
  for (const { partial } of fields.slice(0, start)) {
    const [, key, text = ""] = /^(\w+)=([^]*)/.exec(partial) ?? [];
    if (key) own.set(key, text);
  }
  for (const key of own.keys()) conduct.assigned.add(key);
  const invocation = invocationOf(trace, launch, own, position, offset);
  conduct.invocations.push(invocation);
  if (isSourcing(launch)) return runSourced(trace, invocation, position);
  const handed = launch.runner?.starts === "per-input" && launchOf(launch.runner.words);
  if (handed) {
    // Its arguments are not complete, and it may not be started at all.
    const program = { ...handed, script: undefined, inline: undefined };
    conduct.invocations.push(
      invocationOf(trace, program, own, { ...position, isAsked: true }, offset),
    );
  }
  const argumentOrigins = trace.carried.get("@") ?? [];
  trace.carried.set("@", origins);
  if (follow(trace, invocation, own, position)) {
    invocation.insight = "followed";
    trace.success = "work";
  } else {
    const args = fields.slice(start + 1).map(({ partial }) => partial);
    runUnread(trace, invocation, args, origins, position);
  }
  trace.carried.set("@", argumentOrigins);
}
