import { type Command, forEachChild, parse, type Redirection, type SyntaxNode } from "unbash";
import { once } from "../../host/cached.ts";
import { attempt } from "../../host/errors.ts";
import { LIMITS } from "../../host/limits.ts";
import { readCall } from "./calls.ts";
import { readCode } from "./code_text.ts";
import { asGlob, OPEN, UNKNOWN } from "./model.ts";
import type { Scan } from "./scan.ts";
import { Expander, type Values } from "./values.ts";

const READS_INTO = /^(read|mapfile|readarray|getopts)$/;

class ShellReader {
  readonly #expander: Expander;

  constructor(readonly scan: Scan) {
    this.#expander = new Expander(scan);
  }

  /** Notes variables and functions first, since a function may use what is set after it. */
  declare(node: SyntaxNode): void {
    const expander = this.#expander;
    if (node.type === "Assignment") {
      const words = node.value.type === "Word" ? [node.value] : node.value.elements;
      for (const word of words) expander.assign(node.name, word);
      if (node.append && node.value.type === "Word") expander.assign(node.name);
    } else if (node.type === "For" || node.type === "Select") {
      for (const word of node.wordlist ?? [undefined]) expander.assign(node.name.value, word);
    } else if (node.type === "Function") this.scan.functions.add(node.name.value);
    else if (node.type === "Command" && READS_INTO.test(node.name?.value ?? "")) {
      for (const { text } of node.args) expander.assign(text);
    }
    forEachChild(node, (member) => void this.declare(member));
  }

  /** `isPlumbed` says that what the node prints may be used by another command. */
  visit(node: SyntaxNode, isPlumbed: boolean): void {
    const { scan } = this;
    const isPipe = node.type === "Pipeline" && node.commands.length > 1;
    const isInner = isPipe || node.type === "CommandExpansion" ||
      node.type === "ProcessSubstitution";
    forEachChild(node, (member) => void this.visit(member, isPlumbed || isInner));
    if (node.type === "Command") this.#command(node, isPlumbed);
    else if (node.type === "Redirected") {
      const { files } = this.#inputs(node.redirects);
      this.#name(files);
      // A loop that runs what it reads, as in `while read step; do "$step"; done < steps`.
      const lists = scan.open.has(OPEN.named) ? files.flatMap((one) => scan.find(one)) : [];
      for (const { path } of lists) scan.follow({ file: path, language: "other" }, false);
    } else if (node.type === "For" || node.type === "Select") {
      this.#name(node.wordlist?.flatMap((word) => this.#expander.word(word)) ?? []);
    } else if (node.type === "Assignment") {
      const words = node.value.type === "Word" ? [node.value] : node.value.elements;
      for (const value of words.flatMap((word) => this.#expander.word(word))) {
        // An unquoted use of the variable expands a glob that it holds.
        scan.name(/^\S*\/\S*$/.test(value) ? asGlob(value) : value);
        if (/^\w*PATH$/.test(node.name) && !/FILE/.test(node.name)) scan.searchPath(value);
        if (node.name === "PYTHONPATH") value.split(":").forEach((one) => scan.enter(one));
      }
    }
  }

  #name(values: Values): void {
    for (const value of values) this.scan.name(value);
  }

  /** Notes what is written to, and gives what is fed in. */
  #inputs(redirects: readonly Redirection[]): { files: string[]; texts: string[] } {
    const [files, texts]: [string[], string[]] = [[], []];
    for (const redirect of redirects) {
      if (redirect.type === "HereDoc") {
        const { parts, text } = redirect.body;
        texts.push(...parts ? this.#expander.parts(parts) : [text]);
        continue;
      }
      const values = redirect.target ? this.#expander.word(redirect.target) : [];
      if (redirect.type === "HereString") texts.push(...values);
      else if (redirect.operator.startsWith("<")) files.push(...values);
      else {
        const targets = values.flatMap((one) => one.includes(UNKNOWN) ? [] : this.scan.find(one));
        for (const { path } of targets) this.scan.written.add(path);
      }
    }
    return { files, texts };
  }

  #command(node: Command, isPlumbed: boolean): void {
    const words = [node.name ?? [], node.args].flat()
      .flatMap((word) => word.type === "Word" ? [this.#expander.word(word)] : []);
    const { files, texts } = this.#inputs(node.redirects);
    this.#name(files);
    for (const text of texts) this.scan.name(text, !isPlumbed);
    readCall(this.scan, words, { files, texts, isPlumbed });
  }
}

/** Reads shell text. What is too long or malformed is still searched for names. */
export function readShell(scan: Scan, given: string): void {
  const text = given.replace(/^\ufeff/, "").replaceAll("\r\n", "\n");
  // The parser bounds most nesting itself; what it does not bound ends in a stack overflow.
  const isRead = text.length <= LIMITS.commandChars && attempt(() => {
    const script = once(scan.context.host, `shell ${text}`, () => parse(text));
    const reader = new ShellReader(scan);
    reader.declare(script);
    reader.visit(script, false);
    return !script.errors?.length;
  });
  if (isRead) return;
  readCode(scan, "other", text);
  if (!scan.source.isValue) scan.open.add(OPEN.unparsed);
}
