import type { Host } from "../../host/host.ts";
import { parent } from "../../host/paths.ts";
import { installRecords, recordedPath } from "../../client/install_records.ts";
import { readJsonFile, valueOf } from "../../client/json_file.ts";
import { readStore } from "../../state/store.ts";
import { type PluginSwitch, SWITCHES } from "../../state/switches.ts";
import { answer } from "../../change/operation.ts";
import { announce, type Step } from "../step.ts";

/** Whether a plugin with a switched-off hook is installed in a version that was never looked at. */
function hasUnseenVersion(host: Host, switches: Iterable<PluginSwitch>): boolean {
  return [...Map.groupBy(switches, ({ recordsFile }) => recordsFile)].some(([file, entries]) => {
    const records = installRecords(valueOf(readJsonFile(host, file)), parent(file));
    return entries.some(({ plugin, roots }) =>
      records.get(plugin)?.some(({ installPath }) =>
        !roots.includes(recordedPath(host, parent(file), installPath))
      )
    );
  });
}

/** Keeps switched-off plugin hooks off. It reads no plugin unless one has a new version. */
export const keepOffStep: Step = async ({ session }) => {
  const switches = readStore(session, SWITCHES);
  if (!hasUnseenVersion(session.host, switches.values())) return answer(announce());
  return await (await import("./drift.ts")).switchOffAgain(session, switches);
};
