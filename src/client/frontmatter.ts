import { BOM } from "../text/json_text.ts";
import { EVENTS } from "./events.ts";
import { decode } from "./json_file.ts";

export interface Frontmatter {
  yaml: string;
  /** The line of the file on which the YAML starts. */
  firstLine: number;
  /** Why the client does not see this block as it was meant, if so. */
  fault?: string;
  /** The part of such a block that the client does see. */
  seen?: string;
}

/** Whether YAML has to be parsed to rule out `key`: only an escape can spell it without the word. */
export function mayHoldKey(yaml: string, key: string): boolean {
  return yaml.includes(key) || yaml.includes("\\");
}

/** For YAML that cannot be parsed: it has a `hooks` key, or all that it takes to spell a hook. */
export function declaresHooks(yaml: string): boolean {
  return /(?:^[ \t]*|[{,] ?)["']?hooks["']?[ \t]*:|\\(x[\da-fA-F]{2}|[uU]00|$)/m.test(yaml) ||
    (yaml.includes("hooks") && [...EVENTS.keys()].some((event) => yaml.includes(event)));
}

/** Cuts the frontmatter out of a skill, command or agent file, without parsing it. */
export function findFrontmatter(source: string): Frontmatter | undefined {
  const text = source.startsWith(BOM) ? source.slice(1) : source;
  const opening = /^\s*---\s*\n/.exec(text)?.[0];
  if (!opening) return undefined;
  const rest = text.slice(opening.length);
  const firstLine = opening.split("\n").length;
  // The client ends the block at the first three dashes, even in the middle of a line.
  const end = rest.indexOf("---");
  const seen = end >= 0 && text.startsWith("---") ? rest.slice(0, end) : undefined;
  const meantEnd = rest.search(/^---/m);
  const meant = meantEnd < 0 ? rest.split(/\n\r?\n/, 1)[0] ?? "" : rest.slice(0, meantEnd);
  if (seen !== undefined && (seen === meant || declaresHooks(seen) || !declaresHooks(meant))) {
    return { yaml: seen, firstLine };
  }
  const fault = seen !== undefined
    ? "three dashes inside a value end the frontmatter early"
    : end < 0
    ? "the frontmatter has no closing ---"
    : "the opening --- is not at the very start of the file";
  return { yaml: meant, firstLine, fault, seen };
}

/** Nearly every frontmatter ends within this many bytes, and the prose after it is far longer. */
const HEAD_BYTES = 2048;

export function frontmatterIn(bytes: Uint8Array): Frontmatter | undefined {
  const head = decode(bytes.subarray(0, HEAD_BYTES));
  const isClosed = head.includes("\n---", head.indexOf("---") + 1);
  return findFrontmatter(isClosed ? head : decode(bytes));
}

/**
 * The client's second try at YAML that does not parse: it quotes top-level values that hold special
 * characters, and turns leading tabs into spaces. Every line stays where it is.
 */
export function repairYaml(yaml: string): string {
  return yaml.split(/\r?\n/).map((line) => {
    const [, key, value] = /^([a-zA-Z_-]+):\s+(\S.*)$/.exec(line) ?? [];
    const needsQuotes = value && /[{}[\]*&#!|>%@`]|: /.test(value) && !/^(["']).*\1$/.test(value);
    return needsQuotes
      ? `${key}: ${JSON.stringify(value)}`
      : line.replace(/^\t+/, (tabs) => "  ".repeat(tabs.length));
  }).join("\n");
}
