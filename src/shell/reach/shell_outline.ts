/** What a shell text says, apart from any folder. A script is read once for each that it may run in. */

import { forEachChild, type ParsedScript, type SyntaxNode, type Word } from "unbash";
import type { Host } from "../../host/host.ts";
import { once } from "../../host/cached.ts";
import { kept } from "../../host/kept.ts";
import { parseShell } from "../parse.ts";

/** Each word that a variable is given. Undefined stands for something unknown. */
export type Assignments = ReadonlyMap<string, readonly (Word | undefined)[]>;

/** A node that can name a file. */
export interface Mention {
  node: Extract<SyntaxNode, { type: "Command" | "Redirected" | "For" | "Select" | "Assignment" }>;
  /** What it prints may be used by another command. */
  isPlumbed: boolean;
  /** The position of the first mention in its pipeline. */
  pipeStart: number;
  /** The position of the first mention inside it, such as in a substitution, or else its own. */
  ownStart: number;
}

export interface Outline {
  /** From the whole text, since a function may use what is set after it. */
  assignments: Assignments;
  functions: string[];
  isMalformed: boolean;
  /** Each comes after those inside it. */
  mentions: Mention[];
}

const READS_INTO = /^(read|mapfile|readarray|getopts)$/;

export function wordsOf({ value }: Extract<SyntaxNode, { type: "Assignment" }>): readonly Word[] {
  return value.type === "Word" ? [value] : value.elements;
}

function outline(script: ParsedScript): Outline {
  const assignments = new Map<string, (Word | undefined)[]>();
  const functions: string[] = [];
  const mentions: Mention[] = [];
  const assign = (name: string, word?: Word) => kept(assignments, name, () => []).push(word);
  const visit = (node: SyntaxNode, isPlumbed: boolean, pipeStart?: number) => {
    const ownStart = mentions.length;
    let pipe = pipeStart;
    let mention: Mention["node"] | undefined;
    let plumbs = isPlumbed;
    switch (node.type) {
      case "Assignment":
        for (const word of wordsOf(node)) assign(node.name, word);
        if (node.append && node.value.type === "Word") assign(node.name);
        mention = node;
        break;
      case "For":
      case "Select":
        for (const word of node.wordlist ?? [undefined]) assign(node.name.value, word);
        mention = node;
        break;
      case "Command":
        if (READS_INTO.test(node.name?.value ?? "")) node.args.forEach(({ text }) => assign(text));
        mention = node;
        break;
      case "Redirected":
        mention = node;
        break;
      case "Function":
        functions.push(node.name.value);
        break;
      case "Pipeline":
        plumbs ||= node.commands.length > 1;
        pipe ??= ownStart;
        break;
      case "CommandExpansion":
      case "ProcessSubstitution":
        plumbs = true;
    }
    forEachChild(node, (member) => void visit(member, plumbs, pipe));
    if (mention) mentions.push({ node: mention, isPlumbed, pipeStart: pipe ?? ownStart, ownStart });
  };
  visit(script, false);
  return { assignments, functions, mentions, isMalformed: !!script.errors?.length };
}

export function outlineOf(host: Host, text: string): Outline {
  return once(host, `outline ${text}`, () => outline(parseShell(text, host)));
}
