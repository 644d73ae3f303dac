import type { JsonObject } from "../../src/text/json.ts";
import { mustRun } from "../lib/process.ts";

interface Members {
  properties?: { name: string; optional?: boolean; tsType: DeclaredType }[];
  indexSignatures?: { tsType: DeclaredType }[];
}

/** A type as `deno doc --json` describes it. */
type DeclaredType =
  | { kind: "keyword"; value: string }
  | { kind: "literal"; value: JsonObject & { kind: string } }
  | { kind: "array" | "parenthesized" | "rest"; value: DeclaredType }
  | { kind: "union" | "tuple"; value: DeclaredType[] }
  | { kind: "typeLiteral"; value: Members };

/** What the SDK's type declarations say that the client knows. */
export interface Declared {
  events: string[];
  tools: string[];
  /** Settings files that between them use every declared key and every declared choice. */
  settings: JsonObject[];
}

const KEYWORD_SAMPLES: JsonObject = { string: "a", number: 1, boolean: true, unknown: "a" };

/** Our tables also judge the form of these strings, which a type cannot state. */
const FORMED_TEXT: JsonObject = {
  url: "https://example.invalid/",
  registry: "https://example.invalid/",
  extract: "(a)",
  secretAccessKeyVar: "b",
  sessionTokenVar: "c",
};

function objectSamples({ properties = [], indexSignatures = [] }: Members): JsonObject[] {
  if (properties.length === 0) {
    return indexSignatures.flatMap(({ tsType }) => samplesOf(tsType).map((a) => ({ a })));
  }
  const members = properties.map(({ name, optional, tsType }) => ({
    optional,
    samples: samplesOf(tsType).map((value) => ({
      [name]: value === "a" ? FORMED_TEXT[name] ?? value : value,
    })),
  }));
  const least = Object.assign(
    {},
    ...members.map(({ optional, samples }) => optional || samples[0]),
  );
  return members.flatMap(({ samples }) => samples.map((sample) => ({ ...least, ...sample })));
}

function samplesOf(type: DeclaredType): unknown[] {
  switch (type.kind) {
    case "keyword":
      return [KEYWORD_SAMPLES[type.value] ?? null];
    case "literal":
      return [type.value[type.value.kind]];
    case "array":
      return samplesOf(type.value).map((item) => [item]);
    case "tuple":
      return [type.value.slice(0, 1).flatMap(samplesOf)];
    case "union":
      return type.value.flatMap(samplesOf);
    case "typeLiteral":
      return objectSamples(type.value);
    case "parenthesized":
      return samplesOf(type.value);
    default:
      throw new Error(`The settings use a kind of type that this task cannot read: ${type.kind}`);
  }
}

function partOf(source: string, pattern: RegExp, what: string): string {
  const part = pattern.exec(source)?.[0];
  if (!part) throw new Error(`The SDK no longer declares ${what} where this task looks`);
  return part;
}

/** Reads the SDK that is unpacked in `folder`, and leaves a file of its own there. */
export async function readDeclarations(folder: string): Promise<Declared> {
  const sdk = await Deno.readTextFile(`${folder}/sdk.d.ts`);
  const tools = await Deno.readTextFile(`${folder}/sdk-tools.d.ts`);
  // On its own, so that `deno doc` does not fetch the packages that the rest of the file imports.
  const alone = `${folder}/settings.d.ts`;
  await Deno.writeTextFile(
    alone,
    partOf(sdk, /^export declare interface Settings \{[^]*?^\}/m, "the settings"),
  );
  const { nodes } = JSON.parse(await mustRun(Deno.execPath(), ["doc", "--json", alone]));
  const [module] = Object.values<{ symbols: { declarations: { def: Members }[] }[] }>(nodes);
  const settings = module?.symbols[0]?.declarations[0]?.def;
  if (!settings) throw new Error("`deno doc` did not describe the settings");
  return {
    events: partOf(sdk, /(?<=const HOOK_EVENTS: readonly \[)[^\]]+/, "the events").match(/\w+/g) ??
      [],
    tools:
      partOf(tools, /(?<=type ToolInputSchemas =)[^;]+/, "the tools").match(/\w+(?=Input\b)/g) ??
        [],
    settings: objectSamples(settings),
  };
}
