/**
 * The lines of a diff are drawn from the changed values alone, because a diff of the text would
 * print neighbouring settings, and all of a file that is on one line.
 */

import type { Document } from "../text/document.ts";
import { type JsonPath, valueAt } from "../text/json.ts";
import { maskText, maskValue } from "../text/mask.ts";
import type { Splice } from "../text/splice.ts";

function signed(sign: string, text: string): string[] {
  return text === "" ? [] : text.split(/\r?\n/).map((line) => `${sign} ${line}`);
}

function spelled(key: JsonPath[number] | undefined, value: unknown): string {
  const name = typeof key === "string" ? `${JSON.stringify(key)}: ` : "";
  return name + JSON.stringify(maskValue(value, String(key)), null, 2);
}

export function valueHunks(document: Document, old: unknown, splices: readonly Splice[]): string[] {
  const hunks = splices.map((splice) => {
    const { path } = splice;
    const key = path.at(-1);
    const line = document.lineOf(path);
    const where = path.map((key) => typeof key === "number" ? `[${key}]` : `.${key}`).join("");
    const [removed, added] = splice.op === "rename"
      ? [JSON.stringify(key), JSON.stringify(splice.name)]
      : [
        splice.op === "insert" ? "" : spelled(key, valueAt(old, path)),
        splice.op === "remove" ? "" : spelled(key, splice.value),
      ];
    const heading = `@@ line ${line}: ${where.slice(1)} @@`;
    return { line, lines: [heading].concat(signed("-", removed), signed("+", added)) };
  });
  return hunks.sort((a, b) => a.line - b.line).flatMap(({ lines }) => lines);
}

export function textHunk(line: number, from: string, to: string): string[] {
  return [`@@ line ${line} @@`].concat(signed("-", maskText(from)), signed("+", maskText(to)));
}

export function modeHunk(from: number, to: number): string[] {
  return ["@@ mode @@", `- ${from.toString(8)}`, `+ ${to.toString(8)}`];
}
