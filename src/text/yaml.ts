import {
  constructFromEvents,
  CORE_SCHEMA,
  type Event,
  EVENT_ID,
  getScalarValue,
  mergeTag,
  parseEvents,
  YAMLException,
} from "js-yaml";
import { LIMITS } from "../host/limits.ts";
import { type JsonPath, membersOf } from "./json.ts";
import { lineFinder } from "./positions.ts";

export type Yaml =
  | { state: "parsed"; value: unknown; lineOf(path: JsonPath): number }
  | { state: "invalid"; line: number }
  | { state: "over-limit"; cause: string };

const schema = CORE_SCHEMA.withTags(mergeTag);

interface Position {
  offset: number;
  members: Map<string | number, Position>;
}

/** Builds the tree of offsets from the parser's flat list of events. */
function positionsOf(source: string, events: readonly Event[]): Position {
  let cursor = 1;
  const next = (): Position => {
    const event = events[cursor++];
    const members = new Map<string | number, Position>();
    if (event?.type === EVENT_ID.SCALAR) return { offset: event.valueStart, members };
    if (event?.type === EVENT_ID.ALIAS) return { offset: event.anchorStart, members };
    if (event?.type !== EVENT_ID.MAPPING && event?.type !== EVENT_ID.SEQUENCE) {
      return { offset: 0, members };
    }
    for (let first; (first = events[cursor]) && first.type !== EVENT_ID.POP;) {
      const position = next();
      if (event.type === EVENT_ID.SEQUENCE) members.set(members.size, position);
      else {
        const key = first.type === EVENT_ID.SCALAR ? getScalarValue(source, first) : "";
        members.set(key, { offset: position.offset, members: next().members });
      }
    }
    cursor++;
    return { offset: event.start, members };
  };
  return next();
}

/** Aliases let a few lines stand for a huge or endless value, so it is measured as expanded. */
function isTooLarge(root: unknown): boolean {
  let budget: number = LIMITS.frontmatterValues;
  const exceeds = (value: unknown, depth: number): boolean => {
    budget -= typeof value === "string" ? 1 + value.length / 64 : 1;
    return budget < 0 || depth > LIMITS.nesting ||
      membersOf(value).some(([key, member]) => exceeds(key, depth) || exceeds(member, depth + 1));
  };
  return exceeds(root, 0);
}

/** Parses one YAML document. Of a repeated key, the last one counts. */
export function parseYaml(source: string): Yaml {
  const overLimit = (what: string): Yaml => ({ state: "over-limit", cause: `its YAML ${what}` });
  if (source.length > LIMITS.frontmatterChars) {
    return overLimit(`is longer than the limit of ${LIMITS.frontmatterChars} characters`);
  }
  try {
    const events = parseEvents(source, { maxDepth: LIMITS.nesting });
    const [value] = constructFromEvents(events, { source, schema, json: true });
    if (isTooLarge(value)) {
      return overLimit(`expands past the limit of ${LIMITS.frontmatterValues} values`);
    }
    const lineAt = lineFinder(source);
    let root: Position | undefined;
    const lineOf = (path: JsonPath) => {
      root ??= positionsOf(source, events);
      return lineAt(
        path.reduce((position, key) => position.members.get(key) ?? position, root).offset,
      );
    };
    return { state: "parsed", value, lineOf };
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    return /maxDepth|maxTotalMergeKeys/.test(error.reason)
      ? overLimit(`is nested or merged past the limit of ${LIMITS.nesting} levels`)
      : { state: "invalid", line: lineFinder(source)(error.mark?.position ?? 0) };
  }
}
