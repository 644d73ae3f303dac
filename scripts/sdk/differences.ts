import { EVENTS } from "../../src/client/events.ts";
import { unknownFields } from "../../src/client/handlers.ts";
import { readHookMap } from "../../src/client/hook_map.ts";
import { SETTINGS } from "../../src/client/settings_schema.ts";
import { checkFields } from "../../src/client/shapes.ts";
import { KNOWN_TOOLS } from "../../src/client/tools.ts";
import { withoutAliases } from "../../src/client/validation.ts";
import { asObject, type JsonObject, type JsonPath } from "../../src/text/json.ts";
import type { Declared } from "./declarations.ts";

/** The SDK names a tool's input type a little differently from the tool: `FileEdit` for `Edit`. */
function stem(tool: string): string {
  return tool.replace(/^File|Tool$|_/g, "").toLowerCase();
}

/** The input type that all MCP tools share. */
const ANY_MCP_TOOL = "Mcp";

/** Declared more loosely than the client judges them, or left unjudged by us on purpose. */
const NOT_COMPARED = /^(enabledPlugins\.a|pluginConfigs\.a\.a|\w+Marketplaces\.plugins)$/;

function named(paths: readonly JsonPath[]): string[] {
  return paths.map((path) => path.filter((key) => typeof key === "string").join(".")).filter((
    name,
  ) => !NOT_COMPARED.test(name));
}

function settingDifferences(sample: JsonObject): string[] {
  const { wrong, unknown } = checkFields(withoutAliases(sample), SETTINGS);
  const { entries, defects } = readHookMap({ Stop: asObject(sample.hooks).a }, []);
  return [
    ...named(unknown).map((name) => `setting ${name} is missing`),
    ...named(wrong.map(({ path }) => path))
      .map((name) => `setting ${name} rejects a declared value`),
    ...entries.flatMap(({ handler }) =>
      unknownFields(handler).map((name) => `field ${name} of ${handler.type} handlers is missing`)
    ),
    ...sample.hooks ? defects.map(({ cause }) => `a declared hook is rejected: ${cause}`) : [],
  ];
}

/** Where our tables fall short of the SDK, and what they hold beyond it. */
export function differencesFrom(
  { events, tools, settings }: Declared,
): { faults: string[]; undeclared: string[] } {
  const ourTools = new Set([ANY_MCP_TOOL, ...KNOWN_TOOLS].map(stem));
  const theirTools = new Set(tools.map(stem));
  const theirSettings = new Set(settings.flatMap(Object.keys));
  const faults = [
    ...events.filter((event) => !EVENTS.has(event)).map((event) => `event ${event} is missing`),
    ...[...EVENTS.keys()].filter((event) => !events.includes(event)).map((event) =>
      `event ${event} is no longer declared`
    ),
    ...tools.filter((tool) => !ourTools.has(stem(tool))).map((tool) => `tool ${tool} is missing`),
    ...settings.flatMap(settingDifferences),
  ];
  const undeclared = [
    ...KNOWN_TOOLS.filter((tool) => !theirTools.has(stem(tool))),
    ...[...SETTINGS.keys()].filter((name) => !theirSettings.has(name)),
  ];
  return { faults: [...new Set(faults)], undeclared };
}
