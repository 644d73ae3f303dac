import { readFile, realOrGiven } from "../../host/files.ts";
import type { Host } from "../../host/host.ts";
import { parent } from "../../host/paths.ts";
import { type Place, placeIn } from "../../text/document.ts";
import { asText, canonical } from "../../text/json.ts";
import { lineFinder } from "../../text/positions.ts";
import { mayHoldKey } from "../../client/frontmatter.ts";
import { inlineCommands, mayOpenCommand } from "../../client/inline_commands.ts";
import { decode } from "../../client/json_file.ts";
import { grantsTools } from "../../client/setting_roles.ts";
import { type Page, type ParsedPage, parsePage } from "../pages.ts";
import { placeOf } from "../sets.ts";
import { type Item, itemOf, type Terms, unknownItem } from "./item.ts";
import { declaredServerItems, SERVER_KEYS } from "./servers.ts";

/** Trust, and frontmatter that the client ignores, take nothing away from the rest of a page. */
function termsOf({ ownership: { needsTrust = false, off, root } }: Page): Terms {
  const stopped = off?.code === "ignored-frontmatter" || off?.code === "untrusted"
    ? undefined
    : off;
  return { needsTrust, stopped, set: { root } };
}

/** The commands in the text of a skill or command. */
export function inlineCommandsIn(
  name: string,
  text: string,
  placeAt: (offset: number) => Place,
  terms: Terms,
): Item[] {
  return inlineCommands(text).map(({ command, offset }) =>
    itemOf({
      kind: "inline-command",
      name,
      when: `once the skill ${name} is invoked, if Bash is allowed`,
      action: { type: "command", command },
      place: placeAt(offset),
      ...terms,
    })
  );
}

function inlineCommandItems(host: Host, page: Page): Item[] {
  const { name, file } = page;
  const content = readFile(host, file);
  if (content.state !== "read") return [];
  const text = decode(content.bytes);
  const lineAt = lineFinder(text);
  return inlineCommandsIn(name, text, (offset) => ({ file, line: lineAt(offset) }), termsOf(page));
}

function folderNameItems(host: Host, page: Page): Item[] {
  const folder = parent(page.file);
  const cause = "the path of its folder has a backtick, and the client runs inline commands there";
  return [folder, realOrGiven(host, folder)].some(mayOpenCommand)
    ? [unknownItem({ file: page.file, line: 1 }, cause, termsOf(page))]
    : [];
}

/** The items under one key of a page's frontmatter, which is parsed only if it can hold that key. */
async function underKey(
  page: Page,
  key: string,
  read: (value: unknown, parsed: ParsedPage) => Item[],
) {
  const yaml = page.frontmatter?.yaml ?? "";
  if (!mayHoldKey(yaml, key)) return [];
  const parsed = await parsePage(page);
  if (Object.hasOwn(parsed.fields, key)) return read(parsed.fields[key], parsed);
  const defect = parsed.defects.find(({ code }) =>
    code === "invalid-yaml" || code === "unreadable"
  );
  const isUnparsed = defect && Object.keys(parsed.fields).length === 0;
  return isUnparsed ? [unknownItem(placeOf(parsed, defect), defect.cause, termsOf(page))] : [];
}

export async function skillItems(host: Host, page: Page): Promise<Item[]> {
  const key = "allowed-tools";
  const grants = await underKey(page, key, (value, { document }) => {
    const rules = [value ?? []].flat().map((rule) => asText(rule) ?? canonical(rule)).join(", ");
    return !grantsTools(rules) ? [] : [itemOf({
      kind: "grant",
      name: key,
      when: `lets the model act unasked once the skill ${page.name} is invoked`,
      action: { type: "rules", rules },
      place: placeIn(document, [key]),
      ...termsOf(page),
    })];
  });
  return [folderNameItems(host, page), inlineCommandItems(host, page), grants].flat();
}

export function agentItems(page: Page): Promise<Item[]> {
  const key = SERVER_KEYS["mcp-server"];
  return underKey(page, key, (servers, { fields, document }) => {
    const when = `once the agent ${asText(fields.name) ?? page.name} is invoked`;
    const table = { kind: "mcp-server", servers, document, path: [key] } as const;
    return declaredServerItems(table, termsOf(page), when);
  });
}
