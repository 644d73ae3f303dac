/** What a shell text says, apart from any folder. A script is read once for each that it may run in. */

import { forEachChild, type ParsedScript, type SyntaxNode, type Word } from "unbash";
import { kept } from "../../host/kept.ts";

/** Each word that a variable is given. Undefined stands for something unknown. */
export type Assignments = ReadonlyMap<string, readonly (Word | undefined)[]>;

export interface Step {
  node: Extract<SyntaxNode, { type: "Command" | "Redirected" | "For" | "Select" | "Assignment" }>;
  /** What it prints may be used by another command. */
  isPlumbed: boolean;
}

export interface Outline {
  /** From the whole text, since a function may use what is set after it. */
  assignments: Assignments;
  functions: string[];
  /** The nodes that can name a file, each after those inside it. */
  steps: Step[];
}

const READS_INTO = /^(read|mapfile|readarray|getopts)$/;

export function wordsOf({ value }: Extract<SyntaxNode, { type: "Assignment" }>): readonly Word[] {
  return value.type === "Word" ? [value] : value.elements;
}

export function outlineOf(script: ParsedScript): Outline {
  const assignments = new Map<string, (Word | undefined)[]>();
  const functions: string[] = [];
  const steps: Step[] = [];
  const assign = (name: string, word?: Word) => kept(assignments, name, () => []).push(word);
  const visit = (node: SyntaxNode, isPlumbed: boolean) => {
    let step: Step["node"] | undefined;
    let plumbs = isPlumbed;
    switch (node.type) {
      case "Assignment":
        for (const word of wordsOf(node)) assign(node.name, word);
        if (node.append && node.value.type === "Word") assign(node.name);
        step = node;
        break;
      case "For":
      case "Select":
        for (const word of node.wordlist ?? [undefined]) assign(node.name.value, word);
        step = node;
        break;
      case "Command":
        if (READS_INTO.test(node.name?.value ?? "")) node.args.forEach(({ text }) => assign(text));
        step = node;
        break;
      case "Redirected":
        step = node;
        break;
      case "Function":
        functions.push(node.name.value);
        break;
      case "Pipeline":
        plumbs ||= node.commands.length > 1;
        break;
      case "CommandExpansion":
      case "ProcessSubstitution":
        plumbs = true;
    }
    forEachChild(node, (member) => void visit(member, plumbs));
    if (step) steps.push({ node: step, isPlumbed });
  };
  visit(script, false);
  return { assignments, functions, steps };
}
