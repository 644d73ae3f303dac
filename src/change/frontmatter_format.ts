import { attempt, Failure } from "../host/errors.ts";
import { canonical, isObject } from "../text/json.ts";
import { withCuts } from "../text/splice.ts";
import { yamlCuts } from "../text/yaml_splice.ts";
import { lineStart, syntaxOf } from "../text/yaml_syntax.ts";
import { findFrontmatter } from "../client/frontmatter.ts";
import { readFrontmatterYaml } from "../client/frontmatter_yaml.ts";
import type { Opened } from "./rewrite.ts";

/** What the client makes of a Markdown file's frontmatter. Throws if that is nothing. */
function readAsClient(text: string) {
  const block = findFrontmatter(text);
  if (!block) throw new Failure("it has no frontmatter");
  const { yaml, firstLine, fault } = block;
  if (fault) throw new Failure(fault);
  const { parsed, read, fields } = readFrontmatterYaml(yaml);
  if (parsed.state === "over-limit") throw new Failure(parsed.cause);
  if (parsed.state === "invalid") {
    throw new Failure(`its frontmatter is not valid YAML at line ${parsed.line + firstLine - 1}`);
  }
  if (!isObject(parsed.value ?? {})) throw new Failure("its frontmatter is not a map of keys");
  const start = text.split("\n", firstLine - 1).join("\n").length + 1;
  const end = start + yaml.length;
  return {
    yaml,
    read,
    fields,
    start,
    end,
    firstLine,
    lineOf: parsed.lineOf,
    body: text.slice(end),
  };
}

export function openFrontmatter(text: string): Opened {
  const { yaml, read, fields, start, end, firstLine, lineOf, body } = readAsClient(text);
  return {
    document: { file: "", lineOf: (path) => lineOf(path) + firstLine - 1 },
    value: () => structuredClone(fields),
    // A splice refuses any path through a repeated key.
    isRepeatedKey: () => false,
    spliced(splices, intended) {
      const cuts = yamlCuts(text, syntaxOf(yaml, read, start), splices);
      const lastLine = lineStart(text, end);
      const isSevered = lastLine < end &&
        cuts.some((cut) => cut.end >= text.slice(0, end).trimEnd().length);
      if (isSevered) throw new Failure("three dashes inside a value end the frontmatter early");
      const result = withCuts(text, cuts);
      const after = attempt(() => readAsClient(result));
      if (after?.body === body && canonical(after.fields) === canonical(intended)) return result;
      throw new Failure(
        "the client would not read the edited frontmatter as intended, so it must be edited by hand",
      );
    },
  };
}
