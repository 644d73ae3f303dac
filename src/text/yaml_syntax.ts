/** Where each part of a YAML document is written. The parser tells only where values start. */

import {
  CHOMPING_MODE,
  COLLECTION_STYLE,
  EVENT_ID,
  getScalarValue,
  SCALAR_STYLE,
  type ScalarEvent,
} from "js-yaml";
import { lineFinder } from "./positions.ts";
import { lenientEvents } from "./yaml_events.ts";

export type ScalarStyle = "plain" | "single" | "double" | "block";

/** An item of a list from its dash on, or a key with its value. */
export interface Member {
  start: number;
  /** Just past the dash or colon, if there is one. */
  indicator?: number;
  key?: Syntax;
  value: Syntax;
}

/** A value as written, without its anchor or tag. */
export interface Syntax {
  kind: ScalarStyle | "alias" | "list" | "map";
  start: number;
  end: number;
  /** A scalar's text, or the name that an alias refers to. */
  text: string;
  members: Member[];
  isFlow?: boolean;
  /** It has an anchor to which an alias refers. */
  isShared?: boolean;
  isTagged?: boolean;
  /** It is written plain, and was put in quotes before it was parsed. */
  isRepaired?: boolean;
  /** It ends in a block scalar that takes in any blank lines after it. */
  keepsBlanks?: boolean;
  /** In a block scalar, just past the indentation of the first line that has text. */
  margin?: number;
}

/** The next offset that is neither in white space nor in a comment. */
export function skipBlank(text: string, offset: number): number {
  for (;; offset++) {
    if (text[offset] === "#") offset = lineEnd(text, offset);
    if (offset >= text.length || !" \t\r\n".includes(text.charAt(offset))) return offset;
  }
}

export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
}

/** Where the line break after `offset` begins. */
export function lineEnd(text: string, offset: number): number {
  const end = text.indexOf("\n", offset);
  return end < 0 ? text.length : Math.max(offset, text[end - 1] === "\r" ? end - 1 : end);
}

export function newlineAt(text: string, offset: number): string {
  return text[lineEnd(text, offset)] === "\r" ? "\r\n" : "\n";
}

/**
 * Carries offsets from the text that was parsed over to the one that is written. The two have the
 * same lines, each of which may differ in its indentation or in quotes around a key's whole value.
 */
function placer(parsed: string, written: string, base: number) {
  const linesOf = (text: string, start: number) =>
    text.split("\n").map((line) => {
      const bare = line.replace(/\r$/, "");
      return { start: (start += line.length + 1) - line.length - 1, bare, body: bare.trimStart() };
    });
  const [from, to] = [linesOf(parsed, 0), linesOf(written, base)];
  const quoted = to.map(({ body }, index) => body !== from[index]?.body);
  const lineOf = lineFinder(parsed);
  const isQuoted = (offset: number) => quoted[lineOf(offset) - 1];
  const place = (offset: number): number => {
    const index = lineOf(offset) - 1;
    const [was, is] = [from[index]!, to[index]!];
    const column = offset - was.start;
    const fromEnd = is.start + Math.max(0, is.bare.length - was.bare.length + column);
    if (!quoted[index] || column >= was.bare.length) return fromEnd;
    const colon = is.bare.indexOf(":") + 1;
    return is.start + (column <= colon ? column : colon + is.bare.slice(colon).search(/\S/));
  };
  return { place, isQuoted };
}

/** Blank lines after a block scalar are part of it only if it keeps them. */
function blockEnd(source: string, { valueStart, valueEnd, indent, chomping }: ScalarEvent): number {
  const lines = source.slice(valueStart, valueEnd).replace(/\n$/, "").split("\n");
  const isBlank = (line: string) => line.replace(/\r$/, "").length <= indent;
  const kept = chomping === CHOMPING_MODE.KEEP
    ? lines
    : lines.slice(0, lines.findLastIndex((line) => !isBlank(line)) + 1);
  return valueStart + kept.join("\n").replace(/\r$/, "").length;
}

