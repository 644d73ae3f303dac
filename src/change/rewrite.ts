import { attempt, Failure } from "../host/errors.ts";
import { type Document, jsonDocument } from "../text/document.ts";
import { canonical, type JsonPath } from "../text/json.ts";
import { parseJson } from "../text/json_text.ts";
import { isRepeatedKey } from "../text/json_tree.ts";
import { type Splice, splice } from "../text/splice.ts";
import type { FileChange, ReplaceText, ValueChange } from "./change.ts";
import { Draft } from "./draft.ts";
import { valueHunks } from "./preview.ts";
import { replaceTexts } from "./text_changes.ts";
import { ValueEditor } from "./value_changes.ts";

/** A file's text after some changes. */
export interface Rewritten {
  text: string;
  /** The changes that had something to do, each with what it has noted for its inverse. */
  made: FileChange[];
  /** The lines of a diff, for the few callers that show one. */
  hunks(): string[];
}

/** A text whose values are about to be changed. */
export interface Opened {
  document: Document;
  /** A new copy of its value. */
  value(): unknown;
  isRepeatedKey(path: JsonPath): boolean;
  /** The text after these splices. Throws unless it reads as `intended`. */
  spliced(splices: readonly Splice[], intended: unknown): string;
}

/** How one kind of file holds its values. Throws for a text that cannot be read. */
export type Format = (text: string) => Opened;

function openJson(given: string): Opened {
  const text = given.trim() === "" ? "{}\n" : given;
  const parsed = parseJson(text);
  if (parsed.state === "unreadable") throw new Failure(parsed.cause);
  if (parsed.state !== "parsed") throw new Failure("it is not valid JSON");
  const document = jsonDocument("", text);
  return {
    document,
    value: () => JSON.parse(text),
    isRepeatedKey: (path) => isRepeatedKey(document.tree(), path),
    spliced(splices, intended) {
      const result = splice(text, splices, document.tree());
      if (canonical(attempt(() => JSON.parse(result))) === canonical(intended)) return result;
      throw new Failure("the edited text did not parse to the intended settings");
    },
  };
}

/** A Markdown file holds its values in its frontmatter. Only that loads the YAML library. */
export async function formatOf(file: string): Promise<Format> {
  return file.endsWith(".md")
    ? (await import("./frontmatter_format.ts")).openFrontmatter
    : openJson;
}

function changeValues(text: string, changes: readonly ValueChange[], open: Format): Rewritten {
  const { document, value, isRepeatedKey, spliced } = open(text);
  const draft = new Draft(value());
  const editor = new ValueEditor(draft, isRepeatedKey);
  const made = changes.flatMap((change) => editor.make(change) ?? []);
  if (made.length === 0) return { text, made, hunks: () => [] };
  const splices = draft.splices();
  const hunks = () => valueHunks(document, value(), splices);
  return { text: spliced(splices, draft.value), made, hunks };
}

/** Makes changes to a file's text, in order. Every character that they do not concern stays. */
export function rewrite(
  text: string,
  changes: readonly (ValueChange | ReplaceText)[],
  format: Format = openJson,
): Rewritten {
  const passes: Rewritten[] = [];
  const isText = (change?: FileChange): change is ReplaceText => change?.kind === "text";
  for (let start = 0, end = 1; start < changes.length; end++) {
    if (end < changes.length && isText(changes[end]) === isText(changes[start])) continue;
    const run = changes.slice(start, end);
    const latest = passes.at(-1)?.text ?? text;
    passes.push(
      run.every(isText)
        ? replaceTexts(latest, run)
        : changeValues(latest, run.filter((change) => change.kind !== "text"), format),
    );
    start = end;
  }
  return {
    text: passes.at(-1)?.text ?? text,
    made: passes.flatMap(({ made }) => made),
    hunks: () => passes.flatMap(({ hunks }) => hunks()),
  };
}
