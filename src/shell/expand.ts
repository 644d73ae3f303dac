import type { Word as WordNode, WordPart } from "unbash";
import type { Word } from "./model.ts";

/** The variable that a part reads as a whole, with or without a default. */
function variableOf(part: WordPart): string | undefined {
  if (part.type === "SimpleExpansion") return part.text.slice(1);
  if (part.type !== "ParameterExpansion" || part.prefix || part.index) return undefined;
  const { parameter, operation } = part;
  return !operation || (operation.type === "Default" && !operation.operator.endsWith("+"))
    ? parameter
    : undefined;
}

/** Expands a word as far as `variables` allow. Nothing is run and no glob is matched. */
export function expandWord(node: WordNode, variables: ReadonlyMap<string, string>): Word {
  const unquoted: string[] = [];
  let losesBackslashes = false;
  const bare = (text: string, value: string) => {
    losesBackslashes ||= /\\[\w.]/.test(text.replace(/^\\|\\\\/g, ""));
    return value;
  };
  const join = (parts: readonly WordPart[], isQuoted: boolean): string | undefined => {
    const values = parts.map((part) => expandPart(part, isQuoted));
    return values.includes(undefined) ? undefined : values.join("");
  };
  const expandPart = (part: WordPart, isQuoted: boolean): string | undefined => {
    if (part.type === "Literal") return isQuoted ? part.value : bare(part.text, part.value);
    if (part.type === "SingleQuoted") return part.value;
    if (part.type === "DoubleQuoted") return join(part.parts, true);
    const name = variableOf(part) ?? "";
    if (!isQuoted && variables.has(name)) unquoted.push(name);
    return variables.get(name);
  };
  let value = node.parts ? join(node.parts, false) : bare(node.text, node.value);
  if (node.text.startsWith("~")) {
    const home = /^~(\/|$)/.test(node.text) ? variables.get("HOME") : undefined;
    value = home && value && home + value.slice(1);
  }
  return { text: node.text, value, unquoted, losesBackslashes };
}
