import type { Word as WordNode, WordPart } from "unbash";
import { isKnown } from "../../code/facts.ts";
import type { Word, Written } from "../model.ts";
import { expand } from "./expansion.ts";
import type { Field, Position, Trace } from "./state.ts";

export function fieldOf(partial: string, word: Word = { text: partial }): Field {
  return { ...word, partial, value: isKnown(partial) ? partial : undefined };
}

function written({ text, pos }: WordNode | WordPart, { code, isInBackticks }: Position): Written {
  const isThere = !isInBackticks && code.text.startsWith(text, pos);
  return {
    text,
    at: code.at && isThere ? { ...code.at, offset: code.at.offset + pos } : undefined,
  };
}

/** The variable that a part reads as a whole, with or without a default. */
function variableOf(part: WordPart): string | undefined {
  if (part.type === "SimpleExpansion") return part.text.slice(1);
  if (part.type !== "ParameterExpansion" || part.prefix || part.index) return undefined;
  const { parameter, operation } = part;
  return !operation || (operation.type === "Default" && !operation.operator.endsWith("+"))
    ? parameter
    : undefined;
}

function losesBackslashes({ text, parts }: WordNode): boolean {
  const bare = parts?.flatMap((part) => part.type === "Literal" ? part.text : []) ?? [text];
  return bare.some((one) => /\\[\w.]/.test(one.replace(/^\\|\\\\/g, "")));
}

/** What a check or a fix needs to know of how a word is spelled. */
function spellingOf({ context, shell }: Trace, node: WordNode, position: Position): Word {
  const unquoted = node.parts?.flatMap((part) => {
    const name = variableOf(part) ?? "";
    const value = context.variables.get(name);
    const isIntact = value !== undefined && value === shell.variables.get(name);
    return isIntact ? { ...written(part, position), name, value } : [];
  });
  const isUnsettled = position.mayRepeat || shell.hasRunUnknown || shell.variables.has("IFS") ||
    [...context.variables].some(([name, value]) => shell.variables.get(name) !== value);
  return {
    ...written(node, position),
    unquoted,
    losesBackslashes: losesBackslashes(node),
    isUnsettled,
  };
}

/** Expands a word of a command. An expansion with no quotes around it may fall into several. */
export function fieldsOf(trace: Trace, node: WordNode, position: Position): Field[] {
  const word = position.code.file ? { text: node.text } : spellingOf(trace, node, position);
  const value = expand(trace, node, position);
  const isBare = node.parts?.length === 1 && node.parts[0]?.type.endsWith("Expansion");
  if (!isBare || /^\S+$/.test(value)) return [fieldOf(value, word)];
  const fields = value.match(/\S+/g) ?? [];
  trace.budget -= fields.length;
  return fields.map((text) => fieldOf(text, { ...word, text, at: undefined }));
}
