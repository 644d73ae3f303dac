import { statOf } from "../../../host/files.ts";
import type { Host } from "../../../host/host.ts";
import { ancestors, child, parent } from "../../../host/paths.ts";

/** The folder of the plugin that a file belongs to, whether or not it is installed. */
export function pluginAround(host: Host, file: string): string | undefined {
  return ancestors(parent(file))
    .find((folder) => statOf(host, child(folder, ".claude-plugin/plugin.json")));
}
