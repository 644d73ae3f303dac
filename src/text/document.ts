import type { JsonPath } from "./json.ts";
import { memberAt, type Node, treeOf } from "./json_tree.ts";
import { lineFinder } from "./positions.ts";

/** A line of a file. */
export interface Place {
  readonly file: string;
  readonly line: number;
}

/** A file whose values can be traced to their lines. */
export interface Document {
  file: string;
  lineOf(path: JsonPath): number;
}

export interface JsonDocument extends Document {
  tree(): Node | undefined;
  lineAt(offset: number): number;
}

/** The positions are worked out on first use, since most answers need none. */
export function jsonDocument(file: string, text: string): JsonDocument {
  let parsed: { root?: Node } | undefined;
  const tree = () => (parsed ??= { root: treeOf(text) }).root;
  const lineAt = lineFinder(text);
  const lineOf = (path: JsonPath) => {
    const root = tree();
    return root ? lineAt(memberAt(root, path).offset) : 1;
  };
  return { file, tree, lineAt, lineOf };
}

/** Stands for a file or folder that has no lines to point at. */
export function wholeFile(file: string): Document {
  return { file, lineOf: () => 1 };
}

/** A class, since a getter on each of many thousand object literals costs kilobytes apiece. */
class LazyPlace implements Place {
  readonly file: string;
  readonly #document: Document;
  readonly #path: JsonPath;

  constructor(document: Document, path: JsonPath) {
    this.file = document.file;
    this.#document = document;
    this.#path = path;
  }

  get line(): number {
    return this.#document.lineOf(this.#path);
  }
}

export function placeIn(document: Document, path: JsonPath): Place {
  return new LazyPlace(document, path);
}
