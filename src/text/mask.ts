/**
 * Masking goes by position: a header's value, a password in a URL, the value of a variable. Only
 * literal characters are ever hidden, so it is no way to hide an operator or a substitution.
 */

import { isObject, type JsonObject } from "./json.ts";
import { CommandReader } from "./mask_command.ts";
import { pipesIntoInterpreter } from "./mask_positions.ts";
import { hideInText, hideInWord, hideSecret, hideVariable, type Scan } from "./mask_scan.ts";
import { saysSecret } from "./mask_shapes.ts";
import { type Hide, literalWord } from "./mask_words.ts";

export const MASK = "***";
const START: Scan = { depth: 0 };

/** The runs of characters that `find` hides, each from its start to its end. */
function hiddenRuns(text: string, find: (hide: Hide) => void): [number, number][] {
  let hidden: Uint8Array | undefined;
  find((from, to) => (hidden ??= new Uint8Array(text.length + 1)).fill(1, from, to));
  const runs: [number, number][] = [];
  for (let from, to = 0; hidden && (from = hidden.indexOf(1, to)) >= 0;) {
    runs.push([from, to = hidden.indexOf(0, from)]);
  }
  return runs;
}

/** The text with one mask for each of those runs. */
function masked(text: string, find: (hide: Hide) => void): string {
  let shown = "";
  let at = 0;
  for (const [from, to] of hiddenRuns(text, find)) {
    shown += text.slice(at, from) + MASK;
    at = to;
  }
  return shown + text.slice(at);
}

/** Makes `find` look at a value that no shell reads. */
function inLiteral(value: string, find: (text: string, hide: Hide) => void) {
  return (hide: Hide) => {
    const word = literalWord(value, hide);
    find(word.text, (from, to) => word.hide(from, to));
  };
}

function maskedLiteral(value: string, find: (text: string, hide: Hide) => void): string {
  return masked(value, inLiteral(value, find));
}

/** Hides the secrets in a command, a URL, a prompt or a hook's output. */
export function maskText(text: string): string {
  return /^[\w|*]{0,10}$/.test(text) ? text : masked(text, (hide) => hideInText(text, hide, START));
}

/** The value of an `env` entry: a command, path, URL or host stays readable, and the rest is masked. */
export function maskVariable(name: string, value: string): string {
  return maskedLiteral(value, (text, hide) => hideVariable(name, text, hide, START));
}

/** The parts of a variable's value that masking hides, and those inside them, as a URL's password is. */
export function hiddenInVariable(name: string, value: string): string[] {
  return [
    inLiteral(value, (text, hide) => hideVariable(name, text, hide, START)),
    inLiteral(value, (text, hide) => hideInWord(text, hide, START)),
  ].flatMap((find) => hiddenRuns(value, find)).map((run) => value.slice(...run));
}

/** A command whose output is a credential: programs and paths stay, and literal operands go. */
export function maskHelper(command: string): string {
  // What is printed into an interpreter is code, not the credential.
  const isHelper = !pipesIntoInterpreter(command) && !/\beval\s/.test(command);
  return masked(command, (hide) => hideInText(command, hide, { ...START, isHelper }));
}

/** Masks each item in the light of those before it, as in `--token`, `abc`. */
function maskArguments(items: readonly unknown[], program: unknown): unknown[] {
  const reader = new CommandReader(START);
  reader.word(literalWord(typeof program === "string" ? program : "", () => {}));
  return items.map((item) =>
    typeof item === "string"
      ? masked(item, (hide) => reader.word(literalWord(item, hide)))
      : maskValue(item)
  );
}

function maskMembers(value: JsonObject, mask: (member: unknown, key: string) => unknown): unknown {
  return Object.fromEntries(
    Object.entries(value).map(([key, member]) => [maskText(key), mask(member, key)]),
  );
}

function maskWhole(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(maskWhole);
  if (isObject(value)) return maskMembers(value, maskWhole);
  if (typeof value === "number") return MASK;
  if (typeof value !== "string") return value;
  return maskedLiteral(value, (text, hide) => hideSecret(text, hide, START));
}

/** The client fills in the variables that a header names, so a reviewer sees which are sent. */
function maskHeader(value: unknown): string {
  if (typeof value !== "string") return MASK;
  const reference = /(\$\{\w+\}|(?<!\S)\$[A-Z_][A-Z\d_]*(?!\S))/;
  return value.split(reference).map((part, index) =>
    index % 2 ? part : part.replace(/\S(?:.*\S)?/s, MASK)
  ).join("");
}

/** A copy of a JSON value with its secrets masked. `name` is the key that it stands under. */
export function maskValue(value: unknown, name = ""): unknown {
  if (name === "headers" || name === "env") {
    return isObject(value) ? maskMembers(value, name === "env" ? () => MASK : maskHeader) : MASK;
  }
  if (typeof value === "string" && /Helper$|^awsCredentialExport$/.test(name)) {
    return maskHelper(value);
  }
  if (saysSecret(name)) return maskWhole(value);
  if (Array.isArray(value)) return maskArguments(value, "");
  if (isObject(value)) {
    return maskMembers(
      value,
      (member, key) =>
        key === "args" && Array.isArray(member)
          ? maskArguments(member, value.command)
          : maskValue(member, key),
    );
  }
  if (typeof value !== "string") return value;
  return name === "url"
    ? maskedLiteral(value, (text, hide) => hideInWord(text, hide, START))
    : maskText(value);
}
