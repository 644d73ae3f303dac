import type { Command, Redirection } from "unbash";
import { attempt } from "../../host/errors.ts";
import { LIMITS } from "../../host/limits.ts";
import { readCall } from "./calls.ts";
import { readCode } from "./code_text.ts";
import { asGlob, OPEN, UNKNOWN } from "./model.ts";
import type { Scan } from "./scan.ts";
import { type Assignments, type Mention, outlineOf, wordsOf } from "./shell_outline.ts";
import { Expander, type Values } from "./values.ts";

class ShellReader {
  readonly #expander: Expander;
  /** How many downloads came before each mention. */
  readonly #downloads: number[] = [];

  constructor(readonly scan: Scan, assignments: Assignments) {
    this.#expander = new Expander(scan, assignments);
  }

  read(mention: Mention): void {
    const { scan } = this;
    const { node } = mention;
    this.#downloads.push(scan.downloads);
    if (node.type === "Command") this.#command(node, mention);
    else if (node.type === "Redirected") {
      const { files } = this.#inputs(node.redirects);
      this.#name(files);
      // A loop that runs what it reads, as in `while read step; do "$step"; done < steps`.
      const lists = scan.open.has(OPEN.named) ? files.flatMap((one) => scan.find(one)) : [];
      for (const { path } of lists) scan.follow({ file: path, language: "other" }, false);
    } else if (node.type === "Assignment") {
      for (const value of wordsOf(node).flatMap((word) => this.#expander.word(word))) {
        // An unquoted use of the variable expands a glob that it holds.
        scan.name(/^\S*\/\S*$/.test(value) ? asGlob(value) : value);
        if (/^\w*PATH$/.test(node.name) && !/FILE/.test(node.name)) scan.searchPath(value);
        if (node.name === "PYTHONPATH") value.split(":").forEach((one) => scan.enter(one));
      }
    } else this.#name(node.wordlist?.flatMap((word) => this.#expander.word(word)) ?? []);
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

  #command(node: Command, { isPlumbed, pipeStart, ownStart }: Mention): void {
    const words: Values[] = node.name ? [this.#expander.word(node.name)] : [];
    for (const word of node.args) if (word.type === "Word") words.push(this.#expander.word(word));
    const { files, texts } = this.#inputs(node.redirects);
    this.#name(files);
    for (const text of texts) this.scan.name(text, !isPlumbed);
    const isFedDownload = this.#downloads[pipeStart] !== this.#downloads[ownStart];
    const holdsDownload = this.#downloads[ownStart] !== this.scan.downloads;
    readCall(this.scan, words, { files, texts, isPlumbed, isFedDownload, holdsDownload });
  }
}

/** Reads shell text. What is too long or malformed is still searched for names. */
export function readShell(scan: Scan, given: string): void {
  const text = given.replace(/^\ufeff/, "").replaceAll("\r\n", "\n");
  const isRead = text.length <= LIMITS.commandChars && attempt(() => {
    const { assignments, functions, mentions, isMalformed } = outlineOf(scan.context.host, text);
    for (const name of functions) scan.functions.add(name);
    const reader = new ShellReader(scan, assignments);
    for (const mention of mentions) reader.read(mention);
    return !isMalformed;
  });
  if (isRead) return;
  readCode(scan, "other", text);
  scan.searchForDownload(text);
  if (!scan.subject.isValue) scan.open.add(OPEN.unparsed);
}
