import { type JsonPath, valueAt } from "../text/json.ts";
import { maskValue } from "../text/mask.ts";
import type { Edit } from "./editor.ts";

function spelled(sign: string, key: JsonPath[number] | undefined, value: unknown): string[] {
  const name = typeof key === "string" ? `${JSON.stringify(key)}: ` : "";
  return (name + JSON.stringify(maskValue(value), null, 2)).split("\n").map((line) =>
    `${sign} ${line}`
  );
}

/**
 * Shows an edit as the lines of a diff. It is drawn from the changed values alone, because a diff
 * of the text would print neighbouring settings, and all of a file that is on one line.
 */
export function previewOf({ file, before, operations }: Edit): string[] {
  const hunks = operations.map((operation) => {
    const { op, path } = operation;
    const line = before.document.lineOf(path);
    const where = path.map((key) => typeof key === "number" ? `[${key}]` : `.${key}`).join("");
    const old = op === "insert" ? [] : spelled("-", path.at(-1), valueAt(before.json.value, path));
    const added = "value" in operation ? spelled("+", path.at(-1), operation.value) : [];
    return { line, lines: [`@@ line ${line}: ${where.slice(1)} @@`].concat(old, added) };
  });
  return [`--- ${file}`].concat(
    hunks.sort((a, b) => a.line - b.line).flatMap(({ lines }) => lines),
  );
}