/**
 * The first document of `read`, which is valid YAML and either `written` or a line by line repair
 * of it. The offsets are those of a file in which `written` starts at `base`.
 */
export function syntaxOf(written: string, read: string, base: number): Syntax {
  const { source, events } = lenientEvents(read);
  const { place, isQuoted } = placer(source, written, base);
  const anchors = new Map<string, Syntax>();
  let [next, cursor] = [1, 0];
  const take = (mark: string): number | undefined => {
    const at = skipBlank(source, cursor);
    return source[at] === mark ? place(cursor = at + 1) : undefined;
  };
  const scalar = (event: ScalarEvent, node: Syntax): void => {
    const { style, valueStart, valueEnd, indent } = event;
    if (valueStart < 0) return;
    node.start = place(skipBlank(source, cursor));
    node.text = getScalarValue(source, event);
    if (style === SCALAR_STYLE.PLAIN) cursor = valueEnd;
    else if (style === SCALAR_STYLE.LITERAL_BLOCK || style === SCALAR_STYLE.FOLDED_BLOCK) {
      const first = source.slice(valueStart, valueEnd).search(/\S/);
      node.kind = "block";
      node.keepsBlanks = event.chomping === CHOMPING_MODE.KEEP;
      if (first >= 0) node.margin = place(lineStart(source, valueStart + first) + indent);
      cursor = first < 0 ? lineEnd(source, skipBlank(source, cursor)) : blockEnd(source, event);
    } else {
      cursor = valueEnd + 1;
      node.isRepaired = isQuoted(valueStart);
      if (!node.isRepaired) {
        node.kind = style === SCALAR_STYLE.SINGLE_QUOTED ? "single" : "double";
      }
    }
  };
  const member = ({ kind, isFlow }: Syntax): Member => {
    const at = skipBlank(source, cursor);
    const start = place(at);
    if (kind === "list") {
      return { start, indicator: isFlow ? undefined : take("-"), value: value() };
    }
    if (/^\?\s/.test(source.slice(at, at + 2))) take("?");
    return { start, key: value(), indicator: take(":"), value: value() };
  };
  const collection = (start: number, node: Syntax): void => {
    node.start = place(cursor = start);
    const [opening, closing] = node.kind === "list" ? ["[", "]"] : ["{", "}"];
    // A lone pair in a flow list is a map without braces.
    const hasBrackets = node.isFlow && take(opening) !== undefined;
    while (events[next]?.type !== EVENT_ID.POP) {
      node.members.push(member(node));
      if (hasBrackets) take(",");
    }
    next++;
    node.keepsBlanks = node.members.at(-1)?.value.keepsBlanks;
    if (hasBrackets) take(closing);
  };
  const value = (): Syntax => {
    const event = events[next++];
    const node: Syntax = { kind: "plain", start: place(cursor), end: 0, text: "", members: [] };
    if (event && "anchorStart" in event) {
      const anchor = source.slice(event.anchorStart, event.anchorEnd);
      cursor = Math.max(cursor, event.anchorEnd, "tagEnd" in event ? event.tagEnd : 0);
      if (event.type === EVENT_ID.ALIAS) {
        Object.assign(node, { kind: "alias", start: place(event.anchorStart - 1), text: anchor });
        Object.assign(anchors.get(anchor) ?? {}, { isShared: true });
      } else {
        if (anchor) anchors.set(anchor, node);
        node.start = place(cursor);
        node.isTagged = event.tagStart >= 0;
        if (event.type === EVENT_ID.SCALAR) scalar(event, node);
        else {
          node.kind = event.type === EVENT_ID.SEQUENCE ? "list" : "map";
          node.isFlow = event.style === COLLECTION_STYLE.FLOW;
          collection(event.start, node);
        }
      }
    }
    node.end = place(cursor);
    return node;
  };
  return value();
}
