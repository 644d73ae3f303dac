import { PROJECT } from "../../scripts/lib/process.ts";
import { sandbox } from "./sandbox.ts";

/** `@types/sarif` is generated from the 2.1.0 schema: its fields, required ones, types and enums. */
function typeFaults(logs) {
  const source = `import type { Log } from "sarif";
    export const logs: Log[] = ${JSON.stringify(logs, null, 1)};`;
  using box = sandbox({ files: { "logs.ts": source } });
  const { success, stderr } = new Deno.Command(Deno.execPath(), {
    args: ["check", "--quiet", "--config", `${PROJECT}/deno.json`, `${box.root}/logs.ts`],
    env: { NO_COLOR: "1" },
  }).outputSync();
  return success ? [] : [new TextDecoder().decode(stderr)];
}

const URI = /^(?:[\w\-.~!$&'()*+,;=:@/]|%[0-9A-F]{2})+$/;

/** The rules of the standard that no type can hold, for the fields that hookwarden writes. */
function* valueFaults({ tool, results, originalUriBaseIds = {} }) {
  const ids = tool.driver.rules.map(({ id }) => id);
  if (new Set(ids).size < ids.length) yield "a rule is listed twice";
  for (const { uri } of Object.values(originalUriBaseIds)) {
    if (!URI.test(uri) || !URL.canParse(uri) || !uri.endsWith("/")) yield `bad base ${uri}`;
  }
  for (const { ruleId, message, locations = [] } of results) {
    if (!ids.includes(ruleId)) yield `unlisted rule ${ruleId}`;
    if (!message?.text) yield "a message has no text";
    for (
      const { physicalLocation: { artifactLocation: { uri, uriBaseId }, region } } of locations
    ) {
      const isAnchored = uriBaseId ? uriBaseId in originalUriBaseIds : URL.canParse(uri);
      if (!URI.test(uri) || !isAnchored) yield `bad URI ${uri}`;
      if (!Object.values(region).every((n) => Number.isInteger(n) && n >= 1)) yield "bad region";
    }
  }
}

/** Why these are not valid SARIF 2.1.0 logs. Empty when they are. */
export function sarifFaults(...logs) {
  const runs = logs.flatMap(({ runs }) => runs);
  return [...typeFaults(logs), ...runs.flatMap((run) => [...valueFaults(run)])];
}
