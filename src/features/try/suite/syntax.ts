/** A suite's text, as JSON or as YAML, behind one interface. */

import type { JsonPath } from "../../../text/json.ts";
import { jsonDocument } from "../../../text/document.ts";
import { parseJson } from "../../../text/json_text.ts";
import { hiddenValues, syntaxFault } from "../../../text/json_tree.ts";
import { lineFinder } from "../../../text/positions.ts";
import { type Splice, splice, withCuts } from "../../../text/splice.ts";
import { parseYaml } from "../../../text/yaml.ts";
import { spellBlockMember } from "../../../text/yaml_spelling.ts";
import { yamlCuts } from "../../../text/yaml_splice.ts";
import { newlineAt, type Syntax, syntaxOf } from "../../../text/yaml_syntax.ts";

export interface Parsed {
  /** Undefined when the text has none. */
  value: unknown;
  lineOf(path: JsonPath): number;
  /** The text with one edit made, and all else as it was. */
  spliced(edit: Extract<Splice, { value: unknown }>): string;
}

export interface Fault {
  line: number;
  cause: string;
}

/** Only the last would count, and so a case or an expectation would go unchecked. */
const REPEATED = "a key is there twice";

function repeatedKey({ kind, members }: Syntax): Syntax | undefined {
  const keys = kind === "map" ? members.flatMap(({ key }) => key ?? []) : [];
  return [...Map.groupBy(keys, ({ text }) => text).values()].find((twins) => twins[1])?.[1] ??
    members.map(({ value }) => repeatedKey(value)).find(Boolean);
}

/** The parser's own message would quote the file. */
function yamlHint(line: string): string {
  if (/^ *\t/.test(line)) return "Indent with spaces, not tabs.";
  if (line.includes("\u00a0")) return "The line has a no-break space.";
  return "Check the indentation, and quote any text that has a colon, comma or bracket.";
}

function fromYaml(text: string): Parsed | Fault {
  const yaml = parseYaml(text);
  if (yaml.state === "over-limit") return { line: 1, cause: yaml.cause };
  if (yaml.state === "invalid") {
    const hint = yamlHint(text.split("\n")[yaml.line - 1] ?? "");
    return { line: yaml.line, cause: `it is not valid YAML. ${hint}` };
  }
  const { value, lineOf } = yaml;
  if ((value ?? undefined) === undefined) {
    const newline = newlineAt(text, 0);
    const before = text.replace(/[^\n]$/, `$&${newline}`);
    return {
      value: undefined,
      lineOf,
      spliced: ({ path, value }) => before + spellBlockMember(path[0]!, value, newline) + newline,
    };
  }
  const root = syntaxOf(text, text, 0);
  const repeated = repeatedKey(root);
  if (repeated) return { line: lineFinder(text)(repeated.start), cause: REPEATED };
  return { value, lineOf, spliced: (edit) => withCuts(text, yamlCuts(text, root, [edit])) };
}

function fromJson(text: string): Parsed | Fault {
  const json = parseJson(text);
  if (json.state === "unreadable") return { line: 1, cause: json.cause };
  const { tree, lineAt, lineOf } = jsonDocument("", text);
  if (json.state === "invalid") {
    const { offset, cause } = syntaxFault(text);
    return { line: lineAt(offset), cause };
  }
  const root = tree();
  const [hidden] = root ? hiddenValues(root) : [];
  if (hidden) return { line: lineOf(hidden.path), cause: REPEATED };
  return { value: json.value, lineOf, spliced: (edit) => splice(root ? text : "{}\n", [edit]) };
}

export function parseSuite(file: string, text: string): Parsed | Fault {
  return /\.json$/i.test(file) ? fromJson(text) : fromYaml(text);
}
