import { child } from "../../host/paths.ts";
import type { Host } from "../../host/host.ts";
import { KNOWN_MARKETPLACES_FILE, RECORDS_FILE } from "../../client/install_records.ts";
import { readJsonFile } from "../../client/json_file.ts";
import type { HookSet, Reason } from "../model.ts";
import { fatalDefect, jsonContents } from "../sets.ts";

const MARKED = "it starts with a byte order mark";

/** Why no plugin loads through this record of the client's, although we can read it. */
export function whyUnread(host: Host, path: string): Reason | undefined {
  const file = readJsonFile(host, path);
  if (file.state !== "parsed" || !file.hasBom) return undefined;
  const message = `the client cannot read the record of its plugin: ${MARKED}`;
  return { code: "dropped", message, at: { file: path, line: 1 } };
}

/** The client's records of plugins and marketplaces that it cannot read. They hold no hooks. */
export function brokenRecords(host: Host, pluginsDir: string): HookSet[] {
  return [RECORDS_FILE, KNOWN_MARKETPLACES_FILE].flatMap((name): HookSet[] => {
    const path = child(pluginsDir, name);
    const file = readJsonFile(host, path);
    if (file.state === "absent") return [];
    const cause = `${MARKED}, so the plugins that it records do not load`;
    const contents = jsonContents(path, file, () => ({
      entries: [],
      defects: whyUnread(host, path) ? [fatalDefect("invalid-json", cause)] : [],
    }));
    if (contents.defects.length === 0) return [];
    return [{ ...contents, entries: [], scope: "plugin", name, standing: "plugin" }];
  });
}
