import { once } from "../host/cached.ts";
import type { Host } from "../host/host.ts";
import { parent } from "../host/paths.ts";
import { type InstallRecord, installRecords } from "./install_records.ts";
import { readJsonFile, valueOf } from "./json_file.ts";

/** What an `installed_plugins.json` records of one plugin. */
export function recordsOf(host: Host, file: string, id: string): InstallRecord[] {
  const read = () => installRecords(valueOf(readJsonFile(host, file)), parent(file));
  return once(host, `records ${file}`, read).get(id) ?? [];
}
