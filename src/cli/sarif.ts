import { printable } from "../text/escape.ts";
import type { ItemKind } from "../inventory/runnables/item.ts";
import type { AuditReport, ItemReport } from "../features/audit/report.ts";

const RULES: Readonly<Record<ItemKind, string>> = {
  "hook": "A hook runs at an event of the session",
  "inline-command": "A skill runs a command while it loads",
  "mcp-server": "An MCP server is started or contacted",
  "helper": "A setting names a helper command",
  "env": "An environment variable runs code or directs data",
  "plugin": "A plugin is turned on",
  "mod": "A module runs inside the client",
  "unknown": "A file could not be reviewed",
};

function encodePath(path: string): string {
  return path.toWellFormed().split("/").map(encodeURIComponent).join("/");
}

/** In a SARIF message, brackets make links and braces make placeholders. */
function literal(text: string): string {
  return printable(text).replace(/[\\[\]]/g, "\\$&").replace(/[{}]/g, "$&$&");
}

function fileUri(path: string): string {
  return `file://${path.startsWith("/") ? "" : "/"}${encodePath(path).replace(/^(\w)%3A/, "$1:")}`;
}

function resultOf({ folder }: AuditReport, item: ItemReport) {
  const {
    kind,
    name,
    when,
    action,
    file,
    line,
    facts,
    wouldRun,
    inBaseline,
    needsTrust,
    inactive,
  } = item;
  const state = inactive
    ? `Inactive: ${inactive}.`
    : needsTrust
    ? "Needs trust."
    : "Needs no trust.";
  const sentences = [
    `${name} (${when}): ${action}.`,
    state,
    ...facts.map(({ message }) => message),
  ];
  const artifactLocation = file.startsWith(`${folder}/`)
    ? { uri: encodePath(file.slice(folder.length + 1)), uriBaseId: "SRCROOT" }
    : { uri: fileUri(file) };
  return {
    ruleId: kind,
    level: wouldRun && !inBaseline ? "warning" : "note",
    message: { text: literal(sentences.join(" ")) },
    locations: [{ physicalLocation: { artifactLocation, region: { startLine: line } } }],
    partialFingerprints: { "hookwardenId/v1": item.id },
    baselineState: inBaseline === undefined ? undefined : inBaseline ? "unchanged" : "new",
    properties: { wouldRun, needsTrust, facts: facts.map(({ code }) => code) },
  };
}

/** The audit as a SARIF 2.1.0 log. */
export function toSarif(report: AuditReport, version: string): unknown {
  const rules = Object.entries(RULES).map(([id, text]) => ({ id, shortDescription: { text } }));
  return {
    $schema:
      "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
    version: "2.1.0",
    runs: [{
      tool: { driver: { name: "hookwarden", version, rules } },
      originalUriBaseIds: { SRCROOT: { uri: `${fileUri(report.folder).replace(/\/$/, "")}/` } },
      results: report.items.map((item) => resultOf(report, item)),
      properties: { safeFlag: report.safeFlag },
    }],
  };
}
