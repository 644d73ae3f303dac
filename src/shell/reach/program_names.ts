import type { CommandArgument } from "unbash";
import { attempt } from "../../host/errors.ts";
import type { Host } from "../../host/host.ts";
import { LIMITS } from "../../host/limits.ts";
import { isBuiltIn } from "../known_programs.ts";
import { launchOf, nameOf } from "../launch.ts";
import type { Word } from "../model.ts";
import { outlineOf } from "./shell_outline.ts";

/** How many levels of `sh -c` are followed. */
const MAX_INLINE_DEPTH = 3;

function wordOf(node: CommandArgument): Word {
  const isLiteral = node.type === "Word" && !/[$`]/.test(node.text.replace(/^'[^']*'$/, ""));
  return { text: node.text, value: isLiteral ? node.value : undefined };
}

function callsIn(host: Host, text: string): Word[][] {
  const outline = text.length > LIMITS.commandChars ? undefined : outlineOf(host, text);
  return (outline?.isMalformed === false ? outline.mentions : []).flatMap(({ node }) =>
    node.type === "Command" && node.name ? [[node.name, ...node.args].map(wordOf)] : []
  );
}

function namesIn(host: Host, command: string | Word[], depth: number): string[] {
  const isShell = typeof command === "string";
  return (isShell ? callsIn(host, command) : [command]).flatMap((words) => {
    const { program, script, inline, interpreter } = launchOf(words) ?? {};
    if (!program || (isShell && !script && isBuiltIn(program.text))) return [];
    const text = interpreter?.language === "shell" && depth < MAX_INLINE_DEPTH && inline?.value;
    return [nameOf(script ?? program), ...text ? namesIn(host, text, depth + 1) : []];
  });
}

/** The names of all that shell text or a list of words may start, reached or not. */
export function programsIn(host: Host, command: string | Word[]): string[] {
  return [...new Set(attempt(() => namesIn(host, command, 0)))];
}
